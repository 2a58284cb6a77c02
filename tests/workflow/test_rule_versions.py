import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from clinic import edit_definition, events, files_holding, patients, sql, write_cases

from maintainer import MaintainerError, Workspace
from maintainer.errors import InputError, NotFoundError, RefusedError

one_database = pytest.mark.sqlite_only


@pytest.fixture
def ruled(imported):
    """The clinic with its one fork: colds below a threshold near 38.75, and flu above."""
    assert imported.learn_rules("clinic").status == "accepted"
    return imported


def accepted(command, *given, reason="", **more):
    return command(*given, **more, reason=reason, accept=command(*given, **more).token)


def moved(workspace, threshold, **more):
    return accepted(workspace.adapt_rules, "clinic", sub_rule="L1", threshold=threshold, **more)


def texts(workspace, name="clinic", **more):
    return [one.text for one in workspace.rules(name, **more).sub_rules]


def base_of(workspace, tmp_path, cases):
    workspace.import_base("own", write_cases(tmp_path / "own.csv", cases), label="dx", id="id")
    workspace.learn_rules("own")


@one_database
def test_a_preview_names_the_reclassified_cases_and_stores_nothing(ruled):
    mild = [c["id"] for c in patients(60) if c["dx"] == "flu" and float(c["temp"]) < 40.2]
    change = ruled.adapt_rules("clinic", sub_rule="l1", threshold="40,2")
    assert [vars(case) for case in change.effect.reclassified] == [
        {"id": one, "label": "flu", "was": "flu", "becomes": "cold"} for one in mild
    ]
    assert vars(change.effect.overall) == {"cases": 60, "before": 60, "after": 60 - len(mild)}
    assert "not held out" in change.effect.caveat
    assert (change.status, len(ruled.rule_history("clinic"))) == ("preview", 1)


def test_an_accepted_change_is_used_at_once_audited_backed_up_and_revertible(ruled, tmp_path):
    learned, case = texts(ruled), {"temp": 39.5}
    edit_definition(ruled, reasoner={"kind": "rules"})
    assert ruled.query("clinic", case).solution == "flu"
    moved(ruled, 39.8765, reason="New guideline")
    assert ruled.query("clinic", case).solution == "cold"
    assert ruled.match_rules("clinic", case).solution == "cold"
    [event] = events(ruled, "rules-adapt")
    assert (event["reason"], event["version"], event["reclassified"]) == ("New guideline", 2, 0)
    assert "39.8765" not in ruled.export_audit(tmp_path / "trail.jsonl").file.read_text()

    assert accepted(ruled.revert_rules, "clinic", 1).lost == ["L1: " + texts(ruled, version=2)[0]]
    copy = Workspace(ruled.backup(tmp_path / "copy").folder)
    assert [one.action for one in copy.rule_history("clinic")] == ["learn", "adapt", "revert"]
    assert texts(copy) == learned


def test_of_two_experts_who_saw_one_version_only_one_succeeds(ruled):
    requests = [{"sub_rule": "L1", "threshold": 39}, {"rule": 1, "conclusion": "flu"}]
    tokens = [ruled.adapt_rules("clinic", **request).token for request in requests]
    with ThreadPoolExecutor() as pool:
        tries = [
            pool.submit(ruled.adapt_rules, "clinic", accept=token, **request)
            for request, token in zip(requests, tokens, strict=True)
        ]
    assert {type(one.exception()) for one in tries} == {type(None), RefusedError}
    assert (len(ruled.rule_history("clinic")), len(events(ruled, "refuse"))) == (2, 1)


@one_database
def test_a_preview_lapses_only_if_a_new_case_would_be_reclassified(ruled):
    request = {"sub_rule": "L1", "threshold": 39.5}
    token = ruled.adapt_rules("clinic", **request).token
    ruled.retain("clinic", patients(2, 60))
    assert ruled.adapt_rules("clinic", **request).token == token
    ruled.retain("clinic", [{"id": "new", "temp": 39.2, "dx": "flu"}])
    with pytest.raises(RefusedError, match="Preview it again"):
        ruled.adapt_rules("clinic", accept=token, **request)


