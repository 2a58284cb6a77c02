"""The scaling that a revision is served by.

A committed plan fixes the scaling that it was measured with. Until then it follows the evidence.
"""

import numpy as np

from maintainer.arrays import Ints
from maintainer.cases import UNLABELLED
from maintainer.config import Definition
from maintainer.formats import CaseTable
from maintainer.formats.features import class_codes, feature_names, quantity_values
from maintainer.formats.naming import respelled
from maintainer.plan.proposal import Scaling
from maintainer.store.tables import Revision
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.bases.settings import stored_definition
from maintainer.workflow.context import Context
from maintainer.workflow.review.plans import scaling_from

_TYPING = {"label", "subject", "columns", "missing", "reading"}


def ranges(table: CaseTable, definition: Definition) -> Scaling:
    """Return each numeric feature's least and greatest value among the labelled cases."""
    definition = respelled(definition, table.cells.column_names)
    labelled = class_codes(table.columns[definition.label], definition)[0] != UNLABELLED
    found = {}
    for name in _numeric(definition):
        values = quantity_values(table, name, definition.columns[name], definition)
        if len(known := values[labelled & ~np.isnan(values)]):
            found[name] = (float(known.min()), float(known.max()))
    return found


def of_evidence(context: Context, head: Head, without: Ints | None = None) -> Scaling:
    """Return the ranges of all the evidence, or of all but some cases."""
    evidence = head.snapshot(context).in_evidence()
    if without is not None:
        evidence = evidence.take(~np.isin(evidence.versions.numbers, without))
    return ranges(evidence.table, head.definition)


def served(revision: Revision, definition: Definition, columns: list[str]) -> Scaling:
    """Return a revision's range for every numeric feature. Without a known value it is empty."""
    numeric = _numeric(respelled(definition, columns))
    return dict.fromkeys(numeric, (0.0, 0.0)) | scaling_from(revision.scaling)


def carried(context: Context, head: Head, source: Revision | None = None) -> Scaling:
    """Return the head's or another revision's scaling, refitted if columns were retyped since."""
    source = source or head.revision
    with context.store.reading() as session:
        then = stored_definition(session, source.definition_id)
    if then.model_dump(include=_TYPING) == head.definition.model_dump(include=_TYPING):
        return scaling_from(source.scaling)
    return of_evidence(context, head)


def after_adding(context: Context, head: Head, added: CaseTable) -> Scaling:
    """Return the scaling once some cases have joined the evidence."""
    scaling = carried(context, head)
    is_fixed = head.revision.chosen_at is not None
    return scaling if is_fixed else widened(scaling, ranges(added, head.definition))


def after_dropping(context: Context, head: Head, numbers: Ints) -> Scaling:
    """Return the scaling once some cases have left the evidence."""
    if head.revision.chosen_at is not None:
        return carried(context, head)
    return of_evidence(context, head, numbers)


def widened(scaling: Scaling, added: Scaling) -> Scaling:
    """Stretch each range over those of some more cases."""
    wider = dict(scaling)
    for name, (low, high) in added.items():
        old_low, old_high = scaling.get(name, (low, high))
        wider[name] = (min(low, old_low), max(high, old_high))
    return wider


def _numeric(definition: Definition) -> list[str]:
    return [name for name in feature_names(definition) if definition.columns[name] != "category"]
