import json
import stat

import pytest
from clinic import events, exported, patients, sql, write_cases
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from maintainer import MaintainerError, Workspace
from maintainer.config import Reading
from maintainer.errors import InputError


def file_of(tmp_path, text, name="cases.csv"):
    (tmp_path / name).write_text(text.replace(" / ", "\n") + "\n")
    return tmp_path / name


def served_scaling(workspace, name):
    beside = workspace.export(name, workspace.folder.parent / "o.csv").scaling
    return json.loads(beside.read_text())["scaling"]


def test_values_come_back_as_typed_and_in_the_order_they_came(empty, tmp_path):
    file = file_of(tmp_path, "id,allergy,dose,dx / 7,latex,2,a / 007,None,1.50,a / 3,,?,b")
    empty.import_base("a", file)
    assert empty.export("a", tmp_path / "out.csv").file.read_text() == file.read_text()


@settings(derandomize=True, max_examples=10, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1)), min_size=1, max_size=4))
def test_any_text_in_an_unused_column_is_kept(imported, notes):
    first = imported.status()[0].active
    cases = [c | {"note": n} for c, n in zip(patients(len(notes), first), notes, strict=True)]
    imported.retain("clinic", cases)
    assert [imported.explain("clinic", case["id"]).values for case in cases] == cases


def test_a_base_larger_than_one_chunk_is_stored_whole(empty, tmp_path):
    cases = patients(12_345)[::-1]
    empty.import_base("clinic", write_cases(tmp_path / "big.csv", cases))
    assert exported(empty) == cases
    assert empty.verify().ok


def test_a_dry_run_tells_its_guesses_and_writes_nothing(empty, tmp_path):
    result = empty.import_base("a", write_cases(tmp_path / "a.csv", patients(30)), dry_run=True)
    assert (result.label, result.id, result.columns["temp"]) == ("dx", "id", "number")
    assert result.guesses
    assert (empty.status(), empty.verify().events) == ([], 0)
    assert not list((empty.folder / "bases").iterdir())


def test_a_definition_that_is_already_there_overrides_the_guesses(empty, tmp_path):
    (empty.folder / "bases/a.toml").write_text('label = "t"\n[columns]\nn = "category"\n')
    result = empty.import_base("a", file_of(tmp_path, "t,n,dx / x,1.5,a / y,2.5,b"))
    assert (result.label, result.columns["n"]) == ("t", "category")


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_measure_that_does_not_fit_the_file_is_refused_at_import(empty, tmp_path, dry_run):
    (empty.folder / "bases/a.toml").write_text("[similarity]\nweights = {tmep = 2}\n")
    with pytest.raises(MaintainerError, match="Did you mean 'temp'"):
        empty.import_base("a", file_of(tmp_path, "temp,dx / 37,a / 39,b"), dry_run=dry_run)
    assert empty.status() == []


@pytest.mark.parametrize("name", ["../up", "/abs", "a/b", "a\\b", ".", "", "a\n", "-a", "x" * 51])
def test_a_name_cannot_reach_outside_the_workspace(empty, tmp_path, name):
    with pytest.raises(InputError, match="cannot name a base"):
        empty.import_base(name, write_cases(tmp_path / "a.csv", patients(4)))


def test_a_name_is_taken_in_any_letter_case(imported, tmp_path):
    with pytest.raises(InputError, match="already a base clinic"):
        imported.import_base("Clinic", write_cases(tmp_path / "a.csv", patients(4)))


def test_a_retained_file_with_one_fault_adds_nothing(imported):
    cases = [*patients(2, 59), {"id": "new", "temp": "hot", "dx": "flu"}]
    with pytest.raises(InputError, match=r"(?s)already has a case 'MRN0059'.*hot"):
        imported.retain("clinic", cases)
    assert len(imported.history("clinic")) == 1


def test_each_file_is_read_in_its_own_notation_even_after_a_correction(empty, tmp_path):
    empty.import_base("a", file_of(tmp_path, "id,x,y,dx / 1,2.5,2.5,a / 2,3.5,3.5,b"))
    later = file_of(tmp_path, "DX;y;x;id / a;1,234;1,234;3", "later.csv")
    empty.retain("a", later, reading=Reading(decimal=","))
    assert served_scaling(empty, "a") == {"x": [1.234, 3.5], "y": [1.234, 3.5]}

    empty.revise("a", "3", values={"x": "1.125"})
    assert served_scaling(empty, "a") == {"x": [1.125, 3.5], "y": [1.234, 3.5]}


def test_assigned_ids_follow_the_features_and_never_change(empty, tmp_path):
    empty.import_base("a", file_of(tmp_path, "t,dx / 40.5,flu / 37.5,cold"))
    empty.retain("a", [{"t": 36.5, "dx": "cold"}])
    assert [empty.explain("a", id).values["t"] for id in "123"] == ["37.5", "40.5", "36.5"]


def test_files_in_one_notation_share_a_batch(imported):
    for first in (60, 61):
        imported.retain("clinic", patients(1, first))
    assert sql(imported, "SELECT count(*) FROM batches") == [(1,)]
    assert [event["cases"] for event in events(imported, "retain")] == [[61], [62]]


def test_an_export_cannot_replace_the_workspaces_own_files(scanned):
    with pytest.raises(InputError, match="workspace's own"):
        scanned.export("clinic", scanned.plans()[0].report.with_suffix(".csv"))


def test_only_its_owner_can_read_a_workspace(scanned):
    scanned.approve(1)
    paths = [scanned.folder, *scanned.folder.rglob("*")]
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_only_init_makes_a_workspace(tmp_path):
    with pytest.raises(MaintainerError, match="not a workspace"):
        Workspace(tmp_path / "none")
    assert not (tmp_path / "none").exists()


def test_init_leaves_a_folder_of_the_users_own_alone(tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/index.html").write_text("mine")
    with pytest.raises(MaintainerError, match="already has reports"):
        Workspace.init(tmp_path)
