"""Files that could be read in two ways: each is read rightly, or refused by line."""

import json

import pandas as pd
import pytest
import xlsxwriter
from formats.case_files import imported

from maintainer.config import Definition
from maintainer.errors import InputError
from maintainer.formats import write_table

GRAVITY = 'sg,dx / 1.015,a / 1.020,b / "1,01",a / 1.005,b'
WARD = "dx,t,crp / flu,39,80 / flu,38,60 / ok,36,5 / ok,37,4"


@pytest.fixture(params=["xlsx", "json"])
def typed(request, tmp_path):
    """Import rows from a format in which each cell is a number or text."""

    def typed(names, *rows, **options):
        path = tmp_path / f"a.{request.param}"
        if request.param == "json":
            path.write_text(json.dumps([dict(zip(names, row, strict=True)) for row in rows]))
        else:
            with xlsxwriter.Workbook(path) as book:
                sheet = book.add_worksheet()
                for place, row in enumerate([names, *rows]):
                    sheet.write_row(place, 0, row)
        return imported(path, **options)

    return typed


@pytest.mark.parametrize("reading", [{}, {"decimal": "."}])
def test_one_cell_does_not_turn_its_column_into_thousands(take, reading):
    with pytest.raises(InputError, match=r"line 2.*'1\.015' is ambiguous.*line 4 has '1,01'"):
        take(GRAVITY, reading=reading)


def test_a_stored_number_keeps_its_value_beside_text(typed):
    rows = [(1.015, "a"), (1.125, "b"), ("1,005", "a")]

    assert typed(("x", "dx"), *rows, reading={"decimal": ","}).values("x") == [1.015, 1.125, 1.005]
    assert typed(("x", "dx"), *rows, ("1,02", "b")).values("x") == [1.015, 1.125, 1.005, 1.02]
    with pytest.raises(InputError, match="'1,005' is ambiguous"):
        typed(("x", "dx"), *rows)


def test_text_beside_stored_numbers_still_shows_the_files_decimal_mark(typed):
    with pytest.raises(InputError, match=r"'12\.500' is ambiguous"):
        typed(("wbc", "t", "dx"), ("12.500", "39,1", "a"), ("900", 37, "b"))


@pytest.mark.parametrize("row", ["3,m,#REF!", "3,#DIV/0!,a", "3,m,#VALUE!", "3,m,#WERT!"])
def test_a_spreadsheets_error_is_no_class_or_category(take, row):
    with pytest.raises(InputError, match=r"line 4, column .* is a spreadsheet's error"):
        take(f"t,sex,dx / 1,m,a / 2,f,b / {row} / 4,f,a")


@pytest.mark.parametrize(
    "text",
    [
        f"{WARD} / Total,150,149 / Source: ward 3,,",
        f"{WARD} / Total (n=4),150,149 / * footnote,,",
        WARD.replace("ok,36", "flu Total,77,140 / ok,36") + " / ok Total,73,9 / Total,150,149",
        "id,t,dx / A,39,flu / B,38,flu / C,36,ok / D,37,ok / Mean,37.5, / SD,1.29,",
        "t,crp,dx / 39,80,flu / 38,60,flu / 36,5,ok / 37,4,ok / 150,149,Total",
    ],
)
def test_summaries_and_footnotes_are_left_out_and_named(take, text):
    result = take(text)

    assert result.cases.class_sizes().tolist() == [2, 2]
    assert len(result.cases) == 4
    assert result.said.count("(taken for a") == text.count(" / ") - 4


@pytest.mark.parametrize("tail", ["Total,228,15", "Mean,37.5,37.25", "Mean,1,2 / SD,3,4"])
def test_a_row_that_could_be_a_summary_or_a_case_is_asked_about(take, tail):
    with pytest.raises(InputError, match="line 6: this could be a summary or a case"):
        take(f"{WARD} / {tail}")
    kept = take(f"{WARD} / {tail}", reading={"header": True})
    assert "Kept: line 6" in kept.said
    assert len(kept.cases) == 5 + tail.count(" / ")


@pytest.mark.parametrize(
    "text",
    [
        "dx,t / good,36 / poor,39 / good,36.5 / average,37.9",
        "dx,a,b / x,1,1 / y,2,5 / x,1,2 / mean,3,1",
        "dx,a / hip,1 / hip total,2 / hip,1 / hip total,4",
        "story,dx / has a high fever,flu / well,ok / well,ok / well,ok / came in with a cough,",
        "dx,a / partial,1 / total,2 / partial,1 / total,4",
    ],
)
def test_a_case_that_is_named_like_a_summary_stays(take, text):
    assert len(take(text).cases) == text.count(" / ")


