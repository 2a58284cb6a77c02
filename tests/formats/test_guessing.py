import re
from importlib.resources import as_file, files

import numpy as np
import pytest
from formats.case_files import imported
from hypothesis import given, settings
from hypothesis import strategies as st

from maintainer.config import Condition, Definition, checked, parse_toml
from maintainer.errors import SettingsError
from maintainer.formats import definition_toml

ROWS = range(40)


def table(**columns):
    columns = {"t": [36 + i * 7 % 10 / 4 for i in ROWS], **columns}
    columns.setdefault("dx", ["flu" if i % 3 else "ok" for i in ROWS])
    rows = zip(*columns.values(), strict=True)
    return " / ".join([",".join(columns), *(",".join(map(str, row)) for row in rows)])


def test_every_guess_is_worded(take):
    text = table(
        case_id=[f"C{i}" for i in ROWS],
        PatientID=[i // 2 for i in ROWS],
        sex="fm" * 20,
        seen=[f"{i % 28 + 1}/01/2024" for i in ROWS],
        site=["north"] * 40,
        spare=[""] * 40,
        story=[f"came in on day {i}" for i in ROWS],
        token=[f"x{i}y" for i in ROWS],
        n=[i + 1 for i in ROWS],
    )

    assert take(text).guess.notes == (
        "Label: dx (by its name).",
        "Id: case_id (by its name).",
        "Subject: PatientID (by its name).",
        "Numbers: t.",
        "Categories: sex.",
        'Left out: seen (it holds dates; to compare cases by them, set it to "date").',
        "Left out: site (it is constant).",
        "Left out: spare (it is empty).",
        "Left out: story (it is free text).",
        "Left out: token (nearly every value differs).",
        "Left out: n (it numbers the rows).",
    )


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("doors", ["2", "3", "4", "5more"], "category"),
        ("zip", ["00501", "10001", "02134", "90210"], "category"),
        ("ward_id", ["1", "2", "3", "4"], "category"),
        ("ward", ["00501", "10001", "02134", "90210"], "category"),
        ("pulse", [f"{70 + 2 * i:03}" for i in range(20)], "number"),
        ("email", ["0", "0.14", "1.03", "0"], "number"),
    ],
)
def test_grades_and_codes_are_told_from_quantities(take, name, cells, kind):
    assert take(table(**{name: cells * (40 // len(cells))})).definition.columns[name] == kind


def test_names_that_differ_only_in_case_are_two_columns(take):
    one, other = take("Axis,axis,dx / 1,4,a / 2,3,b"), take("axis,Axis,dx / 4,1,a / 3,2,b")

    assert one.cases.values.tolist() == other.cases.values.tolist() == [[1, 4], [2, 3]]


def test_remarks_in_the_last_column_are_not_the_label(take):
    text = table(dx="ab" * 20, remarks=[f"seen again on day {i}" for i in ROWS])

    assert take(text.replace("dx", "finding")).definition.label == "finding"


def test_a_column_that_only_shares_a_name_with_subjects_is_a_feature(take):
    definition = take(table(subject=["maths", "art"] * 20)).definition

    assert (definition.subject, definition.columns["subject"]) == (None, "category")


def test_a_headerless_files_record_numbers_are_not_a_feature(take):
    text = " / ".join(f"{842302 + 977 * i},{i % 7},{'ab'[i % 2]}" for i in ROWS)

    assert take(text).definition.columns == {"column_1": "ignore", "column_2": "number"}


def test_arguments_override_a_definition_which_overrides_the_guesses(take):
    text = table(id=[i // 2 for i in ROWS], grade=[i % 3 for i in ROWS], sex="fm" * 20)
    existing = Definition(label="dx", subject="ID", columns={"Grade": "category"}, seed=4)

    definition = take(text, label="SEX", existing=existing).definition

    assert (definition.label, definition.id, definition.subject) == ("sex", None, "id")
    assert definition.columns == {"t": "number", "grade": "category", "dx": "category"}
    assert definition.seed == 4


def test_an_unknown_label_gets_the_nearest_column(take):
    with pytest.raises(SettingsError, match=r"label: Unknown column 'dxx'\. Did you mean 'dx'"):
        take(table(), label="dxx")


MISLEADING = {
    "admitted": ([f"2024-01-{i % 28 + 1:02} 10:30" for i in ROWS], "date", "holds dates"),
    "AdmissionDate": ([20240101 + i % 28 for i in ROWS], "number", "holds dates"),
    "discharged": ([45322 + i % 28 for i in ROWS], "number", "holds dates"),
    "visit_date": ([f"2024-{i % 12 + 1:02}" for i in ROWS], "category", "holds dates"),
    "created_at": ([1_700_000_000 + i // 2 * 900 for i in ROWS], "number", "holds dates"),
    "drug": (["oseltamivir" if i % 3 else "none" for i in ROWS], "category", "label away"),
    "dx_no": ([7 if i % 3 else 2 for i in ROWS], "number", "label away"),
    "ICD9": ([487 if i % 3 else 460 for i in ROWS], "number", "label away"),
    "verdict": (["FLU" if i % 3 else "OK" for i in ROWS], "category", "label away"),
    "outcome": (["home", "ward"] * 20, "category", "named like an answer"),
    "accession": ([482_001 + i for i in ROWS], "number", "identifier"),
    "chart": ([48_200_113 + 91_307 * i for i in ROWS], "number", "identifier"),
}


@pytest.mark.parametrize("name", MISLEADING)
def test_a_misleading_column_is_no_feature_until_it_is_typed_as_the_guess_says(take, name):
    cells, kind, why = MISLEADING[name]

    guessed = take(table(**{name: cells}))
    typed = take(table(**{name: cells}), existing=Definition(label="dx", columns={name: kind}))

    assert [feature.name for feature in guessed.cases.features] == ["t"]
    assert re.search(f'Left out: {name} .*{why}.* set it to "{kind}"', guessed.said)
    assert {feature.name for feature in typed.cases.features} == {"t", name}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("platelets", [150_003 + 7_001 * i for i in ROWS]),
        ("red cells", [4_000_000 + 20_000 * i for i in ROWS]),
        ("days since date", [3 * i % 50 for i in ROWS]),
        ("admission cost", [20_000 + 315 * i for i in ROWS]),
        ("cost to date", [20_000 + 315 * i for i in ROWS]),
        ("time", [10_000 + 37 * i for i in ROWS]),
        ("date", ["april", "may"] * 20),
    ],
)
def test_a_measurement_that_resembles_a_misleading_column_stays(take, name, cells):
    assert take(table(**{name: cells})).definition.columns[name] != "ignore"


@pytest.mark.parametrize(
    "given", [{"visit": "Seen", "subject": "mrn"}, {"similarity": {"weights": {"seen": 2}}}]
)
def test_dates_that_a_definition_refers_to_keep_their_type(take, given):
    text = table(seen=MISLEADING["admitted"][0], mrn=[i // 2 for i in ROWS])

    assert take(text, existing=Definition(label="dx", **given)).definition.columns["seen"] == "date"


def test_ignored_dates_need_no_order_and_are_never_the_label(take):
    result = take("t,ill,seen / 39,y,01/02/2024 / 36,n,03/04/2024")

    assert (result.definition.label, result.definition.columns["seen"]) == ("ill", "ignore")


def test_a_measurement_that_gives_the_label_away_is_pointed_out(take):
    [warning] = take(table(x=[i + 100 * bool(i % 3) for i in ROWS])).guess.warnings

    assert warning.startswith("x gives the label away")


@pytest.mark.parametrize(
    ("name", "cells", "classes"),
    [
        ("koplik_spots", ["yes", "no"], ["measles", "cold"]),
        ("cough", ["dry", "wet"], ["measles", "cold"]),
        ("rash", ["flat", "blisters", "none", "none"], ["measles", "pox", "cold", "cold"]),
        ("main symptom", ["rash", "itch", "cough", "cough"], ["measles", "pox", "cold", "cold"]),
    ],
)
def test_a_telltale_sign_stays_a_feature_and_is_pointed_out(take, name, cells, classes):
    times = 40 // len(cells)

    result = take(table(**{name: cells * times}, dx=classes * times))

    assert result.definition.columns[name] == "category"
    assert result.guess.warnings[0].startswith(f"{name} gives the label away")


def test_a_category_for_each_of_several_classes_is_taken_for_a_copy(take):
    text = table(group="ABCC" * 10, dx=["measles", "pox", "cold", "cold"] * 10)

    assert take(text).definition.columns["group"] == "ignore"


def test_the_only_feature_stays_though_it_gives_the_label_away(take):
    assert take("drug,dx" + " / yes,flu / no,ok" * 20).definition.columns == {"drug": "category"}


def test_the_subject_is_the_patient_and_not_the_sample(take):
    text = table(SampleID=[i // 2 for i in ROWS], patient_id=[i // 4 for i in ROWS])

    assert take(text).definition.subject == "patient_id"


def test_a_patients_name_is_no_feature_however_often_it_recurs(take):
    text = table(patient_name=["Ada", "Bo", "Cy", "Di"] * 10)

    assert take(text).definition.columns["patient_name"] == "ignore"


def test_na_is_neither_a_class_nor_a_subject(take):
    cases = take("id,mrn,t,dx / 1,NA,1,flu / 2,NA,2,NA / 3,7,3,NULL / 4,7,4,ok").cases

    assert (cases.classes, cases.subjects.tolist()) == (("flu", "ok"), [-1, -1, 0, 0])


def test_genotypes_and_diagnosis_codes_keep_their_spellings_apart(take):
    result = take("g,sex,dx / AA,F,250.1 / Aa,f,250.10 / aa,m,401")

    assert result.cases.classes == ("250.1", "250.10", "401")
    assert [one.categories for one in result.cases.features] == [("AA", "Aa", "aa"), ("f", "m")]


def test_an_outlier_is_pointed_out_with_its_line(take):
    [warning] = take(table(x=[55 if i == 9 else i % 5 for i in ROWS])).guess.warnings

    assert warning.startswith("x: the outlier 55 in line 11 flattens the range")


def test_an_ordinary_file_gets_no_warning(take):
    assert take(table(x=[i * 17 % 41 + 0.5 for i in ROWS], sex="fm" * 20)).guess.warnings == ()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(name=st.text(min_size=1), text=st.text())
def test_a_written_definition_reads_back_whatever_its_text(name, text):
    definition = Definition(
        label=name,
        description=text,
        columns={name: "date", "label": "number"},
        missing={name: (text,)},
        exact=(text,),
        protect=(Condition(column=name, one_of=(text, 2.5)), Condition(column=text, below=18)),
        guards={"class_floor": 5, "classes": {name: {"recall_loss": 0}}},
    )

    assert checked(Definition, parse_toml(definition_toml(definition), "it"), "it") == definition


def test_each_commented_setting_is_valid_once_uncommented():
    written = definition_toml(Definition(label="dx")).splitlines()
    settings = [line[2:] for line in written if line.startswith("# [[") or "=" in line.split()[2:3]]
    text = "\n".join(line[2:] if line[2:] in settings else line for line in written)

    definition = checked(Definition, parse_toml(text, "it"), "it")

    assert definition.guards.accuracy_loss == 1
    assert definition.guards.classes["malignant"].recall_loss == 0
    assert str(definition.protect[0]) == "age below 18"


@pytest.mark.parametrize(
    ("name", "sizes", "complete"),
    [
        ("thyroid", {"normal": 150, "hyperthyroid": 35, "hypothyroid": 30}, 215),
        ("hepatitis", {"live": 123, "die": 32}, 80),
        ("wisconsin", {"benign": 458, "malignant": 241}, 683),
        ("breast", {"benign": 427, "malignant": 403}, 829),
    ],
)
def test_the_example_bases_have_their_published_sizes(name, sizes, complete):
    data = files("maintainer.data")
    text = (data / f"{name}.toml").read_text("utf-8")
    definition = checked(Definition, parse_toml(text, name), name)
    with as_file(data / f"{name}.arff") as path:
        result = imported(path, existing=definition)

    assert result.definition == definition
    assert dict(zip(result.cases.classes, result.cases.class_sizes(), strict=True)) == sizes
    assert (~np.isnan(result.cases.values).any(axis=1)).sum() == complete
    assert result.guess.warnings == ()
