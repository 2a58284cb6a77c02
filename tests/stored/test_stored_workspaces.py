"""Workspaces that earlier versions wrote. If one fails to open, mend the program, not the dump."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from clinic import exported, sql
from visiting import serving

from maintainer import MaintainerError, Workspace
from maintainer.store.database import SCHEMA

DUMPS = sorted(Path(__file__).parent.glob("schema-*"))


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.name)
def dump(request):
    return request.param


@pytest.fixture
def known(dump):
    return json.loads((dump / "known.json").read_text())


@pytest.fixture
def stored(dump, tmp_path, clock):
    folder = shutil.copytree(dump / "files", tmp_path / "ws")
    with closing(sqlite3.connect(folder / "store.sqlite")) as store:
        store.executescript((dump / "store.sql").read_bytes().decode())
    clock.advance(days=30)
    return Workspace(folder, clock=clock)


def test_the_current_schema_has_a_dump():
    assert f"schema-{SCHEMA}" in [dump.name for dump in DUMPS], "Run make_dump.py."


def test_the_record_verifies_and_every_revision_exports_as_it_did(stored, known):
    found = stored.verify(known["head"])
    assert (found.faults, found.reports) == ([], 6)
    assert [
        [",".join(case.values()) for case in exported(stored, revision=one.revision)]
        for one in stored.history("clinic")
    ] == known["revisions"]


def test_plans_cases_rules_users_and_recorded_use_are_all_there(stored):
    assert [stored.show(plan).status for plan in (1, 2)] == ["superseded", "committed"]
    [veto] = [one.revision for one in stored.history("clinic") if one.action == "veto"]
    assert stored.explain("clinic", stored.diff("clinic", 1, veto).protected[0]).protected_by
    assert stored.explain("clinic", "MRN0041").values["temp"] == "040.10"
    assert stored.explain("clinic", "MRN0042").state == "invalid"
    assert stored.explain("clinic", number=8).state == "erased"
    with pytest.raises(MaintainerError, match="erased"):
        stored.retain("clinic", [{"id": "MRN0007", "temp": 40, "dx": "flu"}])
    assert {rule.conclusion for rule in stored.rules("clinic").rules} == {"cold", "flu"}
    assert sql(stored, "SELECT count(*) FROM case_uses") != [(0,)]
    with serving(stored) as service:
        assert service.signed_in("auditor").get("/plans/2").status_code == 200


def test_work_goes_on_from_where_it_stood(stored, known):
    assert stored.query("clinic", {"temp": 40}).solution == "flu"
    [scanned] = stored.scan()
    assert scanned.status == "pending", scanned.note
    stored.approve(scanned.plan)
    assert stored.verify(known["head"]).faults == []
