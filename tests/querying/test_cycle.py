import json
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from clinic import edit_definition, events, exported, files_holding, patients, sql
from visiting import on_both_databases

from maintainer import Workspace
from maintainer.config import Reading
from maintainer.errors import InputError, RefusedError
from maintainer.workflow.bases.revisions import head_of
from maintainer.workflow.queries import cache as desk
from maintainer.workflow.queries.recording import flush_uses, with_uses


def uses(workspace):
    flush_uses()
    return sorted(sql(workspace, "SELECT outcome, number, coalesce(asked_by, 0) FROM case_uses"))


def nearest(workspace, temp, **options):
    return workspace.query("clinic", {"temp": temp}, **options).neighbours[0]


@on_both_databases
def test_a_correction_is_retained_once_and_answers_the_next_query_anywhere(imported):
    other = Workspace(imported.folder)
    answer = other.query("clinic", {"temp": "38.10"})
    verdict = {"solution": "flu", "values": {"ID": "new"}}
    done, again = (imported.confirm("clinic", answer.ticket, **verdict) for _ in range(2))
    assert (done.verdict, done.changed, again.changed, again.id) == ("corrected", 1, 0, "new")
    assert exported(imported)[-1] == {"id": "new", "temp": "38.10", "note": "", "dx": "flu"}
    assert nearest(other, 38.1, record=False).id == "new"
    voter = answer.neighbours[0].number
    assert uses(imported) == [("corrected", voter, 61), ("retrieved", voter, 0)]
    with pytest.raises(RefusedError, match="another verdict"):
        imported.confirm("clinic", answer.ticket, values={"id": "other"})
    assert imported.verify().ok


def test_a_confirmed_query_is_stored_as_its_file_meant_it(base, tmp_path):
    cases = [{"dose": n, "day": f"2024-03-0{n}", "dx": "ab"[n % 2]} for n in (1, 2, 4)]
    workspace = base(cases, 'label = "dx"\ncolumns = {dose = "number", day = "date"}')
    (tmp_path / "q.csv").write_text("dose;day\n1,250;01/02/2024\n1.250;13/02/2024\n")
    answers = workspace.query_all("b", tmp_path / "q.csv", reading=Reading(decimal=","))
    for answer in answers * 2:
        workspace.confirm("b", answer.ticket)
    stored = [(float(case["dose"]), case["day"]) for case in exported(workspace, "b")[3:]]
    assert stored == [(1.25, "2024-02-01"), (1250, "2024-02-13")]


def test_a_dose_within_its_tolerance_is_accepted(diary):
    for name, dose, verdict in (
        ("x", {}, "accepted"),
        ("y", {"new_dose": 16}, "accepted"),
        ("z", {"new_dose": 17}, "corrected"),
    ):
        answer = diary.query("b", {"patient": "Cy", "sugar": 9.5, "dose": 11})
        assert diary.confirm("b", answer.ticket, values={"id": name, **dose}).verdict == verdict
    assert [float(case["new_dose"]) for case in exported(diary, "b")[-3:]] == [15, 16, 17]


def test_a_verdict_needs_a_whole_ticket_an_id_and_a_solution(imported):
    ticket = imported.query("clinic", {"temp": 37}).ticket
    for given, options, words in (
        (ticket[:-9], {}, "not a whole ticket"),
        (ticket, {}, "needs an id"),
        (ticket, {"values": {"id": "n"}, "solution": " "}, "no solution"),
        (ticket, {"values": {"idd": "n"}}, "Did you mean 'id'"),
    ):
        with pytest.raises(InputError, match=words):
            imported.confirm("clinic", given, **options)
    assert len(imported.history("clinic")) == 1
    assert imported.confirm("clinic", ticket, values={"id": 0}).id == "0"


