"""Alembic's entry point. The caller owns the connection and its transaction."""

from alembic import context

from maintainer.store import rule_tables  # noqa: F401  (it adds its table to the metadata)
from maintainer.store.accounts import Account

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Account.metadata,  # every table, and the way of naming constraints
    render_as_batch=True,
)
context.run_migrations()