def test_an_altered_version_is_found_and_answers_nothing(ruled):
    sql(ruled, "UPDATE rule_versions SET content = replace(content, 'flu', 'cold')")
    assert ruled.verify().faults == ["Version 1 of the rules of clinic was altered."]
    with pytest.raises(MaintainerError, match="does not match the audit trail"):
        ruled.match_rules("clinic", {"temp": 40})
    sql(ruled, "DELETE FROM rule_versions")
    assert ruled.verify().faults == ["Version 1 of the rules of clinic is missing."]


@one_database
def test_relearning_carries_a_change_over_or_says_that_it_is_lost(ruled):
    moved(ruled, 39.5)
    assert ruled.learn_rules("clinic").status == "unchanged"
    ruled.retain("clinic", patients(4, 60))
    assert accepted(ruled.learn_rules, "clinic").lost == []
    assert texts(ruled)[0].startswith("temp < 39.5")

    edit_definition(ruled, rules={"min_cases": 50})
    assert "Settings have changed" in ruled.rules("clinic").notes[0]
    change = ruled.learn_rules("clinic")
    assert (change.status, "39.5" in change.lost[0]) == ("preview", True)
    ruled.learn_rules("clinic", accept=change.token)
    assert ruled.rule_history("clinic")[-1].changes[-1] == "Gave up 1 accepted change"


@one_database
def test_a_commit_leaves_the_rules_and_show_scores_them_on_newer_cases(scanned):
    scanned.learn_rules("clinic")
    moved(scanned, 39.5)
    assert not scanned.rules("clinic").out_of_date
    scanned.approve(1)
    scanned.retain("clinic", [*patients(3, 60), {"id": "new", "temp": 39.2, "dx": "flu"}])
    found = scanned.rules("clinic", covered_by="L1")
    assert (found.version, found.out_of_date) == (2, True)
    assert vars(found.since) == {"cases": 4, "right": 3}
    assert (len(found.covered), "new" in found.covered) == (33, True)


@one_database
def test_a_labelled_case_gets_the_least_change_that_gives_it_its_class(ruled):
    case = {"temp": 39.2, "dx": "Cold"}
    accepted(ruled.adapt_rules, "clinic", case=case)
    assert texts(ruled)[0].startswith("temp < 39.3")
    assert ruled.adapt_rules("clinic", case=case).status == "unchanged"
    assert ruled.match_rules("clinic", "MRN0001").solution == "flu"


@one_database
def test_dates_read_as_dates(empty, tmp_path):
    days = [date(2024, 1, 1) + timedelta(n % 2 * 100 + n) for n in range(30)]
    cases = [{"id": f"p{n}", "seen": day, "dx": "ab"[n % 2]} for n, day in enumerate(days)]
    base_of(empty, tmp_path, cases)
    assert date.fromisoformat(empty.rules("own").sub_rules[0].threshold).month in (2, 3)
    accepted(empty.adapt_rules, "own", sub_rule="L1", threshold="31 March 2024")
    assert texts(empty, "own")[0].startswith("seen < 2024-03-31")
    with pytest.raises(InputError, match="ambiguous"):
        empty.adapt_rules("own", sub_rule="L1", threshold="01/02/2024")


@one_database
def test_a_set_takes_an_unseen_category_from_a_case_and_forgets_an_erased_one(empty, tmp_path):
    towns = ["Hull"] * 20 + ["York"] * 8 + ["Lonelyville"] * 4
    cases = [{"id": f"p{n}", "town": t, "dx": "ab"[t != "Hull"]} for n, t in enumerate(towns)]
    base_of(empty, tmp_path, cases)
    assert texts(empty, "own")[0] == "town in {lonelyville, york}"
    request = {"sub_rule": "L1", "categories": ["York", "Lonelyville", "Bath"]}
    with pytest.raises(InputError, match="Unknown town category"):
        empty.adapt_rules("own", **request)
    assert "bath" in empty.adapt_rules("own", case={"town": "Bath"}, **request).changes[0]
    accepted(empty.adapt_rules, "own", case={"town": "Bath"}, conclusion="b")
    edit_definition(empty, "own", reasoner={"kind": "rules"})
    assert [empty.query("own", {"town": t}).solution for t in ("BATH", "Hull")] == ["b", "a"]
    assert empty.query("own", {"town": "Ely"}).solution is None  # no case and no rule knows it
    empty.erase("own", where="town is Lonelyville", yes=True)
    assert texts(empty, "own")[0] == "town in {bath, york}"
    assert files_holding(empty.folder, "lonelyville") == []


