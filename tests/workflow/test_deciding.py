import pytest
from clinic import (
    active_ids,
    edit_definition,
    events,
    exported,
    files_holding,
    patients,
    removals,
    sql,
)

from maintainer.errors import InputError, MaintainerError, NotFoundError, RefusedError
from maintainer.workflow import ChangeFilter

ALL = [case["id"] for case in patients(60)]


def test_a_commit_retires_the_listed_cases_and_a_revert_gives_all_back(scanned):
    removed = removals(scanned)
    done = scanned.approve(1, reason="agreed")

    assert (done.status, done.revision, done.reason) == ("committed", 2, "agreed")
    assert active_ids(scanned) == [id for id in ALL if id not in removed]
    assert exported(scanned, revision=1) == patients(60)
    assert scanned.diff("clinic").retired == sorted(removed)
    assert "agreed" in (scanned.folder / "reports/index.html").read_text()

    assert scanned.revert("clinic", 1).revision == 3
    assert exported(scanned) == patients(60)
    assert scanned.verify().ok


def test_a_plan_cannot_be_used_twice_and_the_refusal_is_logged(scanned):
    scanned.approve(1)
    with pytest.raises(RefusedError, match="already committed"):
        scanned.approve(1)
    with pytest.raises(RefusedError, match="already committed"):
        scanned.reject(1, "too late")
    assert [event["attempted"] for event in events(scanned, "refuse")] == ["approve", "reject"]
    assert len(scanned.history("clinic")) == 2


def test_a_rejected_plan_cannot_be_approved(scanned):
    with pytest.raises(InputError, match="written reason"):
        scanned.reject(1, " ")
    assert scanned.reject(1, "too bold").status == "rejected"
    with pytest.raises(RefusedError, match="already rejected"):
        scanned.approve(1, override="even so")


def test_a_plan_outlives_new_cases_and_removes_none_of_them(scanned):
    removed = removals(scanned)
    scanned.retain("clinic", patients(10, 60))
    scanned.approve(1)
    assert active_ids(scanned) == [c["id"] for c in patients(70) if c["id"] not in removed]


def test_a_plan_that_fails_on_newer_cases_needs_an_override(wary):
    workspace, newer = wary
    workspace.retain("clinic", newer)
    with pytest.raises(RefusedError, match="retained since the scan"):
        workspace.approve(1)
    assert workspace.approve(1, override="seen").override == "seen"


@pytest.mark.parametrize(
    "change",
    [
        lambda workspace: workspace.revise("clinic", "MRN0003", values={"dx": "cold"}),
        lambda workspace: workspace.invalidate("clinic", "MRN0003"),
        lambda workspace: edit_definition(workspace, seed=5),
        lambda workspace: edit_definition(workspace, guards={"accuracy_loss": 0.5}),
    ],
)
def test_a_plan_is_refused_once_its_cases_or_settings_change(scanned, change):
    change(scanned)
    assert scanned.status()[0].stale
    with pytest.raises(RefusedError, match="no longer holds"):
        scanned.approve(1, override="even so")


def test_a_new_description_leaves_a_plan_standing(scanned):
    edit_definition(scanned, description="Ward 4")
    assert scanned.approve(1).status == "committed"


def test_editing_the_policy_file_that_a_plan_used_refuses_it(imported):
    policy = imported.folder / "policies/mine.toml"
    policy.write_text('[[steps]]\nstep = "cnn"\n')
    imported.scan(policy="mine")
    (imported.folder / "policies/other.toml").write_text('[[steps]]\nstep = "enn"\n')
    assert imported.status()[0].stale is None

    policy.write_text('[[steps]]\nstep = "enn"\n')
    with pytest.raises(RefusedError, match="policy have changed: mine"):
        imported.approve(1)


def test_a_protection_since_the_scan_refuses_the_plan_until_it_is_vetoed(scanned):
    case = removals(scanned)[0]
    scanned.protect("clinic", case)
    with pytest.raises(RefusedError, match="protected after its scan") as refusal:
        scanned.approve(1, override="even so")
    assert case in refusal.value.__notes__[0]

    scanned.approve(1, keep=case)
    assert case in active_ids(scanned)


def test_a_veto_commits_an_amended_plan_with_its_own_report(scanned):
    removed = removals(scanned)
    done = scanned.approve(1, keep=removed[:2], reason="unusual")

    first, second = scanned.plans()
    assert (first.status, second.status, second.amends, done) == (
        "superseded",
        "committed",
        1,
        second,
    )
    assert second.report != first.report
    assert set(removals(scanned, 2)) <= set(removed[2:])
    assert scanned.explain("clinic", removed[0]).protected_by == ["a person"]
    assert len(active_ids(scanned)) == second.after
    assert scanned.verify().ok