@on_both_databases
def test_no_query_fails_or_mixes_revisions_while_they_are_committed(scanned):
    finished = Event()

    def keep_asking():
        seen = []
        while not finished.wait(0.005):
            answer = scanned.query("clinic", {"temp": 38}, k=99, visits=0)
            seen.append((answer.revision, len(answer.neighbours)))
        return seen

    writer = Workspace(scanned.folder)
    nearest(scanned, 38)
    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(keep_asking) for _ in range(3)]
        try:
            writer.approve(1)
            for number in range(60, 62):
                done = writer.retain("clinic", patients(1, number))
                assert scanned.query("clinic", {"temp": 38}).revision == done.revision
            writer.revert("clinic", 1)
        finally:
            finished.set()
    active = {one.revision: one.active for one in writer.history("clinic")}
    for seen in (asker.result() for asker in askers):
        assert [revision for revision, _ in seen] == sorted(revision for revision, _ in seen)
        assert all(count == active[revision] for revision, count in seen)
        assert len(set(seen)) > 1


def test_a_retain_loads_only_the_new_case(imported):
    before = desk.served_now(imported.context, "clinic")
    imported.retain("clinic", [patients(1, 60)[0] | {"temp": 38.5}])
    assert nearest(imported, 38.5).id == "MRN0060"
    assert desk.served_now(imported.context, "clinic").root is before


def test_a_faulty_edit_of_the_settings_stops_no_query(imported):
    edit_definition(imported, reasoner={"k": 3})
    assert sum(one.counts for one in imported.query("clinic", {"temp": 37}).neighbours) == 3
    assert events(imported, "settings")[0]["changes"] == ["reasoner.k went from 1 to 3"]
    for edit in ({"similarity": {"weights": {"tmep": 2}}}, {"reasoner": {"k": 0}}):
        edit_definition(imported, **edit)
        assert "last sound settings" in imported.query("clinic", {"temp": 37}).notes[0]


@on_both_databases
def test_an_erased_case_leaves_the_memory_of_an_idle_workspace(imported, monkeypatch):
    monkeypatch.setattr(desk, "WATCH_SECONDS", 0.05)
    idle = Workspace(imported.folder)
    erased = nearest(idle, 37)
    held = [weakref.ref(desk.served_now(one.context, "clinic").loaded) for one in (imported, idle)]
    imported.erase("clinic", erased.id)
    assert held[0]() is None
    deadline = time.monotonic() + 20
    while held[1]() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert held[1]() is None
    assert uses(imported) == []
    assert nearest(idle, 37).id != erased.id
    monkeypatch.undo()


def test_use_is_flushed_on_exit_and_makes_no_revision_and_holds_no_value(imported):
    code = (
        "import sys, maintainer as m; m.Workspace(sys.argv[1]).query('clinic', {'temp': 37.12345})"
    )
    subprocess.run([sys.executable, "-c", code, imported.folder], check=True)
    assert [outcome for outcome, _, _ in uses(imported)] == ["retrieved"]
    assert len(imported.history("clinic")) == 1
    assert files_holding(imported.folder, "37.12345") == []


@on_both_databases
def test_a_fold_can_forget_all_the_use_that_came_from_a_case(imported, clock):
    voter = nearest(imported, 37).number
    imported.confirm("clinic", imported.query("clinic", {"temp": 37}).ticket, values={"id": "n"})
    flush_uses()
    head = head_of(imported.context, "clinic")
    evidence = head.snapshot(imported.context).evidence(clock())
    evidence = with_uses(imported.context, head.base.id, evidence, clock())
    assert [[*one] for one in zip(*evidence.uses, strict=True)] == [[voter, 0, 1], [voter, 61, 2]]
    assert evidence.take(evidence.cases.numbers != 61).uses.counts.tolist() == [1]


def test_use_steers_footprint_utility_and_reaches_the_report(imported):
    def removed():
        [scan] = imported.scan(policy="footprint-utility")
        return scan, {one.id for one in imported.show(scan.plan, limit=None).changes}

    first, unused = removed()
    assert "Recorded use" not in first.report.read_text()
    imported.reject(first.plan, "Wait for some use.")
    favourite = next(case for case in patients(60) if case["id"] in unused)
    for _ in range(3):
        used = nearest(imported, favourite["temp"])
    scan, going = removed()
    assert used.id in unused - going
    usage = json.loads(scan.report.with_suffix(".json").read_text())["usage"]
    assert (usage["answers"], usage["most_retrieved"]) == (3, [[used.number, 3]])
    assert "3 given, 0 accepted" in scan.report.read_text()
    amended = imported.amend(scan.plan, min(going))
    assert "3 given, 0 accepted" in amended.report.read_text()
