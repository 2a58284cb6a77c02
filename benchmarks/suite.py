"""Loading public case bases from a data folder.

The folder holds NAME.csv.gz for each set, with the label in the column `class` and missing cells
empty, and index.json, which gives each set's `rows` and lists its `nominal` columns.
"""

import json
from pathlib import Path

import pandas as pd


def sizes(folder: Path) -> dict[str, int]:
    """Return the number of rows in each set, smallest first."""
    rows = {name: entry["rows"] for name, entry in _index(folder).items()}
    return dict(sorted(rows.items(), key=lambda item: item[1]))


def load(folder: Path, name: str, rows: int | None = None) -> tuple[pd.DataFrame, pd.Series]:
    """Return a set's features (floats and categories, NaN where missing) and its labels."""
    path = folder / f"{name}.csv.gz"
    types = dict.fromkeys(pd.read_csv(path, nrows=0).columns, "float64")
    types |= dict.fromkeys(_index(folder)[name]["nominal"], "category") | {"class": "str"}
    features = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""], nrows=rows)
    return features, features.pop("class")


def _index(folder: Path) -> dict:
    return json.loads((folder / "index.json").read_text(encoding="utf-8"))
