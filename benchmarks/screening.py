"""What screening the policies on a sample costs a large base.

    python benchmarks/screening.py [--cases 120000]

The same simulated base is scanned twice: as usual, and with every policy run on the full base.
"""

import argparse

import pandas as pd
from simulated import simulated
from timing import timed

from maintainer import CaseSelector
from maintainer.policy import screening


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=120_000)
    features = simulated(parser.parse_args().cases)
    labels, rows = features.pop("class"), {}
    for name, threshold in (("screened", screening.SCREEN_ABOVE), ("unscreened", len(labels))):
        screening.SCREEN_ABOVE = threshold
        seconds, selector, _ = timed(lambda: CaseSelector().fit(features, labels))
        kept, gain = len(selector.sample_indices_), selector.headline_.accuracy.gain
        rows[name] = {"seconds": seconds, "kept": kept, "held-out gain": gain}
    print(pd.DataFrame(rows).T.round(2).to_string())


if __name__ == "__main__":
    main()
