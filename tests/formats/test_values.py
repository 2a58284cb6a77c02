import datetime

import pytest

from maintainer.config import Definition
from maintainer.errors import InputError


def day(*date):
    return (datetime.date(*date) - datetime.date(1970, 1, 1)).days


def column(*cells, separator="\t"):
    return " / ".join([f"x{separator}dx", *(f"{cell}{separator}a" for cell in cells)])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "2"], [1.234, 2]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "0,123"], [1.234, 0.123]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1,234.5", "1.234,5", "1'234.5", "1,23,456"], [1234.5, 1234.5, 1234.5, 123456]),
        (["\u22123", "+4", ".5", "5.", "1,5e2", " 7 "], [-3, 4, 0.5, 5, 150, 7]),
    ],
)
def test_a_column_settles_its_own_decimal_mark(take, cells, values):
    assert take(column(*cells)).values("x") == values


@pytest.mark.parametrize(
    "text",
    [
        column("1,234", "2"),
        column("1.234", "2", separator=";"),
        column("1,234", "2,5", "3.5"),
        "x;v;dx / 1,025;1.2;a / 2;1.3;b",
        'x,codes,dx / 1.025,"1,2",a / 2,"2,3",b',
    ],
)
def test_a_number_that_reads_two_ways_is_refused(take, text):
    with pytest.raises(InputError, match=r"line 2, column 'x': '1[.,]\d+' is ambiguous"):
        take(text)


@pytest.mark.parametrize(("decimal", "value"), [(",", 1.234), (".", 1234)])
def test_the_decimal_mark_can_be_given(take, decimal, value):
    assert take(column("1,234", "2"), reading={"decimal": decimal}).values("x") == [value, 2]


@pytest.mark.parametrize("word", ["high", "inf", "1e999", "<5", "1,2,3", "0x10", "#DIV/0!"])
def test_a_stray_word_among_numbers_is_refused(take, word):
    with pytest.raises(InputError, match=r"line 3, column 'x': .* is not a number"):
        take(column(1, word, 3, 4))


def test_numbers_with_a_unit_do_not_turn_into_categories(take):
    with pytest.raises(InputError, match="Move any unit"):
        take(column(*(f"{i % 15} mg" for i in range(40))))


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-02-01"],
        ["2024/1/31", "2024.02.01"],
        ["31/01/2024", "01/02/2024"],
        ["1/31/2024", "2/1/2024"],
        ["31 Jan 2024", "February 1, 2024"],
        ["31-Jan-2024", "1st Feb 2024"],
        ["2024-01-31T01:00:00+01:00", "2024-02-01 00:00"],
        ["1/31/2024 12:00 AM", "2/1/2024 0:00"],
    ],
)
def test_dates_are_read_in_any_clear_spelling(take, cells):
    assert take(column(*cells)).values("x") == [day(2024, 1, 31), day(2024, 2, 1)]


def test_dotted_dates_put_the_day_first(take):
    assert take(column("01.02.2024", "03.02.2024")).values("x")[0] == day(2024, 2, 1)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/04/2024"], "ambiguous. Give the order"),
        (["01/31/2024", "31/01/2024", "30/01/2024", "01/02/2024"], "another order"),
        (["31/01/24", "30/01/24"], "no century"),
        (["2024-02-30", "2024-02-01"], "not a date"),
        (["2024-13-01", "2024-02-01"], "not a date"),
        (["45322", "2024-02-01", "2024-02-02"], "format the column as dates"),
    ],
)
def test_a_date_that_reads_two_ways_or_none_is_refused(take, cells, message):
    with pytest.raises(InputError, match=f"line 2, column 'x': .*{message}"):
        take(column(*cells))


@pytest.mark.parametrize(("order", "date"), [("day-first", (2, 1)), ("month-first", (1, 2))])
def test_the_order_of_dates_can_be_given(take, order, date):
    result = take(column("01/02/2024", "03/04/2024"), reading={"dates": order})

    assert result.values("x")[0] == day(2024, *date)


def test_a_definition_adds_spellings_of_missing(take):
    existing = Definition(label="dx", missing={"X": ("0", "not done")})

    result = take(column("0.0", "Not done", 5, 6), existing=existing)

    assert result.values("x") == [None, None, 5, 6]


def test_labels_are_one_class_in_any_spelling_and_show_the_commonest(take):
    result = take("t,dx / 1,FLU / 2,Flu / 3,Flu / 4,12 / 5,12.0 / 6, / 7,?")

    assert result.cases.classes == ("Flu", "12")
    assert result.cases.labels.tolist() == [0, 0, 0, 1, 1, -1, -1]
    assert "'FLU' and 'Flu' are read as one category" in result.said
    assert "Cases with no label: 2" in result.said


@pytest.mark.parametrize("slip", ["flu.", "\uff46\uff4c\uff55"])
def test_labels_that_differ_by_a_closing_mark_or_in_width_are_pointed_out(take, slip):
    result = take(f"t,dx / 1,flu / 2,flu / 3,{slip} / 4,cold")

    assert f"'flu' and '{slip}' are read as two categories" in result.said


def test_an_exact_column_keeps_its_spellings_apart(take):
    result = take(column("AA", "Aa", "aa"), existing=Definition(label="dx", exact=("x",)))

    assert result.cases.features[0].categories == ("AA", "Aa", "aa")


def test_na_is_a_category_unless_the_file_uses_it_for_missing_numbers(take):
    alone = take("t,x,dx / 1,NA,a / 2,EU,b / 3,AS,a")
    beside_numbers = take("t,x,dx / 1,NA,a / 2,EU,b / NA,AS,a")

    assert alone.values("x") == [2, 1, 0]
    assert "NA is read as a category" in alone.said
    assert beside_numbers.values("x") == [None, 1, 0]
    assert "Missing in x: NA" in beside_numbers.said
