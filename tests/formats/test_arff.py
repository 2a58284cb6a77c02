import arff
import pytest

from maintainer.errors import InputError
from maintainer.formats import write_table

HEAD = "@relation r / @attribute t numeric / @attribute rash {yes,no} / @attribute dx {ckd,ok}"


def test_headers_are_read_as_weka_and_keel_write_them(take):
    result = take(
        "\ufeff% a comment / @RELATION 'r s' / @attribute\tgrade{1, 2} % trailing"
        " / @attribute n integer [0, 9] / @attribute 'x y' REAL[0,1] / @inputs n / @outputs grade"
        " / @DATA / 1, 1.7, <null> % why / 2\t3\t0.50",
        "keel.dat",
    )

    assert result.definition.label == "grade"
    assert result.cells == {"grade": ["1", "2"], "n": ["1.7", "3"], "x y": ["<null>", "0.50"]}
    assert result.values("x y") == [None, 0.5]


def test_a_sparse_row_means_zero_or_the_first_value_and_keeps_its_weight(take, tmp_path):
    result = take(f"{HEAD} / @data / {{0 5,2 ok}},{{0.5}} / {{1 no}} / 3,?,ok, {{2}}", "a.arff")
    write_table(tmp_path / "out.arff", result.table, result.definition)

    assert result.values("t") == [5, 0, 3]
    assert result.definition.columns["instance_weight"] == "ignore"
    written = (tmp_path / "out.arff").read_text()
    assert written.endswith("@data\n5,yes,ok,{0.5}\n0,no,ckd,{1}\n3,?,ok,{2}\n")


@pytest.mark.parametrize(
    ("pattern", "cells"),
    [
        ("", ["1970-01-03T12:00:00", "1970-02-01T00:00:00"]),
        ('"dd/MM/yyyy HH:mm"', ["'03/01/1970 12:00'", "'01/02/1970 00:00'"]),
        ("yyyyMMddHH", ["1970010312", "1970020100"]),
    ],
)
def test_dates_follow_the_declared_pattern(take, tmp_path, pattern, cells):
    rows = " / ".join(f"{cell},a" for cell in cells)
    head = f"@relation r / @attribute d date {pattern} / @attribute dx {{a}}"
    result = take(f"{head} / @data / {rows}", "a.arff")
    write_table(tmp_path / "out.arff", result.table, result.definition)

    assert result.values("d") == [2.5, 31]
    assert take((tmp_path / "out.arff").read_bytes(), "b.arff").cells == result.cells


def test_values_may_hold_spaces_escapes_and_percent_signs(take):
    head = "@relation r / @attribute s string / @attribute dx {very ill, ok}"

    result = take(rf"{head} / @data / 'a\n\j 5 %',very ill / 50%,ok / Crohn's,'ok'", "a.arff")

    assert result.cells == {"s": ["a\nj 5 %", "50%", "Crohn's"], "dx": ["very ill", "ok", "ok"]}


def test_a_sparse_row_tells_a_quoted_question_mark_from_a_missing_value(take):
    head = "@relation r / @attribute s string / @attribute dx {a,b}"

    result = take(
        rf"{head} / @data / {{0 'x, \'y'}} / {{0 '?', 1 b}} / {{0 ?}} / {{0 z}}", "a.arff"
    )

    assert result.cells == {"s": ["x, 'y", "?", "", "z"], "dx": ["a", "b", "a", "a"]}


def test_a_relational_attribute_is_refused_by_name(take):
    with pytest.raises(InputError, match="line 2: the attribute 'bag' is relational"):
        take("@relation r / @attribute bag relational / @end bag / @data", "a.arff")


def test_categories_declared_apart_stay_apart(take):
    result = take("@relation r / @attribute g {AA,Aa} / @attribute dx {a} / @data / AA,a / Aa,a")

    assert result.values("g") == [0, 1]


def test_spellings_of_one_category_stay_one_through_an_export(take, tmp_path):
    result = take("t,dx / 1,flu / 2,Flu / 3,ok")
    write_table(tmp_path / "out.arff", result.table, result.definition)

    again = take((tmp_path / "out.arff").read_bytes(), "b.arff")

    assert (again.cells, again.meaning) == (result.cells, result.meaning)


def test_another_reader_gets_numbers_and_missing_values_from_an_export(take, tmp_path):
    result = take("t;note;dx / 1,50;{a};flu, severe / NA;it's 5%;_undefined_ / 1.200,5;b;ok")

    write_table(tmp_path / "out.arff", result.table, result.definition, {"t": (1.5, 1200.5)})

    assert arff.loads((tmp_path / "out.arff").read_text())["data"] == [
        [1.5, "{a}", "flu, severe"],
        [None, "it's 5%", None],
        [1200.5, "b", "ok"],
    ]
