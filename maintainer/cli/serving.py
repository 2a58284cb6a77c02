"""Commands of the service."""

import click

COMMANDS: list[click.Command] = []
