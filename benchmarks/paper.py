"""Set the K-means paper's Table 17 beside our figures, and rewrite that table in docs/paper.md.

python benchmarks/paper.py
"""

import re
from importlib.resources import as_file, files
from pathlib import Path

import numpy as np

from maintainer import scan
from maintainer.plan.findings import Findings
from maintainer.policy.catalogue import load_catalogue
from maintainer.workflow.bases.snapshot import fresh_evidence
from maintainer.workflow.cases.intake import Intake

PAGE = Path(__file__).parents[1] / "docs" / "paper.md"
# Before and after, from the paper's Table 17: cases, misclassified, accuracy, sum of squares.
PAPER = {
    "breast": ((100, 87), (36, 24), (64.0, 72.42), (250.0, 182.0)),
    "thyroid": ((215, 201), (89, 38), (58.61, 81.10), (8.634, 8.309)),
    "hepatitis": ((80, 75), (29, 11), (63.75, 85.34), (169.997, 154.470)),
    "wisconsin": ((683, 625), (313, 5), (54.17, 99.20), (191.869, 187.323)),
}
MEASURES = {
    "Cases": "{:d}",
    "Misclustered": "{:d}",
    "Classes-to-clusters accuracy, %": "{:.1f}",
    "Cluster spread (the paper's competence)": "{:.1f}",
}


def scanned(name: str, policy: str) -> Findings:
    """Scan an example's complete cases, as the paper does."""
    data = files("maintainer.data")
    with as_file(data / f"{name}.arff") as cases, as_file(data / f"{name}.toml") as definition:
        guess, table = Intake(cases, definition=definition).read()
    evidence, _ = fresh_evidence(table, guess.definition)
    complete = evidence.take(~np.isnan(evidence.cases.values).any(axis=1))
    settings = guess.definition.model_copy(update={"policy": policy})
    return scan.propose(complete, settings, load_catalogue()).findings


def arrow(form: str, before: float, after: float) -> str:
    return f"{form.format(before)} → {form.format(after)}"


def column(name: str) -> dict[str, str]:
    found, auto = scanned(name, "master-symptom"), scanned(name, "auto")
    both = found.survey.paper, found.paper_after
    ours = zip(
        *[(m.cases, m.misclustered, 100 - m.error_percent, m.spread) for m in both], strict=True
    )
    cells = {}
    for (measure, form), theirs, own in zip(MEASURES.items(), PAPER[name], ours, strict=True):
        cells[f"{measure}: the paper"] = arrow(form, *theirs)
        cells[f"{measure}: ours"] = arrow(form, *own)
    label, recall = min(found.headline.recalls.items(), key=lambda item: item[1].gain)
    accuracy, chosen = found.headline.accuracy, auto.headline.accuracy
    return cells | {
        "**Held-out accuracy, %**": arrow("{:.1f}", accuracy.before, accuracy.after),
        "**Held-out recall that fares worst, %**": (
            f"{label} {arrow('{:.1f}', recall.before, recall.after)}"
        ),
        "**The guards**": "block it" if found.blocked else "pass it",
        "`auto`: cases": arrow("{:d}", auto.before, auto.after) + " (blocked)" * auto.blocked,
        "`auto`: held-out accuracy, %": arrow("{:.1f}", chosen.before, chosen.after),
    }


def main() -> None:
    columns = {name: column(name) for name in PAPER}
    rows = [["Before → after", *columns], ["---"] * (len(columns) + 1)]
    rows += [[title, *(cells[title] for cells in columns.values())] for title in columns["breast"]]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    page = re.sub(r"(?m)^\| Before → after .*\n(\|.*\n)*", lambda _: table, PAGE.read_text("utf-8"))
    PAGE.write_text(page, "utf-8")
    print(table)


if __name__ == "__main__":
    main()
