"""Bases small enough to check by hand, and seeded ones that are not."""

from dataclasses import replace
from importlib.resources import as_file, files

import numpy as np

from maintainer import scan
from maintainer.cases import Cases, Evidence, Feature
from maintainer.config import ScanSettings
from maintainer.editing import Neighbourhood
from maintainer.policy.catalogue import load_catalogue
from maintainer.reasoning import Reasoner
from maintainer.workflow.bases.snapshot import fresh_evidence
from maintainer.workflow.cases.intake import Intake

QUICK = {"folds": 3, "repeats": 1}


def cases_of(values, labels, nominal=(), **more):
    values = np.array(values, float).reshape(len(labels), -1)
    features = [
        Feature(f"f{i}", tuple("pqrs") if i in nominal else None) for i in range(values.shape[1])
    ]
    classes, codes = np.unique(list(labels), return_inverse=True)
    return Cases.build(features, values, classes.tolist(), codes, **more)


def on_a_line(labels, positions=None):
    return cases_of(range(len(labels)) if positions is None else positions, labels)


def mixed(size, seed=0, classes=3, gap=2.0, messy=True):
    """Simulated overlapping classes; if messy, with a category, gaps and copies."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=size)
    values = rng.normal(size=(size, 3)) + gap * labels[:, None]
    if not messy:
        return cases_of(values, [f"c{label}" for label in labels])
    values[:, 2] = (labels + (rng.random(size) < 0.2)) % 4
    values[rng.random(values.shape) < 0.05] = np.nan
    rows = np.r_[np.arange(size - size // 10), np.arange(size // 10)]
    return cases_of(values[rows], [f"c{label}" for label in labels[rows]], nominal=[2])


def hood_of(cases, symptoms=None, **given):
    settings = ScanSettings(**given)
    symptoms = Evidence.fresh(cases, symptoms).symptoms
    return Neighbourhood(Reasoner(settings).fit(cases), symptoms, settings)


def proposed(step, cases, **parameters):
    """Return the rows that a step removes at its own cut, in order."""
    hood = cases if isinstance(cases, Neighbourhood) else hood_of(cases)
    removals = step(hood, np.ones(len(hood), bool), np.zeros(len(hood), bool), **parameters)
    return removals.order[: removals.cut].tolist()


def settings_of(**given):
    return ScanSettings(**{"evaluation": QUICK} | given)


def propose(base, **given):
    evidence = base if isinstance(base, Evidence) else Evidence.fresh(base)
    return scan.propose(evidence, settings_of(**given), load_catalogue())


def kept_by(proposal, evidence):
    return evidence.active ^ np.isin(evidence.cases.numbers, proposal.changes.cases)


def committed(proposal, evidence):
    return replace(evidence, active=kept_by(proposal, evidence))


def example(name, complete=False):
    """Return an example base's evidence and definition."""
    data = files("maintainer.data")
    with as_file(data / f"{name}.arff") as cases, as_file(data / f"{name}.toml") as definition:
        guess, table = Intake(cases, definition=definition).read()
    evidence, _ = fresh_evidence(table, guess.definition)
    if complete:
        evidence = evidence.take(~np.isnan(evidence.cases.values).any(axis=1))
    return evidence, guess.definition
