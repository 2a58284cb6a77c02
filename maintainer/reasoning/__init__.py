"""Answering problems from stored cases. Queries and scans go through the same call.

solver = Reasoner.of(settings, scaling).fit(cases)      # once for a revision
solver = solver.taught_by(active)       # if `cases` holds retired ones too
solver = solver.with_rules(rule_set)    # for rules: the stored ones, with their hand edits

found = solver.for_queries(asked, texts).consult(queries, among=mask, k=5)
found.neighbours, found.shares(0)       # rows and distances; each feature's share of those
found.labels, found.support             # class codes, or UNLABELLED; queries by classes
found.searched, found.rules             # a taxonomy's classes; the rule that covers a query
found.adapted                           # numbers, with the cases and weights behind them
"""

from maintainer.reasoning.adapting import Adapted
from maintainer.reasoning.consultation import Consultation
from maintainer.reasoning.exam import Exam, Marks
from maintainer.reasoning.solver import Reasoner, Solver
from maintainer.reasoning.voting import vote, votes

__all__ = ["Adapted", "Consultation", "Exam", "Marks", "Reasoner", "Solver", "vote", "votes"]
