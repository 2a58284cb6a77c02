"""Time the import of a large CSV against pandas' read_csv and to_sql, both into SQLite.

    python benchmarks/importing.py [--rows 1000000] [--repeats 3]

The cases are simulated: 12 numbers, 8 categories and a label, once with ids and once without.
Each run is a fresh process, timed from its start to its end. Ours also checks every cell, hashes
each case and writes the audit trail.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from simulated import simulated

from maintainer import Workspace

OURS = """
import sys
from maintainer import Workspace
Workspace.init(sys.argv[2]).import_base("cases", sys.argv[1])
"""
PANDAS = """
import sqlite3, sys
import pandas as pd
pd.read_csv(sys.argv[1]).to_sql("cases", sqlite3.connect(sys.argv[2]), index=False)
"""


def timed(program: str, source: Path, target: Path) -> tuple[float, float]:
    """Return a program's seconds on the clock and on the processor."""
    before, start = os.times(), time.perf_counter()
    subprocess.run([sys.executable, "-P", "-c", program, source, target], check=True)
    seconds, after = time.perf_counter() - start, os.times()
    return seconds, sum(after[2:4]) - sum(before[2:4])


def check(source: Path, folder: Path, rows: int) -> None:
    """Times count only if both sides stored every case, and ours gives the file back."""
    Workspace(folder / "ours").export("cases", folder / "export.csv")
    if (folder / "export.csv").read_bytes() != source.read_bytes():
        raise SystemExit("The export differs from the imported file.")
    with closing(sqlite3.connect(folder / "pandas")) as database:
        if database.execute("SELECT count(*) FROM cases").fetchone() != (rows,):
            raise SystemExit("pandas did not store every case.")


def compare(name: str, cases: pd.DataFrame, repeats: int) -> None:
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "cases.csv")
        cases.to_csv(source, index=False, lineterminator="\n")
        for repeat in range(repeats):
            with tempfile.TemporaryDirectory() as folder:
                ours.append(timed(OURS, source, Path(folder, "ours")))
                theirs.append(timed(PANDAS, source, Path(folder, "pandas")))
                if not repeat:
                    check(source, Path(folder), len(cases))
    (own, own_cpu), (peer, peer_cpu) = np.median(ours, axis=0), np.median(theirs, axis=0)
    print(
        f"| {name} | {own:.1f} s ({own_cpu:.1f}) | {peer:.1f} s ({peer_cpu:.1f}) "
        f"| {peer / own:.2f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a CSV import against pandas.")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    cases = simulated(given.rows)
    print(f"| {given.rows:,} simulated cases | import (CPU) | pandas (CPU) | times as fast |")
    print("|---|---|---|---|")
    compare("without ids", cases, given.repeats)
    cases.insert(0, "id", [f"P{n}" for n in np.random.default_rng(1).permutation(given.rows)])
    compare("with ids", cases, given.repeats)


if __name__ == "__main__":
    main()
