"""Seeded, simulated bases: mixed types, overlapping classes, and no repeated rows."""

import numpy as np
import pandas as pd

NUMBERS, CATEGORIES, HIDDEN = 12, 8, 6
CLASS_SHARES = {"common": 0.6, "frequent": 0.25, "uncommon": 0.14, "rare": 0.01}


def simulated(rows: int, seed: int = 0) -> pd.DataFrame:
    """Return 20 noisy views of 6 hidden factors, 2% of one column missing, and a `class`."""
    shape, random = np.random.default_rng(0), np.random.default_rng(seed + 1)
    labels = random.choice(len(CLASS_SHARES), rows, p=list(CLASS_SHARES.values()))
    hidden = random.normal(size=(rows, HIDDEN)) + shape.normal(size=(4, HIDDEN))[labels]
    views = hidden @ shape.normal(size=(HIDDEN, NUMBERS + CATEGORIES))
    views += random.normal(size=views.shape)
    columns = {f"test_{i}": (50 + 5 * views[:, i]).round(1 + i % 3) for i in range(NUMBERS)}
    columns["test_3"][random.random(rows) < 0.02] = np.nan
    for i in range(CATEGORIES):
        grades = np.digitize(views[:, NUMBERS + i], np.linspace(-2, 2, 1 + i % 4))
        columns[f"sign_{i}"] = pd.Categorical.from_codes(grades, list("abcde"))
    return pd.DataFrame(columns | {"class": np.array(list(CLASS_SHARES))[labels]})
