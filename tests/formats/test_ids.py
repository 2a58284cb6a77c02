import random

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from maintainer.config import Definition
from maintainer.formats import CaseTable, admit, read_records, to_cases

DEFINITION = Definition(label="dx", columns={"a": "number", "B": "category", "note": "ignore"})


def admitted(rows, names=("a", "B", "note", "dx"), **options):
    records = [dict(zip(("a", "B", "note", "dx"), row, strict=True)) for row in rows]
    file = read_records([{name: record[name] for name in names} for record in records])
    return admit(file, DEFINITION, **options)


def test_assigned_ids_follow_the_features_and_continue_after_the_last():
    rows = [("10", "x", "", "p"), ("9", "y", "", "p"), ("9", "x", "", "p"), ("9", "x", "", "p")]

    assert admitted(rows, last_id=7).ids.to_pylist() == ["11", "10", "8", "9"]


def test_ids_follow_late_features_among_many_wide_ones():
    shuffled = random.Random(0).sample(range(100), 100)
    wide = [{**{f"f{i:02}": row // 2 for i in range(30)}, "z": row, "dx": "p"} for row in shuffled]
    definition = Definition(label="dx", columns=dict.fromkeys(list(wide[0])[:-1], "number"))

    assert admit(read_records(wide), definition).ids.to_pylist() == [str(n + 1) for n in shuffled]


ROW = st.tuples(*map(st.sampled_from, (["1", "2", ""], "xy", "mn", "pqr")))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(rows=st.lists(ROW, min_size=1, max_size=12), random=st.randoms())
def test_neither_order_nor_the_labels_names_change_the_cases(rows, random):
    renamed = dict(zip("pqr", random.sample("pqr", 3), strict=True))
    other = [(*row[:3], renamed[row[3]]) for row in random.sample(rows, len(rows))]

    def meaning(table):
        cases, order = to_cases(table, DEFINITION)
        notes = table.cells["note"].take(order).to_pylist()
        return cases.values.tobytes(), cases.labels.tolist(), notes

    assert meaning(admitted(other, ("dx", "note", "B", "a"))) == meaning(admitted(rows))


def test_cases_stand_in_order_of_length_and_then_text():
    cells = pa.table({"a": ["1", "2", "3"], "B": ["x"] * 3, "note": [""] * 3, "dx": ["p"] * 3})
    numbers = np.array([7, 8, 9])

    cases, order = to_cases(CaseTable(pa.array(["P10", "P9", "P2"]), cells), DEFINITION, numbers)

    assert order.tolist() == [2, 1, 0]
    assert cases.numbers.tolist() == [9, 8, 7]
    assert cases.values[:, 0].tolist() == [3, 2, 1]


def test_ids_that_a_program_saved_as_floats_are_the_same_ids(take):
    assert take("id,t,dx / 1.0,5,a / 10.0,6,b").table.ids.to_pylist() == ["1", "10"]
    assert take("id,t,dx / 1.0,5,a / 1.1,6,b").table.ids.to_pylist() == ["1.0", "1.1"]
