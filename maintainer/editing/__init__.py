"""Deletion steps. Each takes a neighbourhood, the kept cases and those that must stay.

A step changes nothing: it returns an order of removal, a default cut and its reasons.
"""

from maintainer.editing.associates import bbnr, drop3
from maintainer.editing.baselines import duplicates, random
from maintainer.editing.condensing import cnn, rc_cnn
from maintainer.editing.covering import crr, greedy_coverage, icf, lsbo
from maintainer.editing.footprints import footprint
from maintainer.editing.margins import margin
from maintainer.editing.neighbourhood import Neighbourhood
from maintainer.editing.noise import enn, lssm
from maintainer.editing.removals import Removals
from maintainer.editing.symptoms import master_symptom

__all__ = [
    "Neighbourhood",
    "Removals",
    "bbnr",
    "cnn",
    "crr",
    "drop3",
    "duplicates",
    "enn",
    "footprint",
    "greedy_coverage",
    "icf",
    "lsbo",
    "lssm",
    "margin",
    "master_symptom",
    "random",
    "rc_cnn",
]
