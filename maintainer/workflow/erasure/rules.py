"""Clearing erased cases' values out of every version of a base's rules."""

import math
from collections.abc import Iterator

import numpy as np

from maintainer import formats
from maintainer.errors import InputError
from maintainer.formats.cells.columns import keys_of
from maintainer.store import erasure
from maintainer.store.rule_tables import rule_versions
from maintainer.store.trail import Writer
from maintainer.workflow.bases.revisions import Head
from maintainer.workflow.erasure.traces import Traces
lazy from maintainer import rules
lazy from maintainer.rules import RuleSet, Trace
lazy from maintainer.workflow.rules.rulebook import vouched_rules


def clear_rules(writer: Writer, head: Head, traces: Traces) -> list[str]:
    """Rewrite the learned thresholds and sets that tell a value, and word what is out of reach."""
    if not (versions := rule_versions(writer.session, head.base.id)):
        return []
    staying, _ = formats.to_cases(traces.staying.in_evidence().table, head.definition)
    left = []
    for version in versions:
        old, where = (
            vouched_rules(writer.session, version),
            f"version {version.number} of the rules",
        )
        try:
            new, telling = rules.forget(old, staying, dict(_traces(old, traces)))
        except InputError:
            left.append(f"Thresholds and sets in {where}, which no longer fits the columns.")
            continue
        erasure.rewrite(writer, version, content=new.model_dump_json())
        if telling:
            names = ", ".join(f"L{number}" for number in telling)
            left.append(f"{names} in {where}, which an expert set at or beside an erased value.")
    return [*left, "The rules' shape and any cluster centres, which these cases helped to form."]


def _traces(rule_set: RuleSet, traces: Traces) -> Iterator[tuple[str, Trace]]:
    for column, names in rule_set.categories.items():
        theirs, others = traces.values_in(column, traces.definition)
        numbers = np.setdiff1d([one for one in theirs if not math.isnan(one)], others)
        pairs = zip(names, keys_of(names), strict=True)
        alone = frozenset(name for name, key in pairs if key in traces.theirs_alone[column])
        yield column, Trace(tuple(numbers.tolist()), alone, tuple(traces.former_values_in(column)))
