import csv
import hashlib
import json
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from formats.case_files import imported
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from maintainer.config import Definition
from maintainer.errors import InputError, LimitError
from maintainer.formats import CaseTable, read_file, write_readable_csv, write_table

SUFFIXES = ["csv", "tsv", "arff", "xlsx", "parquet", "json", "jsonl"]
AWKWARD = ["007", "1.50", "NA", "None", "=1+1", "{a}", "'", '"', "\\", "%", " a ", "a\r\nb", "1,5"]
AWKWARD += ["_x0041_", "<r>a</r>", "true", ', "', "\\u0041", "\t", "@data", "\x1a"]
TEXT = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=8)
NUMBER = st.one_of(
    st.sampled_from(["", "1.50", "007", "1e3", "-0", "37.0", "1.234", "0.30000000000000004"]),
    st.integers(-(10**20), 10**20).map(str),
    st.floats(allow_nan=False, allow_infinity=False).map(repr),
)
ROW = st.tuples(NUMBER, TEXT, st.sampled_from(AWKWARD[:13]))


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(rows=st.lists(ROW, min_size=1, max_size=6), name=st.sampled_from(["a b", "x,'y\"", "=é{"]))
def test_what_is_written_is_read_back_exactly(tmp_path_factory, suffix, rows, name):
    ids = [f"0{number}" for number in range(len(rows))]
    numbers, notes, labels = map(list, zip(*rows, strict=True))
    cells = {"t": numbers, "id": ids, name: notes, "dx": labels}
    columns = {"t": "number", name: "ignore"}
    definition = Definition(label="dx", id="id", columns=columns, exact=("dx",))  # NA is a class
    target = tmp_path_factory.getbasetemp() / f"lossless.{suffix}"

    write_table(target, CaseTable(pa.array(ids), pa.table(cells)), definition, {"t": (0, 1)})

    file = read_file(target)
    assert list(file.cells.to_pydict().items()) == list(cells.items())
    assert file.faults == ()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_table_with_no_rows_can_be_written(take, tmp_path, suffix):
    base = take("t,dx / 1,a / 2,b")

    write_table(tmp_path / f"out.{suffix}", base.table.take(np.zeros(2, bool)), base.definition)

    with pytest.raises(InputError, match="holds no cases"):
        read_file(tmp_path / f"out.{suffix}")


def test_a_plain_csv_comes_back_byte_for_byte(take, tmp_path):
    text = b'id,dose,note,dx\n007,1.50,"a, b",=x\n7,,None,b\n'
    base = take(text)

    write_table(tmp_path / "out.csv", base.table, base.definition)

    assert (tmp_path / "out.csv").read_bytes() == text


def test_other_programs_get_typed_values(take, tmp_path):
    base = take("id,n,t,seen,dx / 007,1,37.0,2024-01-31,a / 8,,38.5,2024-02-01,b")
    for suffix in ("parquet", "json"):
        write_table(tmp_path / f"out.{suffix}", base.table, base.definition)

    types = [str(kind) for kind in pq.read_schema(tmp_path / "out.parquet").types]
    assert types == ["large_string", "int64", "double", "date32[day]", "large_string"]
    keyed = json.loads((tmp_path / "out.json").read_text())
    assert keyed["8"] == {"id": "8", "n": None, "t": 38.5, "seen": "2024-02-01", "dx": "b"}


def test_keyed_json_comes_back_as_it_was(take, tmp_path):
    cases = {"P9": {"t": 1.5, "rash": True, "dx": 1}, "P2": {"t": 2, "rash": None, "dx": 0}}
    base = take(json.dumps(cases), "a.json")

    write_table(tmp_path / "out.json", base.table, base.definition)

    assert json.loads((tmp_path / "out.json").read_text()) == cases


def test_every_format_carries_the_scaling(take, tmp_path):
    base = take("t,dx / 1,a / 2,b")
    for suffix in SUFFIXES:
        write_table(tmp_path / f"out.{suffix}", base.table, base.definition, {"t": (0.5, 9)})

    expected = '{"t": [0.5, 9]}'
    assert f"% maintainer.scaling: {expected}" in (tmp_path / "out.arff").read_text()
    assert (
        pq.read_schema(tmp_path / "out.parquet").metadata[b"maintainer.scaling"].decode()
        == expected
    )
    book = CalamineWorkbook.from_path(tmp_path / "out.xlsx")
    sheet = book.get_sheet_by_name("maintainer.scaling", load_merged_cells=False)
    assert sheet.to_python()[1] == ["t", 0.5, 9]
    sidecars = {path.name: json.loads(path.read_text()) for path in tmp_path.glob("*.scaling.json")}
    assert sidecars == {
        f"{name}.scaling.json": {
            "scaling": {"t": [0.5, 9]},
            "sha256": hashlib.sha256((tmp_path / name).read_bytes()).hexdigest(),
        }
        for name in ("out.csv", "out.tsv", "out.json", "out.jsonl")
    }
    assert imported(tmp_path / "out.xlsx").meaning == base.meaning


def test_an_earlier_exports_scaling_does_not_outlive_it(take, tmp_path):
    base = take("t,dx / 1,a / 2,b")
    write_table(tmp_path / "out.csv", base.table, base.definition, {"t": (0, 9)})

    write_table(tmp_path / "out.csv", base.table, base.definition)

    assert not (tmp_path / "out.csv.scaling.json").exists()


def test_formula_like_text_stays_text_in_a_workbook(take, tmp_path):
    base = take("=t,dx / 1,=1+1 / 2,{=A1} / 3,<r><f>1</f></r>")

    write_table(tmp_path / "out.xlsx", base.table, base.definition, {"=t": (1, 3)})

    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert not any(
            b"<f>" in book.read(n) for n in book.namelist() if "sheets/" in n or "Strings" in n
        )
    assert imported(tmp_path / "out.xlsx").cells == base.cells


def test_formula_like_text_stays_text_in_a_csv_for_reading(tmp_path):
    texts = ["=1+1", " @x", "+a", "-2+3", "\tx", "-2.5", "a;=1", None]

    write_readable_csv(tmp_path / "out.csv", {"=name": texts, "n": np.arange(-1, 7)})

    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        names, numbers = zip(*csv.reader(stream), strict=True)
    assert names == ("'=name", "'=1+1", "' @x", "'+a", "'-2+3", "'\tx", "-2.5", "a;=1", "")
    assert numbers[1] == "-1"
    assert '"a;=1"' in (tmp_path / "out.csv").read_text("utf-8")


def test_a_failed_export_leaves_the_old_file_alone(take, tmp_path):
    base = take(f"t,note,dx / 1,{'x' * 40_000},a / 2,,b")
    (tmp_path / "out.xlsx").write_text("old")

    with pytest.raises(LimitError, match="32,767 characters"):
        write_table(tmp_path / "out.xlsx", base.table, base.definition)

    assert (tmp_path / "out.xlsx").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases.csv", "out.xlsx"]


@pytest.mark.parametrize(
    ("name", "message"), [("out.xls", r"Did you mean '\.xlsx'"), ("no/out.csv", "no folder")]
)
def test_a_target_that_cannot_be_written_gets_a_message(take, tmp_path, name, message):
    base = take("t,dx / 1,a / 2,b")

    with pytest.raises(InputError, match=message):
        write_table(tmp_path / name, base.table, base.definition)
