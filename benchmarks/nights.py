"""A hundred nights that double a base, with every pending plan approved.

    python benchmarks/nights.py DATA [--sets A B:CLASS]

Each set starts as a base of 1,500 cases and gains 15 a night, followed by `scan --if-due`. A class
named after a colon arrives only from night 50. Further rows, which never enter the base, measure
the standing base and the never-pruned one every night.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from suite import load

from maintainer import Workspace
from maintainer.estimators.frames import Encoding
from maintainer.similarity import Heom

START, NIGHTS, UNSEEN = 1_500, 100, 5_000
NIGHTLY = START // NIGHTS


def accuracies(seen: pd.DataFrame, active: np.ndarray, unseen: pd.DataFrame) -> list[float]:
    """Return the standing base's accuracy and the never-pruned base's."""
    features = seen.drop(columns="class")
    encoding = Encoding.learn(features)
    index = Heom().fit(encoding.cases(features))
    unseen = unseen[unseen["class"].isin(seen["class"])]
    queries, labels = encoding.values(unseen.drop(columns="class")), seen["class"].to_numpy()
    nearest = (index.nearest(queries, 1, among=among).rows[:, 0] for among in (active, None))
    return [100 * np.mean(labels[rows] == unseen["class"]) for rows in nearest]


def simulate(table: pd.DataFrame, late: str, folder: Path) -> dict[str, float]:
    early = table[table["class"] != late].head(START + NIGHTLY * NIGHTS // 2)
    later = table.loc[early.index[-1] + 1 :]
    stream = pd.concat([early, later.head(NIGHTLY * NIGHTS // 2)])
    unseen = later.iloc[NIGHTLY * NIGHTS // 2 :].head(UNSEEN)
    workspace, file = Workspace.init(folder / "workspace"), folder / "cases.csv"
    asked, gains = 0, []
    for night in range(NIGHTS + 1):
        seen = stream.head(START + NIGHTLY * night)
        seen.tail(NIGHTLY if night else START).to_csv(file, index_label="id")
        if night:
            workspace.retain("base", file)
        else:
            workspace.import_base("base", file, label="class", id="id")
        [scan] = workspace.scan(if_due=True)
        if scan.status == "failed":
            raise RuntimeError(scan.note)
        asked += bool(night and scan.planned and scan.status in ("pending", "blocked"))
        if scan.status == "pending":
            workspace.approve(scan.plan)
        active = seen.index.isin(
            pd.read_csv(workspace.export("base", folder / "active.csv").file)["id"]
        )
        standing, whole = accuracies(seen, active, unseen)
        gains.append(standing - whole)
    return {
        "kept at the end": 100 * active.mean(),
        "nights that asked": asked,
        "gain at the end": gains[-1],
        "mean gain": np.mean(gains),
        "worst night": min(gains),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["magic", "adult", "optdigits:7"])
    options = parser.parse_args()
    rows = {}
    for given in options.sets:
        name, _, late = given.partition(":")
        features, labels = load(options.data, name)
        with tempfile.TemporaryDirectory() as folder:
            rows[given] = simulate(features.assign(**{"class": labels}), late, Path(folder))
    print(pd.DataFrame(rows).T.round(2).to_string())


if __name__ == "__main__":
    main()
