"""Write the simulated example bases `stress` and `stress-training`, and a sample recording."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import arff

from maintainer.signals import Levels, Profile, load_protocol, measure
from maintainer.signals.simulation import LEVELS, Person, simulate_person, simulate_training
from maintainer.signals.training import period_features

SIZES = (15, 35, 40, 35, 25)  # people at each level
TRAINED_EVERY, PERIODS = 5, 6
SAMPLE_SEED = 1001  # not in the base, so that querying it is a fair try
NOTICE = (
    "SIMULATED DATA, written by tools/simulate_stress.py. No case is a real person's.\n"
    "Each label is the state that the simulator was in, and nobody's judgement."
)

Row = dict[str, float | str]


def stress_row(person: Person, profile: Profile) -> Row:
    return {**profile.features, **person.ratings, "history": person.history, "level": person.level}


def training_rows(profile: Profile, number: int) -> list[Row]:
    levels = Levels.of(profile)
    recording, advice = simulate_training(levels, PERIODS, seed=10_000 + number)
    cases = [
        period_features(recording, 120 * at, levels, profile.protocol) for at in range(PERIODS)
    ]
    return [
        {"person": f"simulated-{number}", **case, "advice": words}
        for case, words in zip(cases, advice, strict=True)
    ]


def arff_text(name: str, rows: list[Row], classes: Sequence[str]) -> str:
    *features, label = rows[0]
    kinds = [(n, "STRING" if isinstance(rows[0][n], str) else "NUMERIC") for n in features]
    return arff.dumps(
        {
            "description": NOTICE,
            "relation": f"{name}-simulated",
            "attributes": [*kinds, (label, list(classes))],
            "data": [list(row.values()) for row in rows],
        }
    )


def sample_text() -> str:
    samples = simulate_person("stressed", SAMPLE_SEED).recording
    rows = zip(samples.seconds, samples.celsius, strict=True)
    lines = [f"{time:g},{celsius:.2f}\n" for time, celsius in rows if time % 1 == 0]
    return "".join(["# SIMULATED recording of no real person\n", "seconds,celsius\n", *lines])


def simulated_files() -> dict[str, str]:
    protocol = load_protocol()
    levels = [level for level, size in zip(LEVELS, SIZES, strict=True) for _ in range(size)]
    stress, training = [], []
    for number, level in enumerate(levels, 1):
        person = simulate_person(level, seed=number)
        profile = measure(person.recording, protocol)
        stress.append(stress_row(person, profile))
        if number % TRAINED_EVERY == 0:
            training += training_rows(profile, number)
    advice = sorted({str(row["advice"]) for row in training})
    return {
        "stress.arff": arff_text("stress", stress, LEVELS),
        "stress-training.arff": arff_text("stress-training", training, advice),
        "stress-simulated-recording.csv": sample_text(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parents[1] / "data")
    folder = parser.parse_args().folder
    for name, text in simulated_files().items():
        (folder / name).write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
