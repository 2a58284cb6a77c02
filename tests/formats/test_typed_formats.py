"""Workbooks, Parquet and JSON: formats that have types of their own."""

import datetime
import decimal
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from formats.case_files import imported

from maintainer.config import Definition
from maintainer.errors import InputError

ROWS = [["id", "t", "dx"], ["007", 1.234, "flu"], [8, 37, "NA"]]
RECORDS = [{"id": "007", "t": 1.234, "dx": "flu"}, {"dx": "NA", "id": 8, "t": 37}]
CELLS = {"id": ["007", "8"], "t": ["1.234", "37"], "dx": ["flu", "NA"]}
KEYED = {str(r["id"]): {"t": r["t"], "dx": r["dx"]} for r in RECORDS}


@pytest.fixture
def workbook(tmp_path):
    def workbook(sheets, finish=lambda book, sheet: None, top=0):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "d/m/yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for place, row in enumerate(rows, top):
                    sheet.write_row(place, top, row)
            finish(book, sheet)
        return tmp_path / "a.xlsx"

    return workbook


def test_a_table_is_found_under_a_title_and_beside_notes(workbook):
    result = imported(workbook({"Notes": [["read me"]], "Cases": [["Ward 3"], [], *ROWS]}, top=2))

    assert result.cells == CELLS
    assert "Sheet: Cases." in result.said


def test_one_of_several_tables_must_be_named(workbook):
    path = workbook({"2023": ROWS[:2], "2024": ROWS})

    with pytest.raises(InputError, match="several sheets with tables: '2023', '2024'"):
        imported(path)
    assert imported(path, reading={"sheet": "2024"}).cells == CELLS


def test_a_stored_number_is_not_subject_to_the_decimal_mark(workbook):
    assert imported(workbook({"a": ROWS}), reading={"decimal": ","}).values("t") == [1.234, 37]


def test_cells_are_read_as_a_spreadsheet_shows_them(workbook):
    rows = [["t", "seen", "dx"], [0.1 + 0.2, datetime.date(2024, 2, 1), True], [2, None, False]]

    assert imported(workbook({"a": rows})).cells == {
        "t": ["0.3", "2"],
        "seen": ["2024-02-01", ""],
        "dx": ["TRUE", "FALSE"],
    }


def test_a_merged_cell_serves_each_of_its_rows(workbook):
    rows = [["t", "dx"], [1], [2], [3, "ok"]]

    path = workbook({"a": rows}, lambda book, sheet: sheet.merge_range("B2:B3", "flu"))

    assert imported(path).cells["dx"] == ["flu", "flu", "ok"]


@pytest.mark.parametrize(
    ("result", "message"),
    [("#DIV/0!", "row 4, column 't': '#DIV/0!'"), ("", "cell B4, has a formula that was never")],
)
def test_a_formula_without_a_result_is_not_taken_for_missing(workbook, result, message):
    rows = [*ROWS, ["9", None, "flu"]]

    path = workbook({"a": rows}, lambda _, sheet: sheet.write_formula("B4", "=1/0", None, result))

    with pytest.raises(InputError, match=message):
        imported(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps({"version": 1, "cases": RECORDS})),
        ("a.json", json.dumps(KEYED)),
        ("a.json", json.dumps({"cases": KEYED})),
        ("a.json", json.dumps({str(record["id"]): record for record in RECORDS})),
        ("a.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
    ],
    ids=["list", "wrapped", "keyed", "keyed and wrapped", "keyed with ids", "lines"],
)
def test_json_is_read_in_each_usual_shape(take, name, text):
    result = take(text, name)

    assert (result.cells, result.definition.id) == (CELLS, "id")


def test_json_keeps_its_digits_and_flattens_objects(take):
    text = '[{"labs": {"crp": 1.50}, "ok": true, "dx": "a"}, {"labs": {"crp": 1e2}, "dx": null}]'

    assert take(text, "a.json").cells == {
        "labs.crp": ["1.50", "1e2"],
        "ok": ["true", ""],
        "dx": ["a", ""],
    }


def test_a_repeated_json_key_does_not_drop_a_case(take):
    with pytest.raises(InputError, match="the key 'P1' twice"):
        take('{"P1": {"t": 1, "dx": "a"}, "P1": {"t": 2, "dx": "b"}}', "a.json")


def test_parquet_types_are_read_as_text(tmp_path):
    columns = {
        "t": pa.array([0.1, float("nan")], pa.float32()),
        "dose": [decimal.Decimal("1.50"), None],
        "seen": pa.array([datetime.date(1970, 1, 2), datetime.date(1970, 1, 3)]).cast(
            "timestamp[ns]"
        ),
        "labs": [{"crp": 5}, {"crp": 6}],
        "dx": pa.array(["a", None]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")

    result = imported(
        tmp_path / "a.parquet", existing=Definition(label="", columns={"seen": "date"})
    )

    assert result.cells["dose"] == ["1.50", ""]
    assert [result.values(n) for n in ("t", "seen", "labs.crp")] == [[0.1, None], [1, 2], [5, 6]]
    assert result.cases.labels.tolist() == [0, -1]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_frames_index_is_neither_feature_nor_label(tmp_path, suffix):
    frame = pd.DataFrame({"t": [1, 2, 1, 3], "ill": list("ynyn")}, index=[5, 2, 9, 4])
    getattr(frame, f"to_{suffix}")(tmp_path / f"a.{suffix}")

    result = imported(tmp_path / f"a.{suffix}")

    assert (result.definition.label, result.definition.columns) == ("ill", {"t": "number"})
    assert result.table.ids.to_pylist() == ["5", "2", "9", "4"]


def test_json_fields_are_one_column_in_any_case_unless_a_case_has_both(take):
    text = '[{"Age": 1, "x": 2, "X": 3, "dx": "a"}, {"age": 4, "x": 5, "X": 6, "dx": "b"}]'

    assert list(take(text, "a.json").cells.values())[:3] == [["1", "4"], ["2", "5"], ["3", "6"]]
