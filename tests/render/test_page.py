"""What the report says in each state. The browser's view of it is in test_in_browser.py."""

import re
import shlex
import tomllib
from html import unescape

import pytest
from sample_reports import (
    LABELS,
    class_change,
    comparison,
    competitor,
    findings,
    guard,
    html,
    report,
    survey,
)

from maintainer.config import Condition, Definition, ScanSettings
from maintainer.plan.figures import Paired
from maintainer.render import NotDue, Provenance, report_json


def words(page, element=None):
    """Return the text of the page, or of the element with an id."""
    if element:
        page = re.search(rf'<(\w+)[^>]* id="{element}".*?</\1>', page, re.S)[0]
    page = re.sub(r"<style>.*?</style>|</?(?:b|bdi|a|code)\b[^>]*>", "", page, flags=re.S)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", page)).split())


def pasted(page, element):
    return tomllib.loads(unescape(re.search(rf'<pre id="{element}">(.*?)</pre>', page, re.S)[1]))


@pytest.fixture(scope="module")
def pending():
    return html(report())


def test_the_verdict_gives_the_sizes_and_the_headline_rather_than_the_choosing_folds(pending):
    verdict = words(pending, "verdict")

    assert "This plan would remove 210 of 300 cases and keep 90." in verdict
    assert "answered 96.3% correctly, against 96.9% with every case kept." in verdict
    assert "hyper 100 30 94.0% 92.5% \N{MINUS SIGN}1.5 ✓ Passes" in words(pending, "classes")


@pytest.mark.parametrize(
    "caveat", ["describe the procedure", "“Before” is the never-pruned base", "flatter it a little"]
)
def test_the_report_says_what_its_figures_are(pending, caveat):
    assert caveat in words(pending)


def test_two_named_policies_stand_beside_the_choice_and_the_rest_in_the_appendix(pending):
    beside, appendix = words(pending, "side-by-side"), words(pending, "appendix")

    assert re.findall(r"What (\S+) does\.", beside) == ["margin", "master-symptom", "footprint"]
    assert sorted(re.findall(r"What (\S+) does\.", appendix)) == ["cnn", "random"]


def test_the_same_report_gives_the_same_bytes_whatever_the_users_matplotlib_settings(pending):
    import matplotlib

    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "black"}):
        assert html(report()) == pending


def test_a_blocked_plan_leads_with_the_failing_class_and_offers_no_plain_approval():
    guards = [guard("accuracy"), *(guard("recall", name != "hypo", name) for name in LABELS)]

    page = html(report(findings(blocked=True, guards=guards)))

    assert "This plan is blocked." in words(page, "verdict")
    assert re.search(r"Points hypo [^✓]* ✕ Fails normal", words(page, "classes"))
    assert words(page, "guards").startswith("Do the guards pass? No.")
    assert "✕ Fails Recall. The loss of recall for hypo goes past" in words(page, "guards")
    assert "maintainer approve" not in words(page)


def test_a_passing_plan_owns_up_to_a_headline_that_is_past_its_limits(pending):
    recalls = comparison().recalls | {"hypo": Paired(before=90, after=82, standard_error=6)}
    headline = comparison(after=94.9).model_copy(update={"recalls": recalls})

    page = html(report(findings(headline=headline)))

    assert "accuracy fell by 2.0 points, past the limit of 1" in words(page, "verdict")
    assert "Points hypo 100 30 90.0% 82.0% ▲" in words(page, "classes")
    assert "▲" not in words(pending)


def test_a_whole_base_that_misses_its_budget_shows_the_failing_guard():
    whole = findings(policy="never-pruned", after=300, removals=0, guards=[guard("size", False)])

    page = html(report(whole, plan=None))

    assert "it fails a guard" in words(page, "verdict")
    assert "✕ Fails Size." in words(page, "guards")


def test_a_base_that_stays_whole_says_why():
    whole = findings(policy="never-pruned", after=300, removals=0, notes=["Classes overlap."])

    page = html(report(whole, plan=None))

    assert "The base stays whole, with its 300 cases." in words(page, "verdict")
    assert "footprint loses too much." in words(page, "guards")
    assert "Classes overlap." in words(page, "guards")


def test_restorations_are_counted_and_listed_apart_from_removals():
    page = html(report(findings(before=80, after=90, removals=1, restorations=11)))

    assert "remove 1 of 80 cases and restore 11 retired cases, making 90" in words(page, "verdict")
    removed, restored = words(page, "changes").split("11 restorations")
    assert removed.count("Kept cases answer it") == 1
    assert restored.count("Newer cases need it") == 11


def test_a_plan_without_held_out_figures_claims_no_pass():
    nothing = dict.fromkeys(["headline", "selection", "rescaled"])

    page = html(report(findings(**nothing, guards=[], competitors=[], alternatives=[])))

    assert "accuracy is not measured" in words(page, "verdict")
    assert "Passes" not in words(page)


