import pytest

from maintainer.config import Condition, Guards
from maintainer.errors import SettingsError
from maintainer.formats import check_definition, evaluate_conditions, parse_condition

TEXT = (
    "id;age;days in care;sex;seen;year;dx / P1;17,5;3;F;2024-01-31;2020;flu"
    " / P2;18;4;m;2024-03-01;2020;ok / P3;;5;;;2020;"
)


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ("age below 18", [1, -1, 0]),
        ("age<18", [1, -1, 0]),
        ("AGE is at least 18", [-1, 1, 0]),
        ("age <= 17,5", [1, -1, 0]),
        ("age = 18.0", [-1, 1, 0]),
        ("age outside 17.6 to 30", [1, -1, 0]),
        ("days in care > 3", [-1, 1, 1]),
        ("days in care is 4", [-1, 1, -1]),
        ("sex == 'f'", [1, -1, 0]),
        ("dx one of FLU, 'cold, severe'", [1, -1, 0]),
        ("seen above 2024-02-01", [-1, 1, 0]),
        ("seen = 31 Jan 2024", [1, -1, 0]),
        ("year at most 2020", [1, 1, 1]),
        ("id in P1, P3", [1, -1, 1]),
    ],
)
def test_a_condition_holds_fails_or_meets_a_missing_value(take, text, outcomes):
    base = take(TEXT)

    found = evaluate_conditions(base.table, base.definition, [parse_condition(text)])

    assert found[:, 0].tolist() == outcomes


@pytest.mark.parametrize("text", ["age", "age != 3", "age <> 3", "age => 3", "age outside 3"])
def test_a_condition_that_cannot_be_read_is_refused(text):
    with pytest.raises(SettingsError):
        parse_condition(text)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"protect": [Condition(column="agee", below=1)]}, "protect.1: .*Did you mean 'age'"),
        ({"protect": [Condition(column="dx", equals="fly")]}, "protect.1: .*Did you mean 'flu'"),
        ({"protect": [Condition(column="sex", above=1)]}, "protect.1: .*'sex' cannot be read"),
        ({"protect": [Condition(column="age", above="old")]}, "protect.1: .*give a number"),
        ({"protect": [Condition(column="seen", above=2024)]}, "protect.1: .*give a date"),
        ({"missing": {"sexx": ("x",)}}, "missing: .*Did you mean 'sex'"),
        ({"columns": {"age": "number"}}, "'sex' has no type"),
        ({"subject": "dx"}, "subject: 'dx' is the label"),
        ({"guards": Guards(classes={"flue": {}})}, "guards.classes: .*Did you mean 'flu'"),
    ],
)
def test_a_setting_that_does_not_fit_the_cases_is_named(take, change, message):
    base = take(TEXT)

    with pytest.raises(SettingsError, match=message):
        check_definition(base.definition.model_copy(update=change), base.table)
