"""Checking the record."""

from maintainer.store import verification
from maintainer.workflow.context import Context


def verify(context: Context) -> verification.Verification:
    """Check the chain, the store and the report files against each other."""
    context.progress("Checking the record", 0, 0)
    with context.store.reading() as session:
        return verification.verify(session, context.layout.reports)