@one_database
@pytest.mark.parametrize("is_struck", [False, True])
def test_erasing_moves_a_threshold_whose_other_case_has_changed_since(empty, tmp_path, is_struck):
    levels = {"erased": 47.31} | {f"p{crp}": crp for crp in (*range(1, 31), *range(100, 130))}
    cases = [{"id": one, "crp": crp, "dx": "ab"[crp > 99]} for one, crp in levels.items()]
    base_of(empty, tmp_path, cases)
    assert texts(empty, "own")[0] == "crp < 73.655 or missing"
    empty.retain("own", [{"id": "later", "crp": 60, "dx": "a"}])
    if is_struck:
        empty.invalidate("own", "p100", reason="Another patient's")
    else:
        empty.revise("own", "p100", values={"crp": 110})

    empty.erase("own", "erased")

    assert texts(empty, "own")[0] == "crp < 80.5 or missing"


def test_erasing_moves_a_learned_threshold_and_names_an_experts(ruled):
    learned = ruled.rules("clinic").sub_rules[0].threshold
    temps = {case["id"]: float(case["temp"]) for case in patients(60)}
    mirrored = {round(2 * float(learned) - temp, 3) for temp in temps.values()}
    gone = [one for one, temp in temps.items() if temp in mirrored and temp > 39]
    moved(ruled, temps[gone[0]], reason=f"For {gone[0]}")

    unreached = ruled.erase("clinic", gone).unreached
    assert "L1 in version 2 of the rules" in unreached[0]
    assert learned not in json.dumps(sql(ruled, "SELECT content FROM rule_versions"))
    assert ruled.rules("clinic", version=1).stored.right == 60 - len(gone)
    assert float(ruled.rules("clinic").sub_rules[0].threshold) == temps[gone[0]]
    assert ruled.rule_history("clinic")[1].reason == "For [id]"
    assert ruled.verify().ok


@one_database
def test_rules_that_no_longer_fit_the_columns_can_still_be_learned_again(ruled):
    moved(ruled, 39.5)
    edit_definition(ruled, columns={"temp": "category"})
    with pytest.raises(InputError, match="Learn them again"):
        ruled.rules("clinic")
    assert len(accepted(ruled.learn_rules, "clinic").lost) == 1
    assert "no longer fits" in ruled.erase("clinic", "MRN0001").unreached[0]


@one_database
def test_no_rule_asks_about_a_free_text(imported):
    edit_definition(imported, columns={"note": "text"}, similarity={"weights": {"note": 1}})
    imported.revise("clinic", "MRN0001", values={"temp": 37.1})  # so that notes would fit better
    imported.learn_rules("clinic")
    assert list(imported.rules("clinic").features) == ["temp"]


@one_database
def test_a_base_with_rules_can_be_erased_whole(ruled):
    ruled.erase("clinic", where="temp above 0", yes=True)
    assert ruled.rules("clinic").sub_rules[0].threshold == "0"
    assert ruled.verify().ok


