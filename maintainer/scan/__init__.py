"""The scan itself: cases and settings in, a plan with its figures out. It writes nothing."""

from maintainer.scan.amending import amend
from maintainer.scan.deciding import decide, textbook
from maintainer.scan.evaluating import MEASURES, evaluate
from maintainer.scan.proposing import propose
from maintainer.scan.standing import floor_breaches, score_standing
from maintainer.scan.surveying import survey

__all__ = [
    "MEASURES",
    "amend",
    "decide",
    "evaluate",
    "floor_breaches",
    "propose",
    "score_standing",
    "survey",
    "textbook",
]
