"""Write the simulated example base `diabetes`.

The features and classes are those of Montani and others (1998). Every probability and every dose
rule below is invented, and none is medical knowledge.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import arff
import numpy as np

PATIENTS, VISITS, SEED = 120, 7, 1998
STAYS, SHOWS, MISJUDGES = 0.6, 0.9, 0.2  # a state lasts; a sign of it shows; a revision is wrong
NOTICE = (
    "SIMULATED DATA, written by tools/simulate_diabetes.py. No case is a real person's.\n"
    "Each class is the state that the simulator was in. The doses are no medical advice."
)
MEALS = ("breakfast", "lunch", "dinner", "bedtime")
TRENDS = ("stationary", "increase", "decrease")
ACTIVITIES = tuple(
    f"{effort}-{habit}"
    for habit in ("occasional", "continuous")
    for effort in ("light", "medium", "intensive")
)
# A patient in no particular state mostly has the first value.
SIGNS = {
    "other_chronic_diseases": (
        *("absent", "unrelated"),
        *("related to hyperglycemia", "related to hypoglycemia"),
    ),
    "other_hormonal_disorders": ("no", "yes"),
    "weight_excess": ("normal", "overweight", "underweight"),
    "diet": ("prescribed", "free", "controlled"),
    "requirement_trend": TRENDS,
    "control_trend": TRENDS,
    "metabolic_control": ("good", "hypoglycemias", "hyperglycemias", "unstable"),
    "physical_activity": (*ACTIVITIES, "none"),
}
_ = None
# Each state's signs, as places in SIGNS, and the units by which each dose should change.
STATES = {
    "stabilized metabolism": ((0, 0, 0, 0, 0, 0, 0, _), (0, 0, 0, 0)),
    "clinical remission": ((0, 0, 0, _, 2, 2, 1, _), (-2, -2, -2, -2)),
    "insulin resistant": ((0, 0, 1, 0, 1, 1, 2, _), (3, 3, 3, 4)),
    "no motivation": ((0, 0, _, 1, 0, 1, 2, 6), (1, 1, 1, 0)),
    "falsifier": ((0, 0, _, _, 0, 1, 0, _), (1, 0, 1, 1)),
    "change of life style": ((0, 0, 0, _, 2, 0, 3, 5), (0, -2, -2, 0)),
    "anorexia": ((0, 0, 2, 2, 2, 2, 1, 5), (-2, -3, -3, -1)),
    "bulimia": ((0, 0, 1, 1, 1, 1, 3, 6), (0, 2, 3, 1)),
    "celiac disease": ((3, 0, 2, _, 2, _, 1, _), (-1, -2, -2, 0)),
    "hormonal disorders": ((2, 1, _, _, 1, _, 2, _), (2, 1, 1, 2)),
    "typical puberal problems": ((0, 0, 0, _, 1, 1, 3, _), (2, 1, 1, 3)),
    "puberty with associated diseases": ((2, 0, _, _, 1, 1, 3, _), (2, 2, 2, 3)),
}
STAGES = ("infant", "beginning puberal", "puberal", "adult")

Row = dict[str, float | str | None]


class Patient:
    """One simulated child, seen every three months."""

    def __init__(self, number: int) -> None:
        self.name, self.lots = f"simulated-{number}", np.random.default_rng([SEED, number])
        self.age, self.years_ill = self.lots.uniform(6, 18), self.lots.exponential(3)
        self.build, self.state = self.lots.normal(1, 0.04), ""
        self.doses = np.round(self.age * self.lots.uniform(0.5, 0.9, len(MEALS)))
        self.miss = np.zeros(len(MEALS))  # how far the last revision was from the right one
        self.traits = {
            "sex": self.pick("male", "female"),
            "job": self.pick("sedentary student", "not sedentary student"),
            **{name: self.rarely() for name in ("neuropathy", "retinopathy", "nephropathy")},
            "anti_insulin_antibodies": self.rarely(),
            "regular_insulin": self.pick("regular", "actrapid"),
            "nph_insulin": self.pick("monotard", "protaphane", "intermediate"),
            "premixed_insulin": self.pick("isophane", "actraphane"),
            "premixed_ratio": self.pick("90/10", "80/20", "70/30", "60/40", "50/50"),
        }

    def pick(self, *values: str) -> str:
        return values[self.lots.integers(len(values))]

    def rarely(self) -> str:
        return "yes" if self.lots.random() < 0.05 else "no"

    def visit(self, number: int) -> Row:
        self.age, self.years_ill = self.age + 0.25, self.years_ill + 0.25
        if not self.can_be(self.state) or self.lots.random() > STAYS:
            self.state = self.pick(*filter(self.can_be, STATES))
        signs = self.signs()
        row = {"patient": self.name, "visit": number, **self.traits, **signs, **self.body(signs)}
        row |= self.control() | self.revise()
        return row | {"situation": self.state}

    def can_be(self, state: str) -> bool:
        if "puber" in state:
            return 10 <= self.age < 17
        return self.years_ill < 2 if "remission" in state else state in STATES

    def signs(self) -> Row:
        found: Row = {}
        for (name, values), own in zip(SIGNS.items(), STATES[self.state][0], strict=True):
            is_typical = self.lots.random() < (0.5 if own is None else SHOWS)
            found[name] = values[own or 0] if is_typical else self.pick(*values)
        return found

    def body(self, signs: Row) -> Row:
        height = self.build * min(80 + 6 * self.age, 172)
        mass = {"overweight": 1.25, "underweight": 0.8}.get(str(signs["weight_excess"]), 1)
        weight = mass * (13 + 0.45 * self.age) * (height / 100) ** 2
        return {
            "age": round(self.age, 1),
            "height": round(height),
            "weight": round(weight, 1),
            "puberal_stage": STAGES[np.searchsorted([10, 12, 17], self.age, "right")],
            "distance_from_onset": "short" if self.years_ill < 2 else "long",
            "injections": int(np.count_nonzero(self.doses)),
            "requirement": round(float(self.doses.sum()) / weight, 2),
        }

    def control(self) -> Row:
        """Too little insulin last time raises HbA1c now, and too much brings hypoglycemias."""
        need, miss = np.mean(STATES[self.state][1]), self.miss.mean()
        hba1c = 7.2 + 0.2 * need + 0.7 * max(-miss, 0) + self.lots.normal(0, 0.3)
        lows = miss - 0.2 * need + self.lots.normal(0, 0.3)
        grade = ("none", "some", "many")[np.searchsorted([0.3, 1.5], lows)]
        return {"hba1c": round(float(hba1c), 1), "hypoglycemias": grade}

    def revise(self) -> Row:
        self.miss = np.round(self.lots.normal(0, 0.45, len(MEALS)))
        if self.lots.random() < MISJUDGES:
            self.miss += self.lots.choice([-3, 3])
        before, self.doses = self.doses, (self.doses + STATES[self.state][1] + self.miss).clip(0)
        return {
            f"{prefix}{meal}_dose": int(dose)
            for prefix, doses in (("", before), ("new_", self.doses))
            for meal, dose in zip(MEALS, doses, strict=True)
        }


def visits_of(patient: Patient) -> list[Row]:
    """A visit's outcome is read at the next one, so the last has none."""
    visits = [patient.visit(number) for number in range(1, VISITS + 1)]
    return [
        now | {f"next_{name}": then.get(name) for name in ("hba1c", "hypoglycemias")}
        for now, then in pairwise([*visits, {}])
    ]


def simulated_text() -> str:
    rows = [row for number in range(1, PATIENTS + 1) for row in visits_of(Patient(number))]
    attributes = [
        (name, "STRING" if isinstance(value, str) else "NUMERIC") for name, value in rows[0].items()
    ]
    return arff.dumps(
        {
            "description": NOTICE,
            "relation": "diabetes-simulated",
            "attributes": attributes,
            "data": [list(row.values()) for row in rows],
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parents[1] / "data")
    path = parser.parse_args().folder / "diabetes.arff"
    path.write_text(simulated_text(), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
