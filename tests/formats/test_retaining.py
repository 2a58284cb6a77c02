import json

import numpy as np
import pyarrow as pa
import pytest
from formats.case_files import imported, lines

from maintainer.config import Definition
from maintainer.errors import InputError
from maintainer.formats import CaseTable, admit, read_file, to_cases, write_table

BASE = "id,Dose mg,seen,site,dx / A,1.234,01/31/2024,n,a / B,2.5,02/01/2024,n,b"


@pytest.fixture
def base(take):
    return take(BASE, existing=Definition(label="dx", columns={"seen": "date"}))


@pytest.fixture
def retain(base, tmp_path):
    def retain(text, name="more.csv"):
        (tmp_path / name).write_text(lines(text))
        file, columns = read_file(tmp_path / name), base.table.cells.column_names
        return admit(file, base.definition, columns=columns, taken=base.table.ids)

    return retain


def joined(*tables):
    """Join batches as a store would, with their notations kept as JSON."""
    return CaseTable(
        pa.concat_arrays([table.ids for table in tables]),
        pa.concat_tables([table.cells for table in tables]),
        json.loads(json.dumps([table.notations[0] for table in tables])),
        np.repeat(np.arange(len(tables)), [len(table) for table in tables]),
    )


def test_columns_are_matched_by_name_in_any_order_and_case(retain):
    table = retain("DX,SEEN,dose_MG,ID / a,2024-03-01,7,C")

    assert table.cells.to_pylist() == [
        {"id": "C", "Dose mg": "7", "seen": "2024-03-01", "site": "", "dx": "a"}
    ]


def test_a_further_column_is_left_out_and_named(retain):
    table = retain("id,dose mg,seen,site,dx,remark / C,7,2024-03-01,n,a,checked")

    assert table.notes == ("Left out: remark (the base has no such column).",)


def test_a_misspelt_column_is_refused_with_the_nearest(retain):
    with pytest.raises(InputError, match=r"Unknown column 'sight'\. Did you mean 'site'"):
        retain("id,dose mg,seen,sight,dx / C,7,2024-03-01,n,a")


def test_a_missing_feature_is_refused(retain):
    with pytest.raises(InputError, match="Column 'seen' is missing"):
        retain("id,dose mg,dx / C,7,a")


def test_an_id_that_the_base_has_is_refused_with_the_other_faults(retain):
    with pytest.raises(InputError, match=r"(?s)line 2.*already has a case 'B'.*line 3.*'x'"):
        retain("id,dose mg,seen,dx / B,7,2024-03-01,a / C,x,2024-03-01,a")


def test_the_keys_of_a_json_file_fill_the_id_column(retain):
    table = retain('{"C": {"dose mg": 1.234, "seen": null, "dx": "a"}}', "more.json")

    assert table.ids.to_pylist() == ["C"]


GERMAN = "id;dose mg;seen;dx / C;1.234;02/01/2024;a / D;2,5;31/01/2024;b"


def test_each_batch_is_typed_in_its_own_notation(base, retain):
    cases, _ = to_cases(joined(base.table, retain(GERMAN)), base.definition)

    assert cases.values[:, 0].tolist() == [1.234, 2.5, 1234, 2.5]
    assert (cases.values[:, 1] - cases.values[0, 1]).tolist() == [0, 1, -29, 0]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "arff", "xlsx", "parquet", "json", "jsonl"])
@pytest.mark.parametrize("rows", [[0, 1, 2, 3], [2, 3], [0, 2]])
def test_an_export_of_several_notations_is_not_misread(base, retain, tmp_path, suffix, rows):
    table = joined(base.table, retain(GERMAN)).take(np.array(rows))

    write_table(tmp_path / f"out.{suffix}", table, base.definition)

    again = imported(tmp_path / f"out.{suffix}", existing=base.definition)
    assert again.cases.values.tolist() == to_cases(table, base.definition)[0].values.tolist()


@pytest.mark.parametrize("suffix", ["csv", "arff", "parquet"])
def test_ignored_dates_of_several_notations_are_not_misread(base, retain, take, tmp_path, suffix):
    table = joined(base.table, retain(GERMAN))

    write_table(tmp_path / f"out.{suffix}", table, take(BASE).definition)

    again = imported(tmp_path / f"out.{suffix}", existing=base.definition)
    assert np.diff(again.values("seen")).tolist() == [1, -30, 29]


def test_a_column_that_is_retyped_later_names_the_cases_that_do_not_fit(base):
    retyped = base.definition.model_copy(update={"columns": {"site": "number"}})

    with pytest.raises(InputError, match="case A: 'n' is not a number"):
        to_cases(base.table, retyped)
