"""The scaling that a revision is served by.

A committed plan fixes the scaling that it was measured with. Until then it follows the evidence.
"""

import numpy as np

from maintainer.arrays import Ints
from maintainer.cases import Cases
from maintainer.config import Definition
from maintainer.formats.typed import feature_names
from maintainer.plan.proposal import Scaling
from maintainer.store.tables import Revision
from maintainer.workflow.context import Context
from maintainer.workflow.plans import scaling_from
from maintainer.workflow.revisions import Head
from maintainer.workflow.settings import stored_definition

_TYPING = {"label", "subject", "columns", "missing", "reading"}


def ranges(cases: Cases) -> Scaling:
    """Return each numeric feature's least and greatest value among the labelled cases."""
    labelled = (cases.labels >= 0)[:, None]
    least = np.fmin.reduce(cases.values, axis=0, initial=np.inf, where=labelled).tolist()
    greatest = np.fmax.reduce(cases.values, axis=0, initial=-np.inf, where=labelled).tolist()
    return {
        feature.name: (low, high)
        for feature, low, high in zip(cases.features, least, greatest, strict=True)
        if feature.categories is None and low <= high
    }


def served(revision: Revision, definition: Definition) -> Scaling:
    """Return a revision's range for every numeric feature. Without a known value it is empty."""
    numeric = [name for name in feature_names(definition) if definition.columns[name] != "category"]
    return dict.fromkeys(numeric, (0.0, 0.0)) | scaling_from(revision.scaling)


def carried(context: Context, head: Head, source: Revision | None = None) -> Scaling:
    """Return the head's or another revision's scaling, refitted if columns were retyped since."""
    source = source or head.revision
    with context.store.reading() as session:
        then = stored_definition(session, source.definition_id)
    if then.model_dump(include=_TYPING) == head.definition.model_dump(include=_TYPING):
        return scaling_from(source.scaling)
    return ranges(head.snapshot(context).in_evidence().cases())


def after_adding(context: Context, head: Head, added: Cases) -> Scaling:
    """Return the scaling once some cases have joined the evidence."""
    scaling = carried(context, head)
    return widened(scaling, added) if head.revision.chosen_at is None else scaling


def after_dropping(context: Context, head: Head, numbers: Ints) -> Scaling:
    """Return the scaling once some cases have left the evidence."""
    if head.revision.chosen_at is not None:
        return carried(context, head)
    evidence = head.snapshot(context).in_evidence()
    return ranges(evidence.take(~np.isin(evidence.versions.numbers, numbers)).cases())


def widened(scaling: Scaling, added: Cases) -> Scaling:
    """Stretch each range over some more cases."""
    wider = dict(scaling)
    for name, (low, high) in ranges(added).items():
        old_low, old_high = scaling.get(name, (low, high))
        wider[name] = (min(low, old_low), max(high, old_high))
    return wider
