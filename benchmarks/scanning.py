"""Time whole default scans through the command line, with their peak memory.

    python benchmarks/scanning.py DATA [--bases magic shuttle 100000 1000000]

A number stands for a simulated base of that many cases. After the first scan its plan is approved,
and `scan --if-due` runs on the base unchanged and then with 1% new cases. Those are rows that the
import held back: copies of stored cases would count as recurring problems, and call for a new plan.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from simulated import simulated
from suite import load
from timing import command


def table_of(data: Path, base: str) -> pd.DataFrame:
    if base.isdigit():
        return simulated(int(base))
    features, labels = load(data, base)
    return features.assign(**{"class": labels})


def older_and_newer(data: Path, base: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = table_of(data, base)
    if base.isdigit():
        return table, simulated(len(table) // 100, seed=1)
    count = len(table) // 101
    return table.iloc[:-count], table.iloc[-count:]


def measure(table: pd.DataFrame, newer: pd.DataFrame, folder: Path) -> dict[str, object]:
    workspace, file = folder / "workspace", folder / "cases.csv"
    table.to_csv(file, index=False)
    command(workspace, "init")
    command(workspace, "import", "base", file, "--label", "class")
    scan = command(workspace, "scan")
    [found] = scan.result
    assert found["status"] == "pending", found
    approve = command(workspace, "approve", found["plan"])
    settled = [command(workspace, "scan", "--if-due") for _ in range(2)]
    newer.to_csv(file, index=False)
    command(workspace, "retain", "base", file)
    grown = command(workspace, "scan", "--if-due")
    return {
        "cases": found["before"],
        "kept": found["after"],
        "scan, s": scan.seconds,
        "GB": scan.gigabytes,
        "approve, s": approve.seconds,
        "due after the commit, s": settled[0].seconds,
        "unchanged, s": settled[1].seconds,
        "1% new, s": grown.seconds,
        "planned then": grown.result[0]["planned"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bases", nargs="+", default=["magic", "shuttle", "100000", "1000000"])
    options = parser.parse_args()
    for base in options.bases:
        table, newer = older_and_newer(options.data, base)
        with tempfile.TemporaryDirectory() as folder:
            row = pd.DataFrame([measure(table, newer, Path(folder))], [base])
        print(row.round(2).to_string(), flush=True)


if __name__ == "__main__":
    main()
