"""Run every speed benchmark, one after another.

python benchmarks/speed.py DATA [--peer-cnn]
"""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--peer-cnn", action="store_true", help="add imbalanced-learn's slow CNN")
    options = parser.parse_args()
    parts = {
        "interfaces": [options.data],
        "importing": [],
        "querying": [],
        "neighbours": [options.data],
        "policies": [options.data, *["--peer-cnn"] * options.peer_cnn],
        "scanning": [options.data],
    }
    for name, arguments in parts.items():
        print(f"\n== {name}", flush=True)
        script = Path(__file__).with_name(f"{name}.py")
        subprocess.run([sys.executable, script, *arguments], check=True)


if __name__ == "__main__":
    main()
