import csv

import pytest
from browsing import browser, page  # noqa: F401
from clinic import write_cases

VISITS = """
label = "trend"
id = "id"
subject = "patient"
visit = "week"
columns.week = "number"
columns.sugar = "number"
columns.dose = "number"
columns.new_dose = "number"
columns.after = "number"
columns.notes = "text"
solution = {columns = ["new_dose"], current = ["dose"], tolerance = 1}
outcome = {columns = ["after"], acceptable = [{column = "after", below = 8}]}
policy = "cnn"
"""
DIARY = """id,patient,week,sugar,dose,new_dose,after,notes,trend
a1,Ann,3,12,10,14,7,sleeps badly,high
a2,Ann,1,6,10,10,6,feels well,fine
a3,Ann,2,9,10,20,12,thirsty at night,high
a4,Ann,4,7,14,14,6,,
b1,Bob,1,11,20,22,7,often thirsty,high
b2,Bob,2,5,22,22,5,no complaints,fine
"""


@pytest.fixture
def base(empty, tmp_path):
    """Import `cases` under a definition as the base `b`."""

    def make(cases, definition='label = "dx"'):
        (tmp_path / "b.toml").write_text(definition)
        empty.import_base(
            "b", write_cases(tmp_path / "b.csv", cases), definition=tmp_path / "b.toml"
        )
        return empty

    return make


@pytest.fixture
def diary(base):
    """Two made-up patients' visits, with doses, outcomes and notes."""
    return base(list(csv.DictReader(DIARY.splitlines())), VISITS)
