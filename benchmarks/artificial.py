"""What artificial cases do for a small base, on simulated people.

python benchmarks/artificial.py

Each draw takes some labelled people, unlabelled ones for the rules in data/stress.toml, and
others to test on. The nearest case under that base's measure answers. The rules were written
knowing the simulator, so the gain is optimistic.
"""

from dataclasses import replace
from importlib.resources import files

import numpy as np

from maintainer import formats
from maintainer.arrays import Floats, Ints
from maintainer.cases import UNLABELLED, Cases
from maintainer.config import Definition, checked, parse_toml
from maintainer.fuzzy import label_by_rules
from maintainer.signals import load_protocol, measure
from maintainer.signals.simulation import LEVELS, simulate_person
from maintainer.similarity import measure_of

PEOPLE, FIRST_SEED = 1500, 100_000  # none of them is in the shipped base
LABELLED, ARTIFICIAL, TESTED, DRAWS = (0, 5, 10, 20, 40, 80), 50, 300, 50


def simulated(definition: Definition) -> Cases:
    protocol, rows = load_protocol(), []
    for number in range(PEOPLE):
        person = simulate_person(LEVELS[number % len(LEVELS)], FIRST_SEED + number)
        features = measure(person.recording, protocol).features
        rows.append({**features, **person.ratings, "history": "", "level": person.level})
    return formats.to_cases(formats.admit(formats.read_records(rows), definition), definition)[0]


def scores(base: Cases, tests: Cases, definition: Definition) -> list[float]:
    """Return the percentages answered exactly, and at most one level out."""
    if not len(base):
        return [np.nan, np.nan]
    nearest = measure_of(definition.similarity).fit(base).nearest(tests.values, 1).rows[:, 0]
    rank = np.array([LEVELS.index(name) for name in base.classes])
    errors = np.abs(rank[base.labels[nearest]] - rank[tests.labels])
    return [100 * np.mean(errors == 0), 100 * np.mean(errors <= 1)]


def one_draw(cases: Cases, by_rules: Ints, definition: Definition, size: int, seed: int) -> Floats:
    drawn = np.random.default_rng(seed).permutation(len(cases))
    tested, unlabelled, labelled = np.split(drawn, [TESTED, TESTED + ARTIFICIAL])
    labelled, artificial = np.sort(labelled[:size]), unlabelled[by_rules[unlabelled] != UNLABELLED]
    labels = by_rules.copy()
    labels[labelled] = cases.labels[labelled]
    both = replace(cases, labels=labels).take(np.union1d(labelled, artificial))
    tests = cases.take(np.sort(tested))
    return np.array([scores(base, tests, definition) for base in (cases.take(labelled), both)])


def main() -> None:
    text = (files("maintainer.data") / "stress.toml").read_text("utf-8")
    definition = checked(Definition, parse_toml(text, "stress.toml"), "stress.toml")
    cases = simulated(definition)
    found, by_rules = label_by_rules(cases, definition.fuzzy), np.full(len(cases), UNLABELLED)
    by_rules[found.labelled] = [cases.classes.index(label) for label in found.labels]
    print(f"SIMULATED. The rules give {np.mean(by_rules == cases.labels):.1%} the right level.")
    print(f"labelled  alone  +{ARTIFICIAL} artificial  gain (s.e.)  within a level: alone  with")
    for size in LABELLED:
        draws = np.array([one_draw(cases, by_rules, definition, size, n) for n in range(DRAWS)])
        (alone, near_alone), (helped, near_helped) = draws.mean(axis=0)
        error = np.std(draws[:, 1, 0] - draws[:, 0, 0], ddof=1) / np.sqrt(DRAWS)
        gain = f"{helped - alone:+5.1f} ({error:.1f})"
        row = f"{size:8} {alone:6.1f} {helped:15.1f}  {gain} {near_alone:22.1f} {near_helped:5.1f}"
        print(row.replace("+nan (nan)", " " * 10).replace("nan", "  -"))


if __name__ == "__main__":
    main()
