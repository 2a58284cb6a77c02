"""How small and how right the default policy's bases are, and how honest their headlines.

    python benchmarks/quality.py DATA [--sets A B] [--policy auto] [--shuffle SEED]

Up to 2,500 rows of each set are dealt into five folds. The selector sees four and its base answers
the fifth, which it never saw. DATA/peers.json holds the peer policies' results on the first rows;
"hindsight" is the least that any of them keeps while it holds. To hold is to lose at most 1 point
of accuracy and 2 of balanced accuracy. --shuffle takes other rows and folds than those.
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit
from suite import load, sizes

from maintainer import CaseClassifier, CaseSelector
from maintainer.estimators import BlockedPlanWarning

ROWS, FOLDS, MEASURABLE = 2_500, 5, 10


def holds(gain: float, balanced_gain: float) -> bool:
    return round(gain, 2) >= -1 and round(balanced_gain, 2) >= -2


def measure(features: pd.DataFrame, labels: pd.Series, given: CaseSelector) -> dict[str, float]:
    by_class = np.argsort(pd.factorize(labels)[0], kind="stable")
    folds = PredefinedSplit(np.argsort(by_class) % FOLDS)
    right = pd.DataFrame(0.0, labels.index, ["whole", "reduced"])
    kept, headlines = [], []
    for train, test in folds.split():
        for name, selector in (("whole", None), ("reduced", given)):
            model = CaseClassifier(selector=selector).fit(features.iloc[train], labels.iloc[train])
            answers = model.predict(features.iloc[test])
            right.loc[labels.index[test], name] = 100.0 * (answers == labels.iloc[test].to_numpy())
        chosen, accuracy = model.selector_, model.selector_.headline_.accuracy
        kept.append(100 * len(chosen.sample_indices_) / len(train))
        headlines.append((accuracy.before, accuracy.before if chosen.blocked_ else accuracy.after))
    gains, counts = right["reduced"] - right["whole"], labels.value_counts()
    balanced_gain = gains.groupby(labels).mean()[counts.index[counts >= MEASURABLE]].mean()
    told_before, told_after = np.mean(headlines, axis=0)
    return {
        "kept": np.mean(kept),
        "gain": gains.mean(),
        "balanced gain": balanced_gain,
        "holds": holds(gains.mean(), balanced_gain),
        "accuracy overstated": told_after - right["reduced"].mean(),
        "gain overstated": told_after - told_before - gains.mean(),
    }


def hindsight(peers: dict[str, dict[str, float]]) -> float:
    whole = peers["full"]
    return min(
        peer["kept"]
        for peer in peers.values()
        if holds(peer["accuracy"] - whole["accuracy"], peer["balanced"] - whole["balanced"])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--sets", nargs="+", help="by default, those that peers.json scores, or all"
    )
    parser.add_argument("--policy", default="auto")
    parser.add_argument("--headroom", type=float, default=0, help="a scan leaves 0.04")
    parser.add_argument("--shuffle", type=int, metavar="SEED")
    options = parser.parse_args()
    warnings.simplefilter("ignore", BlockedPlanWarning)
    scored = options.data / "peers.json"
    peers = json.loads(scored.read_text()) if scored.exists() else {}
    rows, selector = {}, CaseSelector(options.policy, headroom=options.headroom)
    for name in options.sets or [
        name for name in sizes(options.data) if name in peers or not peers
    ]:
        features, labels = load(options.data, name, ROWS if options.shuffle is None else None)
        if options.shuffle is not None:
            labels = labels.sample(min(ROWS, len(labels)), random_state=options.shuffle)
        rows[name] = measure(features.loc[labels.index], labels, selector)
        rows[name]["hindsight"] = hindsight(peers[name]) if name in peers else np.nan
    table = pd.DataFrame(rows).T.astype(float)
    table.loc["mean"] = mean = table.mean()
    print(table.round(2).to_string())
    if peers:
        print(f"Keeps {mean['kept'] / mean['hindsight']:.2f} of hindsight.")


if __name__ == "__main__":
    main()
