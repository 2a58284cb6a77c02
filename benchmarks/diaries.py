"""Dose adaptation on real diaries, turned into fortnightly visits.

    python benchmarks/diaries.py FOLDER

FOLDER holds aim94_diaries.csv.gz, with the columns patient, date, time, code and value: the
diaries of 70 patients from the AIM-94 data, provided by Michael Kahn, Washington University.

A case is one fortnight. Its solution is the next fortnight's daily doses, and its outcome that
fortnight's glucose. The diaries hold no diagnosis, so the class is a band of mean glucose.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from maintainer import scan
from maintainer.cases import Evidence
from maintainer.config import Definition, Reasoning
from maintainer.policy.catalogue import load_catalogue
from maintainer.reasoning import Reasoner
from maintainer.workflow.bases.snapshot import fresh_evidence
from maintainer.workflow.cases.intake import Intake
from maintainer.workflow.queries.calibration import Calibration

DOSES = {33: "regular", 34: "nph", 35: "ultralente"}
GLUCOSE, BEFORE_BREAKFAST, SYMPTOMS = [48, *range(57, 65)], 58, 65
LEAST_DAYS = 7  # of a fortnight, with both a dose and a reading
DEFINITION = """
label = "control"
subject = "patient"
visit = "fortnight"

[solution]
columns = ["new_regular", "new_nph", "new_ultralente"]
current = ["regular", "nph", "ultralente"]
tolerance = 2

[outcome]
columns = ["next_glucose", "next_lows"]
acceptable = [{ column = "next_glucose", below = 180 }, { column = "next_lows", below = 0.2 }]

[reasoner]
k = 5
"""


def entries_of(folder: Path) -> pd.DataFrame:
    entries = pd.read_csv(folder / "aim94_diaries.csv.gz", dtype=str)
    entries["date"] = pd.to_datetime(entries["date"], format="%m-%d-%Y", errors="coerce")
    entries[["code", "value"]] = entries[["code", "value"]].apply(pd.to_numeric, errors="coerce")
    sound = entries.dropna(subset=["date", "code", "value"])
    print(f"{len(entries):,} entries, of which {len(entries) - len(sound):,} are mistyped.")
    days = (sound["date"] - sound.groupby("patient")["date"].transform("min")).dt.days
    return sound.assign(fortnight=days // 14)


def summary_of(entries: pd.DataFrame) -> dict[str, float]:
    doses, readings = (entries[entries["code"].isin(codes)] for codes in (list(DOSES), GLUCOSE))
    if len(set(doses["date"]) & set(readings["date"])) < LEAST_DAYS:
        return {}
    days, glucose = doses["date"].nunique(), readings["value"]
    return {
        **{
            name: doses["value"][doses["code"] == code].sum() / days for code, name in DOSES.items()
        },
        "glucose": glucose.mean(),
        "spread": glucose.std(),
        "fasting": glucose[readings["code"] == BEFORE_BREAKFAST].mean(),
        "lows": (glucose < 70).mean(),
        "highs": (glucose > 250).mean(),
        "symptoms": (entries["code"] == SYMPTOMS).sum() / days,
    }


def visits_of(entries: pd.DataFrame) -> pd.DataFrame:
    summaries = {key: summary_of(own) for key, own in entries.groupby(["patient", "fortnight"])}
    later = {f"new_{name}": name for name in DOSES.values()}
    later |= {"next_glucose": "glucose", "next_lows": "lows"}
    visits = pd.DataFrame(
        {"patient": f"p{patient}", "fortnight": fortnight, **now}
        | {name: then[source] for name, source in later.items()}
        for (patient, fortnight), now in summaries.items()
        if now and (then := summaries.get((patient, fortnight + 1)))
    ).round(2)
    bands = pd.cut(visits["glucose"], [0, 140, 180, np.inf], labels=["tight", "fair", "high"])
    return visits.assign(control=bands)


def base_of(visits: pd.DataFrame) -> tuple[Evidence, Definition]:
    with TemporaryDirectory() as folder:
        cases, definition = Path(folder, "visits.csv"), Path(folder, "visits.toml")
        visits.to_csv(cases, index=False)
        definition.write_text(DEFINITION, "utf-8")
        guess, table = Intake(cases, definition=definition).read()
    return fresh_evidence(table, guess.definition)[0], guess.definition


def across_patients(evidence: Evidence, definition: Definition) -> None:
    print("\nMean error in units a day, and the share within 2 units, on other patients' cases:\n")
    print("| Proposal | Regular | NPH | UltraLente |\n|---|---|---|---|")
    absolute = definition.solution.model_copy(update={"current": None})
    variants = {f"Changes, k = {k}": {"reasoner": Reasoning(k=k)} for k in (1, 5, 15)}
    for name, update in ({"Doses, k = 5": {"solution": absolute}} | variants).items():
        doses = scan.evaluate(evidence, definition.model_copy(update=update)).measures[0].solutions
        cells = [f"{dose.mean_error:.2f} ({dose.within_tolerance:.0f}%)" for dose in doses]
        print(f"| {name} | {' | '.join(cells)} |")
    print(f"| No change | {' | '.join(f'{dose.baseline_error:.2f}' for dose in doses)} |")


def within_patients(evidence: Evidence, definition: Definition) -> None:
    cases, errors = evidence.cases, []
    solver = Reasoner(definition).fit(cases)
    for row in np.flatnonzero(cases.acceptable):
        earlier = (cases.subjects == cases.subjects[row]) & (cases.visits < cases.visits[row])
        adapted = solver.solve(cases.values[[row]], among=earlier).adapted
        if adapted.weights.any():
            proposals = np.vstack([adapted.values, adapted.values - adapted.changes])
            errors.append(np.abs(proposals - cases.solutions[row]))
    voted, unchanged = np.mean(errors, axis=0).round(2).tolist()
    print(f"\nFrom the patient's own earlier visits ({len(errors)} cases): {voted}.")
    print(f"With no change, on the same cases: {unchanged}.")


def served(evidence: Evidence, definition: Definition) -> None:
    calibration = Calibration(Reasoner(definition).fit(evidence.cases), definition)
    print(f"Queries get {'no doses' if calibration.is_no_change_better else 'doses'}.")


def scanned(evidence: Evidence, definition: Definition) -> None:
    found = scan.propose(evidence, definition, load_catalogue()).findings
    print(f"\nA scan keeps {found.after} of {found.before} by {found.policy}", end="")
    print(", and is blocked." if found.blocked else ", within its guards.")
    for name, own in ({"solved, %": found.headline.accuracy} | found.headline.mean_errors).items():
        print(f"  {name}: {own.before:.2f} to {own.after:.2f} ± {own.standard_error:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    evidence, definition = base_of(visits_of(entries_of(parser.parse_args().folder)))
    cases = evidence.cases
    print(f"{len(cases)} visits of {len(set(cases.subjects))} patients;", end=" ")
    print(f"{cases.acceptable.sum()} turned out well.")
    for report in (across_patients, within_patients, served, scanned):
        report(evidence, definition)


if __name__ == "__main__":
    main()
