import os
import re
import zipfile

import pyarrow.parquet as pq
import pytest
from clinic import edit_definition, events, exported, patients, read_cases, write_cases

from maintainer import Workspace
from maintainer.errors import InputError
from maintainer.workflow.exchange import publishing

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


def test_a_restored_copy_leaves_the_live_target_alone_until_it_takes_over(scanned, tmp_path):
    target = tmp_path / "served.csv"
    edit_definition(scanned, target={"file": str(target)})
    scanned.publish()
    backup = Workspace(scanned.backup(tmp_path / "backup").folder)
    scanned.approve(1)

    copy = backup.recover(tmp_path / "rehearsal")
    notes = copy.retain("clinic", patients(1, 60)).notes

    assert "--take-over" in notes[-1]
    assert [one.publish()[0].status for one in (backup, copy)] == ["failed", "failed"]
    assert read_cases(target) == exported(scanned)
    assert copy.publish(take_over=True)[0].status == "published"
    copy.retain("clinic", patients(1, 61))
    assert read_cases(target) == exported(copy)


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


def test_a_first_publish_leaves_someone_elses_file_alone(imported, tmp_path):
    target = write_cases(tmp_path / "served.csv", patients(3, 90))
    edit_definition(imported, target={"file": str(target)})

    assert "left alone" in imported.publish()[0].error
    assert read_cases(target) == patients(3, 90)

    target.write_text("")
    assert imported.publish()[0].status == "published"
    (tmp_path / "served.csv.scaling.json").unlink()
    imported.retain("clinic", patients(1, 60))
    assert read_cases(target) == [*patients(60), *patients(1, 60)]


@pytest.mark.parametrize("suffix", ["csv", "json", "arff", "xlsx", "parquet"])
def test_an_export_replaces_an_earlier_one_but_no_other_file_unasked(imported, tmp_path, suffix):
    file = tmp_path / f"out.{suffix}"
    file.write_text("my only copy")
    with pytest.raises(InputError, match="--overwrite"):
        imported.export("clinic", file)
    assert file.read_text() == "my only copy"

    imported.export("clinic", file, overwrite=True)
    os.utime(file, (0, file.stat().st_mtime + 60))  # as a slow copy of its folder leaves it
    assert imported.export("clinic", file).cases == 60


def test_an_export_that_was_edited_since_is_left_alone(imported, tmp_path):
    texts = [imported.export("clinic", tmp_path / name).file for name in ("out.csv", "out.arff")]
    for text in texts:
        text.write_text(text.read_text().replace("secret", "my own"))
        os.utime(text, (0, 0))
    saved = tmp_path / "saved.xlsx"
    with (
        zipfile.ZipFile(imported.export("clinic", tmp_path / "out.xlsx").file) as old,
        zipfile.ZipFile(saved, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, re.sub(rb"(:modified [^>]*>)\d+", rb"\g<1>2999", old.read(name)))
    parquet = imported.export("clinic", tmp_path / "out.parquet").file
    pq.write_table(pq.read_table(parquet).slice(1), parquet)

    damaged = imported.export("clinic", tmp_path / "damaged.parquet").file
    damaged.write_bytes(b"PAR1" + b"\xff" * 56 + damaged.read_bytes()[60:])

    for file in (*texts, saved, parquet, damaged):
        with pytest.raises(InputError, match="left alone"):
            imported.export("clinic", file)


@pytest.mark.parametrize(("is_edited", "status"), [(False, "published"), (True, "failed")])
def test_a_failed_first_publish_is_retried_only_over_an_unchanged_export(
    imported, tmp_path, monkeypatch, is_edited, status
):
    target = imported.export("clinic", tmp_path / "served.csv").file
    edit_definition(imported, target={"file": str(target)})
    with monkeypatch.context() as patched:
        patched.setattr(publishing, "put_in_place", lambda draft, _: draft.replace(tmp_path))
        assert imported.publish()[0].status == "failed"
    if is_edited:
        target.write_text(target.read_text().replace("secret", "my own"))

    assert imported.publish()[0].status == status
    assert ("my own" in target.read_text()) == is_edited
