"""A plan as a scan hands it over: the changes, their figures, and what they were measured on."""

from dataclasses import dataclass

from maintainer.arrays import Floats, Ints, Mask
from maintainer.plan.findings import Findings

STAND_INS = 3
NO_CASE = -1

Scaling = dict[str, tuple[float, float]]  # each numeric feature's least and greatest value


@dataclass(frozen=True, eq=False)
class Changes:
    """Removals, the most doubtful first, and then restorations. One entry a case."""

    cases: Ints  # case numbers
    restores: Mask
    labels: list[str]
    roles: list[str]
    reasons: list[str]
    doubt: Floats  # 0 to 1: how far the kept cases are from answering this one rightly
    stand_ins: Ints  # changes by STAND_INS: the nearest kept cases' numbers, or NO_CASE

    def __len__(self) -> int:
        return len(self.cases)


@dataclass(frozen=True, eq=False)
class Proposal:
    """What a scan proposes. The scaling holds case values, so it stays out of reports."""

    changes: Changes
    findings: Findings
    scaling: Scaling
    trial: bytes  # the cases that each outer fold kept, so that a veto is measured quickly