@one_database
def test_a_faulty_request_names_its_fault_and_stores_nothing(ruled):
    for request, fault in [
        ({}, "Ask for one change"),
        ({"rule": 1}, "Ask for one change"),
        ({"case": {"temp": 39}, "threshold": 3}, "Ask for one change"),
        ({"sub_rule": "L9", "threshold": 1}, "Unknown sub-rule"),
        ({"sub_rule": "L1", "threshold": "warm"}, "not a number"),
        ({"sub_rule": "L1", "threshold": ""}, "not a number"),
        ({"sub_rule": "L1", "threshold": float("inf")}, "not a number"),
        ({"sub_rule": "L1", "categories": ["a"]}, "give a threshold"),
        ({"rule": 3, "conclusion": "flu"}, "no rule 3"),
        ({"rule": 1, "conclusion": "flue"}, "Did you mean 'flu'"),
        ({"case": {"tmp": 39}}, "Did you mean 'temp'"),
        ({"case": {"temp": ""}}, "no value"),
        ({"case": "nobody"}, "Unknown case"),
    ]:
        with pytest.raises((InputError, NotFoundError), match=fault):
            ruled.adapt_rules("clinic", **request)
    with pytest.raises(NotFoundError, match="no version 7"):
        ruled.revert_rules("clinic", 7)
    assert len(ruled.rule_history("clinic")) == 1


def towns():
    return [
        {"id": f"p{n}", "town": town, "dx": "yes" if town == "York" else "no", "fee": fee}
        for n, (town, fee) in enumerate([("Hull", "yes")] * 20 + [("York", "no")] * 10)
    ]


@one_database
@pytest.mark.parametrize(
    ("edited", "right"),
    [
        ('label = "fee"\ncolumns.dx = "ignore"', "no"),
        ('label = "dx"\ncolumns.fee = "ignore"\nexact = ["town"]', "yes"),
    ],
)
def test_rules_learned_for_another_label_or_spelling_are_not_used(empty, tmp_path, edited, right):
    shared = 'id = "id"\nreasoner.kind = "rules"\ncolumns.town = "category"\n'
    (first := tmp_path / "own.toml").write_text(f'{shared}label = "dx"\ncolumns.fee = "ignore"')
    empty.import_base("own", write_cases(tmp_path / "own.csv", towns()), definition=first)
    empty.learn_rules("own")
    accepted(empty.adapt_rules, "own", rule=1, conclusion="yes")
    (empty.folder / "bases/own.toml").write_text(shared + edited)

    with pytest.raises(InputError, match="Learn them again"):
        empty.match_rules("own", {"town": "York"})
    assert len(accepted(empty.learn_rules, "own").lost) == 1
    assert empty.query("own", {"town": "York"}).solution == right


@one_database
def test_a_threshold_sent_back_as_it_is_shown_stays_in_a_base_with_decimal_commas(ruled):
    moved(ruled, 39.125)
    edit_definition(ruled, reading={"decimal": ","})

    change = ruled.adapt_rules("clinic", sub_rule="L1", threshold="39.125", takes_missing=True)

    assert "to temp < 39.125 or missing" in change.changes[0]
    assert change.effect.reclassified == []


@one_database
def test_erasing_drops_a_category_that_an_experts_set_merely_left_out(empty, tmp_path):
    lone = {"id": "lone", "town": "Lonelyville", "dx": "no"}
    base_of(empty, tmp_path, [{key: case[key] for key in lone} for case in [*towns(), lone]])
    accepted(empty.adapt_rules, "own", sub_rule="L1", categories=["York"], takes_missing=True)

    empty.erase("own", "lone")

    assert files_holding(empty.folder, "lonelyville") == []


@one_database
def test_a_class_too_rare_for_a_rule_is_named(imported):
    imported.retain("clinic", [{"id": "rare", "temp": 42.5, "dx": "sepsis"}])

    said = [imported.learn_rules("clinic").changes, imported.rules("clinic").notes]

    assert all("No rule concludes sepsis" in lines[-1] for lines in said)


@one_database
def test_a_base_of_texts_alone_has_nothing_to_learn_rules_from(imported):
    edit_definition(
        imported, columns={"temp": "ignore", "note": "text"}, similarity={"weights": {"note": 1}}
    )
    with pytest.raises(InputError, match="number, date or category"):
        imported.learn_rules("clinic")


@one_database
def test_a_base_pruned_for_its_nearest_cases_still_yields_the_rules_of_all_its_cases(scanned):
    scanned.approve(1)
    scanned.learn_rules("clinic")

    assert scanned.status("clinic")[0].active < 10
    assert vars(scanned.rules("clinic").stored) == {"cases": 60, "right": 60}
