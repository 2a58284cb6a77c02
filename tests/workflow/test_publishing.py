import pytest
from clinic import edit_definition, events, exported, patients, read_cases, write_cases

from maintainer.errors import InputError

pytestmark = pytest.mark.sqlite_only


def test_the_target_follows_every_revision_and_keeps_its_readers(scanned, tmp_path):
    target = tmp_path / "served.csv"
    target.touch()
    target.chmod(0o640)
    edit_definition(scanned, target={"file": str(target)}, description="new")
    for change in (
        lambda: scanned.approve(1),
        lambda: scanned.retain("clinic", patients(1, 60)),
        lambda: scanned.revise("clinic", "MRN0060", values={"dx": "flu"}),
        lambda: scanned.revert("clinic", 1),
    ):
        change()
        assert read_cases(target) == exported(scanned)
    assert target.stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "served.csv.scaling.json").exists()
    assert scanned.publish()[0].status == "current"


def test_an_export_never_replaces_what_a_target_serves(scanned, tmp_path):
    target = tmp_path / "served.csv"
    edit_definition(scanned, target={"file": str(target)})
    scanned.approve(1)
    with pytest.raises(InputError, match="the target of clinic"):
        scanned.export("clinic", target, revision=1)
    with pytest.raises(InputError, match="the target of clinic"):
        scanned.export_audit(target)
    assert read_cases(target) == exported(scanned)


def test_a_failed_publish_loses_no_revision_and_is_shown_and_retried(imported, tmp_path):
    edit_definition(imported, target={"file": "../app/served.csv"})
    assert "Not published" in imported.retain("clinic", patients(1, 60)).notes[0]
    assert imported.publish()[0].status == "failed"
    assert "no folder" in imported.status()[0].publish_error
    assert len(events(imported, "publish")) == 1

    (tmp_path / "app").mkdir()
    imported.publish()

    [status] = imported.status()
    assert (status.published_revision, status.publish_error) == (2, None)
    assert len(read_cases(tmp_path / "app/served.csv")) == 61


@pytest.mark.parametrize(
    "target",
    [
        {"file": "../source.csv"},
        {"file": "../link.csv"},
        {"file": "reports/a.csv"},
        {"database": "store.sqlite", "table": "cases"},
    ],
)
def test_nothing_is_written_over_a_source_or_the_workspace(imported, tmp_path, target):
    source = write_cases(tmp_path / "source.csv", patients(3))
    (tmp_path / "link.csv").symlink_to(source)
    edit_definition(imported, source={"file": str(source)}, target=target)
    assert imported.publish()[0].error.startswith("The target is")
    with pytest.raises(InputError, match="the source of clinic"):
        imported.export("clinic", source)
    assert read_cases(source) == patients(3)
