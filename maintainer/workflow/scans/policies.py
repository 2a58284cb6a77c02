"""The policies that scans can run."""

from pathlib import Path

from maintainer.policy.catalogue import load_catalogue
from maintainer.workflow.results import PolicyInfo


def list_policies(own_folder: Path | None) -> list[PolicyInfo]:
    """Return the shipped policies, and those in a user's folder."""
    return [
        PolicyInfo(name, policy.description, policy.source, [str(step) for step in policy.steps])
        for name, policy in load_catalogue(own_folder).items()
    ]