def test_an_amendment_waits_outlives_a_rescan_and_can_be_amended(scanned):
    removed = removals(scanned)
    assert scanned.amend(1, removed[0]).status == "pending"
    assert scanned.scan()[0].plan == 2
    assert scanned.amend(2, removed[1]).plan == 3
    assert not {*removed[:2]} & {*removals(scanned, 3)}
    assert active_ids(scanned) == ALL


def test_vetoing_every_removal_leaves_the_base_whole(scanned):
    assert scanned.approve(1, keep=removals(scanned)).removals == 0
    assert active_ids(scanned) == ALL
    assert scanned.verify().ok


def test_a_mistaken_veto_changes_nothing(scanned):
    kept = next(id for id in ALL if id not in removals(scanned))
    with pytest.raises(InputError, match="need no veto"):
        scanned.approve(1, keep=kept)
    with pytest.raises(NotFoundError, match="Did you mean 'MRN0012'"):
        scanned.approve(1, keep="mrn0012")
    assert [plan.status for plan in scanned.plans()] == ["pending"]


def test_only_a_written_override_commits_a_blocked_plan(imported):
    edit_definition(imported, auto_commit=True, guards={"min_neighbours_kept": 1.0})
    assert imported.scan()[0].status == "blocked"
    with pytest.raises(RefusedError, match="blocked"):
        imported.approve(1, reason="looks fine")
    with pytest.raises(InputError, match="written reason"):
        imported.approve(1, override="")
    with pytest.raises(RefusedError, match="Plan 2 is blocked"):
        imported.approve(1, keep=removals(imported)[0])

    imported.approve(2, override="the board agreed")
    [commit] = events(imported, "commit")
    assert commit["override"] == "the board agreed"
    assert commit["overridden"]


def test_a_commit_that_fails_midway_leaves_the_old_revision(scanned, database):
    fault = {
        "sqlite": "CREATE TRIGGER t BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'full'); END",
        "postgresql": "ALTER TABLE events ADD CONSTRAINT is_full CHECK (false) NOT VALID",
    }
    sql(scanned, fault[database])
    with pytest.raises(MaintainerError, match="full"):
        scanned.approve(1)
    assert (active_ids(scanned), scanned.plans()[0].status) == (ALL, "pending")
    assert scanned.verify().ok


def test_changes_are_paged_and_filtered(scanned):
    everything = scanned.show(1, limit=None).changes
    page = scanned.show(1, offset=3, limit=4)
    flu = scanned.show(1, only=ChangeFilter(label="flu", restores=False), limit=2)

    assert (page.changes, page.matching) == (everything[3:7], len(everything))
    assert flu.matching == sum(change.label == "flu" for change in everything)
    assert scanned.show(1, only=ChangeFilter(reason_contains="%_%")).changes == []
    assert scanned.show(1, offset=10**30).changes == []
    with pytest.raises(InputError, match="Did you mean 'flu'"):
        scanned.show(1, only=ChangeFilter(label="flue"))


def test_explain_names_the_plan_the_person_and_the_stand_ins(scanned):
    change = scanned.show(1).changes[0]
    assert scanned.explain("clinic", change.id).proposed == change
    done = scanned.approve(1)

    told = scanned.explain("clinic", number=change.number)

    assert (told.id, told.state, told.values) == (change.id, "retired", change.values)
    assert f"plan 1, approved by {done.decided_by} on 2030-05-01" in told.why
    stand_ins = {case.id for case in told.history[-1].change.stand_ins}
    assert stand_ins
    assert stand_ins <= set(active_ids(scanned))


@pytest.mark.sqlite_only
def test_a_veto_takes_a_reports_number_and_names_the_case_both_ways(scanned):
    change = scanned.show(1).changes[0]
    with pytest.raises(MaintainerError, match="no case number 61"):
        scanned.approve(1, keep_numbers=[61])
    [kept] = scanned.approve(1, keep_numbers=[change.number]).kept
    assert (kept.id, kept.number) == (change.id, change.number)
    assert change.id in active_ids(scanned)


def test_an_id_typed_into_any_reason_reaches_neither_trail_nor_reports(scanned):
    scanned.approve(1, reason="MRN0007 is fine, as is mrn0011/MRN0012: see ICD10, 2030.")
    scanned.revert("clinic", 1, reason="For MRN0007.")
    scanned.reject(scanned.scan()[0].plan, "(MRN0007)")
    scanned.retain("clinic", patients(1, first=60), reason="MRN0060 came in")

    assert scanned.plans()[0].reason == "[id] is fine, as is [id]/[id]: see ICD10, 2030."
    trail = scanned.export_audit(scanned.folder / "trail.jsonl").file.read_text()
    assert "mrn" not in trail.lower()
    assert files_holding(scanned.folder / "reports", "MRN0") == []
    with pytest.raises(InputError, match="NUL"):
        scanned.protect("clinic", "MRN0001", reason="a\0b")
