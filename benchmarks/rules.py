"""Held-out accuracy of learned rules on `heart`, beside the paper's, and the learner's speed.

python benchmarks/rules.py

The paper is "Semi-Automatic Adaptation of Diagnostic Rules in the Case-Based Reasoning Process".
It scores each tree on the split that picks it. Here the cases that score a rule set took no part
in growing, clustering or picking it.
"""

from importlib.resources import as_file, files
from time import process_time

import numpy as np

from maintainer import rules
from maintainer.cases import Cases
from maintainer.config import Clustering, ScanSettings
from maintainer.config.rules import RuleSettings
from maintainer.evaluation.folds import Design
from maintainer.reasoning import Reasoner
from maintainer.workflow.bases.snapshot import fresh_evidence
from maintainer.workflow.cases.intake import Intake

PAPER = {1: "84.9 to 86.6", 2: "85.1 to 87.3", 3: "86.3 to 89.4", 4: "85.1 to 88.2"}  # tables 2, 3
PAPERS_COLUMNS, PAPERS_AGE = ("age", "sex", "exercise_angina", "st_slope", "thallium"), 55.5
FOLDS = ScanSettings(evaluation={"folds": 10, "repeats": 5})
SUBSETS = 200


def example(name: str) -> Cases:
    data = files("maintainer.data")
    with as_file(data / f"{name}.arff") as cases, as_file(data / f"{name}.toml") as definition:
        guess, table = Intake(cases, definition=definition).read()
    return fresh_evidence(table, guess.definition)[0].cases


def held_out(cases: Cases, clusters: int | None) -> str:
    """Score rules for so many clusters or, given None, the nearest case."""
    design, solved, sizes = Design.draw(cases, FOLDS), np.zeros(len(cases)), []
    for split, _ in design.outer_tests():
        aside = design.held_out(split)
        training, test = cases.take(~aside), cases.take(aside)
        if clusters is None:
            exam = Reasoner(FOLDS).fit(training).pose(test)
            solved[aside] += exam.solved(np.ones(len(training), bool))
            continue
        settings = RuleSettings(per_cluster=clusters > 1)
        learned = rules.learn(training, settings, split.repeat, Clustering(clusters=clusters))
        solved[aside] += rules.answer(learned, test) == test.labels
        sizes.append(len(learned.rules))
    shares = 100 * solved / len(design.partitions)
    by_group = np.bincount(design.groups, shares - shares.mean())
    error = np.sqrt((by_group**2).sum()) / len(cases)
    return f"{shares.mean():.1f} ± {error:.1f} | {f'{np.median(sizes):g}' if sizes else ''}"


def ceiling(heart: Cases) -> float:
    """Return the most that any rules could get right, asking only what the paper's tree asks.

    Cases that give the same answers, with a missing value as one more, get their commonest class.
    """
    names = [feature.name for feature in heart.features]
    asked = heart.values[:, [names.index(name) for name in PAPERS_COLUMNS]]
    asked[:, 0] = asked[:, 0] < PAPERS_AGE
    alike = np.unique(np.nan_to_num(asked, nan=-1), axis=0, return_inverse=True)[1]
    counts = np.zeros((len(heart), len(heart.classes)))
    np.add.at(counts, (alike, heart.labels), 1)
    return 100 * counts.max(axis=1).sum() / len(heart)


def milliseconds(cases: Cases) -> float:
    """Time learning from a tenth to all of a training set, and answering a fifth of the base."""
    aside = np.arange(len(cases)) % 5 == 0
    learner, test = rules.Learner.prepare(cases.take(~aside), RuleSettings()), cases.take(aside)
    draws = np.random.default_rng(0).random((SUBSETS, len(cases) - len(test)))
    started = process_time()
    for mask in draws < np.linspace(0.1, 1, SUBSETS)[:, None]:
        rules.answer(learner.learn(mask), test)
    return 1000 * (process_time() - started) / SUBSETS


def main() -> None:
    heart = example("heart")
    print("| Reasoner | Held out, % ± standard error | Rules | The paper, as picked, % |")
    print("|---|---|---|---|")
    for clusters, paper in PAPER.items():
        name = f"A tree for each of {clusters} clusters" if clusters > 1 else "One tree"
        print(f"| {name} | {held_out(heart, clusters)} | {paper} |")
    print(f"| The nearest case | {held_out(heart, None)} | |")
    print(f"\nThe questions of the paper's tree can settle at most {ceiling(heart):.1f}%.")
    print("\n| Base | Cases | CPU ms to learn from a subset and answer |\n|---|---|---|")
    for name in ("hepatitis", "thyroid", "wisconsin", "breast", "heart"):
        cases = example(name)
        print(f"| {name} | {len(cases)} | {milliseconds(cases):.1f} |")


if __name__ == "__main__":
    main()