def test_a_subtotal_that_does_not_add_up_is_asked_about(take):
    with pytest.raises(InputError, match="line 4: this could be a summary or a case"):
        take(WARD.replace("ok,36", "flu Total,2,2 / ok,36"))


def test_a_bare_footnote_is_refused_with_its_remedy(take):
    with pytest.raises(InputError, match=r"line 6: .* If it is a note and no case, delete it"):
        take(f"{WARD} / * fasting")


def test_a_first_case_is_not_taken_for_units(take):
    rest = "39,80,flu / 36,5,ok / 37,4,ok"

    assert len(take(f"t,crp,dx / NA,NA, / {rest}").cases) == 4
    with pytest.raises(InputError, match="line 2, column 't': '>41' is not a number"):
        take(f"t,crp,dx / >41,<5, / {rest}")


@pytest.mark.parametrize("reading", [{}, {"header": False}])
@pytest.mark.parametrize(
    "text",
    ["y,,,flu / y,n,m,flu / n,y,f,ok / y,n,f,flu", "flu,,, / ok,1,2,3 / flu,4,5,6 / ok,2,2,1"],
)
def test_a_sparse_first_case_is_not_taken_for_a_title(take, text, reading):
    assert len(take(text, reading=reading).cases) == 4


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        ([*range(11)] * 5 + ["n.d."] * 5, "n.d."),
        ([*range(11)] * 5 + ["#DIV/0!"] * 5, "#DIV/0!"),
        ([*range(10, 34)] + ["not done"] * 36, "not done"),
        ([*range(10, 34)] + ["<5"] * 36, "<5"),
        ([f"{89 + i % 11}%" for i in range(60)], "89%"),
        ([f"{50 + i % 20} kg" for i in range(59)] + ["130 lb"], "50 kg"),
    ],
)
def test_numbers_do_not_turn_into_categories(take, cells, fault):
    with pytest.raises(InputError, match=f"'{fault}' is not a number"):
        take(" / ".join(["x,dx", *(f"{cell},a" for cell in cells)]))


def test_grades_that_are_taken_for_categories_are_pointed_out(take):
    result = take(" / ".join(["x,dx", *(f"{cell},a" for cell in [1, 2, 3, "more"] * 9)]))

    assert "Categories: x (numbers with words or units" in result.said


@pytest.mark.parametrize(
    "rows", ['38,",flu / 36,",ok', '38,m," / 36,f,"', '",m,flu / 35,f,ok / ",f,ok']
)
def test_ditto_marks_do_not_swallow_a_case(take, rows):
    with pytest.raises(InputError, match="line 3, has a ditto mark"):
        take(f"t,sex,dx / 39,m,flu / {rows} / 37,f,ok")


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_decimal_commas_between_spaces_are_no_separators(take, name):
    result = take("temp crp dx / 39,1 80,5 flu / 36,6 5,5 ok / 37,2 4,5 ok", name)

    assert result.values("temp") == [39.1, 36.6, 37.2]


def test_a_first_row_that_counts_from_zero_is_not_lost_in_silence(take):
    assert len(take("0,1,2,5,a / 1,0,2,0,b / 2,2,0,1,a").cases) == 3
    assert "give --no-header" in take("0,1,2 / 1,0,2 / 2,2,0").said


def test_a_title_as_wide_as_the_table_does_not_make_the_header_a_case(take):
    with pytest.raises(InputError, match="line 2 could be a case, or the header"):
        take("Study 7, ward 3, final / fever,cough,dx / y,y,flu / n,n,ok")


@pytest.mark.parametrize(
    "again", ["FEVER,Cough,DX", "\ufefffever,cough,dx", '\ufeff"fever",cough,dx']
)
def test_a_repeated_header_is_known_in_any_spelling(take, again):
    assert len(take(f"fever,cough,dx / y,y,flu / {again} / n,n,ok").cases) == 2


def test_a_case_that_spells_out_its_columns_is_no_header(take):
    text = "Fever,Flu / none,none / fever,flu / fever,none"

    assert len(take(text, reading={"header": True}).cases) == 3


