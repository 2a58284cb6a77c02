"""Alembic's entry point. The caller owns the connection and its transaction."""

from alembic import context

from maintainer.store.tables import Ledger

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Ledger.metadata,  # for its way of naming constraints
    render_as_batch=True,
)
context.run_migrations()