def test_a_rare_class_is_not_measurable_and_the_floor_names_what_it_saved():
    rare = class_change("rabies", evidence=2, before=2, after=2, measurable=False, saved_by_floor=2)

    text = words(html(report(findings(classes=[*map(class_change, LABELS), rare]))), "classes")

    assert "rabies 2 2 not measurable Kept whole" in text
    assert "Saved by the class floor from removal by the policy: rabies (2 cases)." in text


def test_a_class_that_is_kept_whole_has_its_fall_in_recall_explained(pending):
    classes = [class_change("normal"), class_change("hyper"), class_change("hypo", after=100)]

    text = words(html(report(findings(classes=classes))), "classes")

    assert "Kept whole, yet recall falls: hypo. The test makes the whole choice again" in text
    assert "Kept whole" not in words(pending, "classes")


def test_a_report_promises_no_approval_where_the_base_commits_by_itself(pending):
    automatic = Provenance("hash", Definition(label="dx", auto_commit=True), {})

    verdict = words(html(report(provenance=automatic)), "verdict")

    assert "committed without a person's approval" in verdict
    assert "until the plan is approved" not in verdict
    assert "until the plan is approved" in words(pending, "verdict")


def test_a_scan_that_was_not_due_says_why_and_names_the_waiting_plan():
    outcome = NotDue(survey(), "The base grew by 2%.", pending_plan=4)

    verdict = words(html(report(outcome=outcome, plan=None, status="unchanged")), "verdict")

    assert "The base grew by 2%. Plan 4 was still waiting" in verdict


@pytest.mark.parametrize(("policy", "option"), [("auto", []), ("cnn", ["--policy", "cnn"])])
def test_each_objective_has_a_command_that_a_shell_reads_back(policy, option):
    base = "ward 3; it's $HOME"

    page = html(report(findings(requested_policy=policy), base=base))

    command = unescape(re.search(r">(maintainer scan[^<]*most-accurate)<", page)[1])
    expected = ["maintainer", "scan", base, *option, "--objective", "most-accurate"]
    assert shlex.split(command) == expected


def test_the_newest_cases_and_the_changed_neighbours_have_their_figures():
    text = words(html(report(findings(newest=comparison(after=88.8)))), "checks")

    assert "On the 300 newest cases, the reduced base answered 88.8% correctly" in text
    assert "five most similar cases that stay 31.0%" in text


def test_inferred_symptoms_are_marked_and_paste_back_as_the_same_conditions():
    symptoms = (
        Condition(column='a "b" <c>', one_of=("x\\y", "高", 2)),
        Condition(column="t4", outside=(5, 12.5)),
    )

    page = html(report(findings(survey=survey(symptoms=symptoms, symptoms_inferred=True))))

    assert "Inferred from the data" in words(page, "symptoms")
    assert ScanSettings(**pasted(page, "symptoms-toml")).master_symptoms == symptoms


def test_the_settings_paste_back_but_a_rule_that_names_a_patient_is_left_out():
    public = Definition(label="dx", seed=9, guards={"classes": {"a.b": {"class_floor": 5}}})
    private = public.model_copy(update={"protect": (Condition(column="id", equals="MRN-77"),)})
    value = report(provenance=Provenance("hash", private, {}))

    page = html(value)

    assert Definition(**pasted(page, "settings-toml")) == public
    assert "MRN-77" not in page + report_json(value).decode()


def test_a_file_outside_a_workspace_goes_by_its_own_ids_and_has_nothing_to_approve():
    ids = {number: f"P{number}" for number in range(300)}

    text = words(html(report(ids=ids, plan=None, revision=None)))

    assert "P11 normal auxiliary 1.00 Kept cases answer it P8, P9" in text
    assert not re.search(r"#\d|maintainer (approve|scan)", text)


def test_a_policy_may_keep_nothing_and_have_no_curve():
    empty = competitor("margin", 0).model_copy(update={"kept_percent": 0.0, "curve": []})

    assert 'id="curve"' in html(report(findings(competitors=[empty])))


def test_a_million_changes_and_a_thousand_long_labels_stay_under_two_megabytes():
    labels = [f"{'<&' * 100}{number}" for number in range(1000)]
    crowded = findings(
        labels,
        removals=900_000,
        restorations=100_000,
        classes=[class_change(label, saved_by_floor=1) for label in labels],
        survey=survey(labels, points=20_000),
    )

    page = html(report(crowded))

    assert len(page.encode()) < 2_000_000
    assert "All 900,000 are in plan 7.csv" in words(page, "changes")
    assert "<&999 100 30" in words(page, "appendix")