def test_a_merged_header_of_two_rows_gives_the_lower_names(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for cells, name in (("A1:A2", "id"), ("B1:C1", "Tests"), ("D1:D2", "dx")):
            sheet.merge_range(cells, name)
        sheet.write_row(1, 1, ["temp", "crp"])
        for row in range(3):
            sheet.write_row(row + 2, 0, [f"P{row}", 36 + row, 5 * row, "ab"[row % 2]])

    assert list(imported(tmp_path / "a.xlsx").cells) == ["id", "temp", "crp", "dx"]


FRAME = pd.DataFrame({"t": [39, 36, 37], "crp": [80, 5, 4], "ill": ["y", "n", "n"]})


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=way) for way in ("columns", "split", "index", "table")),
        FRAME.set_axis(["P1", "P2", "P3"]).to_json(),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"version": 1, "cases": FRAME.set_axis([*"abc"]).to_dict("index")}),
    ],
)
def test_json_gives_its_cases_however_a_program_laid_them_out(take, text):
    result = take(text, "a.json")

    assert (result.values("t"), result.definition.label) == ([39, 36, 37], "ill")
    assert set(result.definition.columns) - {"index"} == {"t", "crp"}


def test_json_that_could_be_one_case_or_several_is_asked_about(take):
    with pytest.raises(InputError, match="could be one case, or hold its cases under 'p'"):
        take('{"v": 1, "p": {"a": {"t": 1, "dx": "x"}, "b": {"t": 2, "dx": "y"}}}', "a.json")


def test_a_field_that_the_first_case_omits_is_not_the_label(take):
    text = '[{"t": 1, "ill": "y"}, {"t": 2, "crp": 5, "ill": "n"}, {"t": 3, "crp": 6, "ill": "n"}]'

    assert take(text, "a.json").definition.label == "ill"


def test_a_number_that_means_missing_is_missing_in_arff(take, tmp_path):
    base = take("t,dx / 999,a / 37,b", existing=Definition(label="dx", missing={"t": ("999",)}))

    write_table(tmp_path / "a.arff", base.table, base.definition)

    assert (tmp_path / "a.arff").read_text().endswith("?,a\n37,b\n")


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("@relation r / @attribute d date MM/dd/yyyy / @attribute dx {a} / @data", {}),
        ("d,dx / 01/14/2024,a / 01/15/2024,a", {}),
        ("d,dx / 01/02/2024,a", {"dates": "month-first"}),
    ],
)
def test_a_column_of_dates_has_one_order(take, text, reading):
    with pytest.raises(InputError, match="'13/02/2024' has day and month in another order"):
        take(f"{text} / 01/03/2024,a / 13/02/2024,a", reading=reading)


def test_lines_in_two_encodings_are_refused(take):
    with pytest.raises(InputError, match=r"line 3, column 'dx': .* in one encoding"):
        take("t,dx\n1,Ödem\n".encode("cp1252") + "2,Ödem\n".encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["°C", "“t”", "%", "Ödem"])
def test_an_encoding_is_known_whatever_comes_first_and_however_late_it_shows(take, encoding, name):
    result = take((f"{name},dx\n" + "1,a\n2,b\n" * 500 + "3,é\n").encode(encoding))

    assert (next(iter(result.cells)), result.cells["dx"][-1]) == (name, "é")


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_frames_repeating_index_is_neither_feature_nor_label(tmp_path, suffix):
    getattr(pd.concat([FRAME, FRAME]), f"to_{suffix}")(tmp_path / f"a.{suffix}")

    result = imported(tmp_path / f"a.{suffix}")

    assert result.definition.label == "ill"
    assert [feature.name for feature in result.cases.features] == ["crp", "t"]


def test_row_names_without_a_heading_are_refused_with_their_remedy(take):
    with pytest.raises(InputError, match=r"row\.names = FALSE"):
        take('"t" "crp" "dx" / "1" 39 80 "flu" / "2" 36 5 "ok" / "3" 37 4 "ok"', "a.txt")


@pytest.mark.parametrize(
    ("cells", "reading"),
    [(("01/02/2024", "03/04/2024"), {"dates": "day-first"}), (("1,234", "2"), {"decimal": ","})],
)
def test_an_export_needs_none_of_the_options_that_its_import_did(take, tmp_path, cells, reading):
    base = take("x;dx / {};a / {};b".format(*cells), reading=reading)

    write_table(tmp_path / "a.csv", base.table, base.definition)

    assert imported(tmp_path / "a.csv").values("x") == base.values("x")


def test_an_unlabelled_outlier_flattens_no_range(take):
    rows = " / ".join(f"{36 + i % 5},{'ab'[i % 2]}" for i in range(40))

    assert "outlier" in take(f"t,dx / {rows} / 391,a").said
    assert "outlier" not in take(f"t,dx / {rows} / 391,").said


def test_a_currency_sign_under_the_header_is_a_unit(take):
    result = take("id,cost,dx / ,€, / 1,80,ok / 2,1250,flu / 3,95,ok")

    assert result.cases.values.tolist() == [[80], [1250], [95]]
