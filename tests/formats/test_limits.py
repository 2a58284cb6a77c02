import gzip
import json
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from maintainer.errors import LimitError
from maintainer.formats import limits, read_file

MB = 2**20
CAPPED = """
import json, resource, sys
from pathlib import Path
from maintainer.errors import LimitError
from maintainer.formats import read_file

resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**29, 3 * 2**29))
refusals = {}
for path in Path(sys.argv[1]).iterdir():
    try:
        read_file(path)
    except LimitError as error:
        refusals[path.name] = str(error)
print(json.dumps(refusals))
"""
REFUSALS = {
    "rows.csv.gz": "10,000,000 cases",
    "rows.jsonl.gz": "10,000,000 cases",
    "rows.parquet": "10,000,000 cases",
    "columns.csv": "5,000 columns",
    "columns.arff": "5,000 columns",
    "columns.json": "5,000 columns",
    "columns.xlsx": "5,000 columns",
    "cell.csv": "1 MB in a cell",
    "cell.json": "1 MB in a cell",
    "cell.parquet": "1 MB in a cell",
    "cell.xlsx": "1 MB in a cell",
    "endless.csv.gz": "1 MB in a cell",
    "unpacked.xlsx": "8 GB unpacked",
    "unpacked.parquet": "8 GB unpacked",
    "stray.xlsx": "cells in a sheet",
}


def write_text_files(folder):
    # Gzip members follow one another, so a file of gigabytes costs little to make.
    (folder / "rows.csv.gz").write_bytes(gzip.compress(b"1,a\n" * MB) * 1000)
    (folder / "rows.jsonl.gz").write_bytes(gzip.compress(b"{}\n" * MB) * 1000)
    (folder / "endless.csv.gz").write_bytes(gzip.compress(b"x" * MB) * 10_000)
    names = [f"c{i}" for i in range(5001)]
    (folder / "columns.csv").write_text(",".join(names) + "\n" + "1," * 5000 + "1\n")
    (folder / "columns.arff").write_text("".join(f"@attribute {name} real\n" for name in names))
    (folder / "columns.json").write_text(json.dumps([dict.fromkeys(names, 1)]))
    (folder / "cell.csv").write_text(f"t,dx\n1,{'x' * (MB + 1)}\n")
    (folder / "cell.json").write_text(json.dumps([{"t": 1, "dx": "x" * (MB + 1)}]))


def write_binary_files(folder):
    pq.write_table(pa.table({"t": pa.nulls(10_000_001, pa.int8())}), folder / "rows.parquet")
    pq.write_table(pa.table({"t": ["x" * (MB + 1)]}), folder / "cell.parquet")
    repeated = pa.DictionaryArray.from_arrays(np.zeros(10_000, np.int32), ["x" * (MB - 9)])
    pq.write_table(pa.table({"t": repeated}), folder / "unpacked.parquet", write_statistics=False)
    for name, corner in (("columns", (1, 5001)), ("stray", (1_000_000, 4000))):
        with xlsxwriter.Workbook(folder / f"{name}.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write(0, 0, 1)
            sheet.write(*corner, 1)
    with zipfile.ZipFile(folder / "cell.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", "<si><t>" + "x" * 12 * MB)
    with zipfile.ZipFile(folder / "unpacked.xlsx", "w") as book:
        book.writestr("xl/sharedStrings.xml", "")
        book.filelist[0].file_size = 9 * 2**30


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_each_limit_is_refused_by_name_under_a_memory_cap(tmp_path):
    write_text_files(tmp_path)
    write_binary_files(tmp_path)

    run = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True)

    assert run.returncode == 0, run.stderr
    refusals = json.loads(run.stdout)
    assert [name for name, limit in REFUSALS.items() if limit not in refusals.get(name, "")] == []


def test_a_gzipped_file_is_refused_once_it_unpacks_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 5 * MB)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress((b"x" * 1023 + b"\n") * 1024) * 6)

    with pytest.raises(LimitError, match="unpacked"):
        read_file(tmp_path / "a.csv.gz")


def test_a_thousand_classes_are_taken_and_one_more_is_refused(take):
    def classes(count):
        return "t,dx / " + " / ".join(f"{i % 7},c{i}" for i in range(count))

    assert len(take(classes(1000)).cases.classes) == 1000
    with pytest.raises(LimitError, match="1,001 classes, past the limit of 1,000"):
        take(classes(1001))


def test_a_cell_at_the_limit_is_taken(take):
    assert take(f"t,note,dx / 1,{'x' * MB},a / 2,,b").cells["note"][0] == "x" * MB
