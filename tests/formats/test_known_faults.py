"""Faults in reading and writing that comparable tools are known for."""

import numpy as np
import pytest
from formats.case_files import imported

from maintainer.config import Condition, Definition
from maintainer.errors import InputError, SettingsError
from maintainer.formats import write_table


def exported(base, target, rows=None):
    table = base.table if rows is None else base.table.take(np.array(rows))
    write_table(target, table, base.definition)
    return target.read_text()


def test_cases_keep_their_identity(take, tmp_path):
    base = take("id,t,dx / P9,37.0,cold / P2,37.0,cold / P5,40.0,flu")

    assert base.table.ids.take(base.order).to_pylist() == ["P2", "P5", "P9"]
    assert (
        exported(base, tmp_path / "a.csv", base.order[1:]) == "id,t,dx\nP5,40.0,flu\nP9,37.0,cold\n"
    )


def test_missing_values_are_neither_refused_nor_filled_in(take, tmp_path):
    text = "id,temp,crp,dx\n1,39,?,flu\n2,39.1,80,flu\n3,36.6,,ok\n4,?,?,ok\n"
    base = take(text.encode())

    assert base.values("crp") == [None, 80, None, None]
    assert exported(base, tmp_path / "a.csv") == text


def test_a_base_with_only_constant_columns_still_loads(take):
    base = take("t,pulse,dx / " + "37.0,80,ok / " * 5 + "37.0,80,sick")

    assert base.cases.values.tolist() == [[80, 37]] * 6


def test_an_empty_class_stays_in_the_exported_header(take, tmp_path):
    rows = " / ".join(f"{i}.5,{dx}" for i, dx in enumerate("b" * 10 + "a" * 10 + "c"))
    base = take(f"@relation r / @attribute t real / @attribute dx {{b,a,d,c}} / @data / {rows}")

    assert base.cases.class_sizes().tolist() == [10, 10, 1]
    assert "@attribute dx {b,a,d,c}" in exported(base, tmp_path / "a.arff", [0, 10])


def test_an_identifier_is_not_a_feature(take):
    base = take("mrn,t,dx / 1000,36.5,ok / 2000,40,flu / 7000,36.6,ok")

    assert [feature.name for feature in base.cases.features] == ["t"]
    assert "Id: mrn" in base.said


DIRTY = (
    "@relation r / @attribute age numeric / @attribute htn {yes,no} / @attribute dx {ckd,ok}"
    " / @data / 48,yes,ckd, / 48,\tno,ok"
)


def test_a_trailing_comma_or_a_tab_does_not_stop_an_arff_row(take):
    assert take(DIRTY).cells == {"age": ["48", "48"], "htn": ["yes", "no"], "dx": ["ckd", "ok"]}


def test_all_bad_arff_lines_are_listed_at_once(take):
    with pytest.raises(InputError) as refusal:
        take(f"{DIRTY} / 48,,no,ok / old,no,ok / 50,%z,ok / 51,maybe,ok / {{9 1}} / 5,'no,ok")

    faults = [line.split(":")[0].strip() for line in str(refusal.value).splitlines()[1:]]
    assert faults == ["line 8", "line 9, column 'age'", "line 10", "line 11", "line 12", "line 13"]


def test_quoted_arff_names_and_classes_survive_a_round_trip(take, tmp_path):
    header = r"@attribute 'dx name' {'Crohn\'s','flu, severe'}"
    base = take(
        rf"@relation r / @attribute t real / {header} / @data / 1,'Crohn\'s' / 2,'flu, severe'"
    )

    assert header in exported(base, tmp_path / "a.arff")
    assert imported(tmp_path / "a.arff").cases.classes == ("Crohn's", "flu, severe")


def test_text_is_not_retyped(take, tmp_path):
    text = "id,allergy,dose,dx\n007,None,1.50,a\n7,latex,2,a\n"
    base = take(text.encode())

    assert base.table.ids.to_pylist() == ["007", "7"]
    assert base.cases.features[0].categories == ("latex", "none")
    assert exported(base, tmp_path / "a.csv") == text


def test_a_typo_in_a_master_symptom_names_the_setting(take):
    existing = Definition(label="dx", master_symptoms=(Condition(column="fevr", equals="yes"),))

    with pytest.raises(SettingsError, match=r"master_symptoms\.1: .*'fevr'.* mean 'fever'"):
        take("fever,dx / yes,flu / no,ok", existing=existing)


def test_a_file_cut_in_the_middle_of_a_row_is_refused(take):
    with pytest.raises(InputError, match="line 4: expected 3 cells, found 2"):
        take(b"id,t,dx\n1,37,ok\n2,39,flu\n3,3")
