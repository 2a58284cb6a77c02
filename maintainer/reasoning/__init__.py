"""Answering problems from stored cases. Queries and scans go through the same call.

solver = Reasoner(settings, scaling).fit(cases)     # once for a revision
solver = solver.trained_on(active)                  # if `cases` holds retired ones too
found = solver.solve(queries, among=mask)           # classes, neighbours and amounts
"""

from maintainer.reasoning.adapting import Adapted
from maintainer.reasoning.conclusions import Conclusions
from maintainer.reasoning.exam import Exam, Marks
from maintainer.reasoning.solver import Reasoner, Solver
from maintainer.reasoning.voting import vote, votes

__all__ = ["Adapted", "Conclusions", "Exam", "Marks", "Reasoner", "Solver", "vote", "votes"]
