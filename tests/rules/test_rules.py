"""Learning, matching and adapting rules."""

import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from small_bases import cases_of, example, mixed, on_a_line

from maintainer import rules
from maintainer.cases import UNLABELLED, Cases, Feature
from maintainer.config import Clustering
from maintainer.config.rules import RuleSettings
from maintainer.errors import MaintainerError, RefusedError, SettingsError
from maintainer.rules import RuleSet
from maintainer.rules.values import Fork, Question, Rule

USUAL, FINE = RuleSettings(), RuleSettings(min_cases=1, min_gain=0)


def table(*records, labels=None):
    """Build cases from dicts, each table with its own codes. None is missing."""
    features, columns = [], []
    for name in records[0]:
        cells = [record[name] for record in records]
        names = tuple(sorted({cell for cell in cells if isinstance(cell, str)}))
        features.append(Feature(name, names if names or name not in ("age", "f0", "f1") else None))
        columns.append([names.index(cell) if cell in names else cell for cell in cells])
    classes, codes = np.unique(list(labels or "?" * len(records)), return_inverse=True)
    return Cases.build(features, np.array(columns, float).T, classes.tolist(), codes)


def rule_set(questions, paths):
    return RuleSet(
        forks=[Fork(learned=Question(**{"missing": "R"} | asked)) for asked in questions],
        rules=[Rule(sub_rules=path.split(), conclusion=end) for path, end in paths.items()],
    )


def cut_at(threshold, low="a", high="b", column="f0"):
    return rule_set([{"column": column, "threshold": threshold}], {"L1": low, "R1": high})


# The paths, and age < 55.5 as L2, are the paper's. The other sets only stand in for its figure's.
PAPER = rule_set(
    [
        {"column": "thal", "categories": ["normal"]},
        {"column": "age", "threshold": 55.5},
        {"column": "slope", "categories": ["up"]},
        {"column": "sex", "categories": ["female"]},
        {"column": "exang", "categories": ["no"]},
    ],
    {
        "L1 L2": "0",
        "L1 R2 L3": "0",
        "L1 R2 R3 L4 L5": "0",
        "L1 R2 R3 L4 R5": "1",
        "L1 R2 R3 R4": "1",
        "R1": "1",
    },
)
FIRST = {"thal": "normal", "age": 56, "slope": None, "sex": "male", "exang": None}
WHOLE = FIRST | {"slope": "flat", "exang": "no"}
STORED = table(*(WHOLE | {"age": age} for age in (30, 55, 56, 56, 57, 70)), labels="000111")


def likenesses(learned, record):
    found = rules.match(learned, table(record), USUAL)
    return found, {" ".join(learned.rule(each.rule).sub_rules): each for each in found.rules}


def test_the_papers_first_patient_matches_in_part_with_the_papers_figures():
    found, to = likenesses(PAPER, FIRST)

    assert (found.outcome, found.sub_rules) == ("partial", ("L1", "R2", "R4"))
    best = found.rules[0]
    assert best == to["L1 R2 R3 R4"]
    assert (best.similarity, best.score, best.inserts, best.unmet) == (0.75, 1, 1, ("R3",))
    assert to["L1 R2 L3"].similarity == pytest.approx(0.667, abs=5e-4)
    assert (to["R1"].similarity, to["R1"].score) == (0, 3)


def test_the_proposal_for_the_first_patient_is_the_papers_change_with_the_papers_figures():
    offered = rules.propose(PAPER, table(FIRST), STORED, USUAL)
    adapted = rules.apply(PAPER, next(a for a in offered if a.conclusion == "0").changes)
    found, to = likenesses(adapted, FIRST)

    assert [adapted.sub_rules[name] for name in ("L2", "R2")] == [
        "age < 57",
        "age >= 57 or missing",
    ]
    assert (found.outcome, found.sub_rules) == ("full", ("L1", "L2", "R4"))
    assert to["L1 L2"].similarity == 1
    second = to["L1 R2 R3 R4"]
    assert (second.similarity, second.score, second.inserts, second.substitutions) == (0.5, 2, 1, 1)
    assert to["L1 R2 L3"].similarity == pytest.approx(0.333, abs=5e-4)


def test_a_case_that_meets_no_sub_rule_matches_nothing_but_still_has_an_answer():
    found, _ = likenesses(PAPER, dict.fromkeys(FIRST))

    assert (found.outcome, found.sub_rules, found.covered_by) == ("none", (), 6)


def test_a_severe_column_is_changed_last():
    def cheapest(**severities):
        offered = rules.propose(PAPER, table(WHOLE), STORED, RuleSettings(severities=severities))
        return next(a for a in offered if a.conclusion == "0")

    assert (cheapest().rule, cheapest().cost) == (1, pytest.approx(1.5 / 40))
    assert (cheapest(age=100, sex=2).rule, cheapest(age=100, sex=2).cost) == (2, 1)
    with pytest.raises(SettingsError, match="Did you mean 'age'"):
        cheapest(agge=2)


def test_a_preview_names_the_reclassified_cases_and_each_classs_gain_or_loss():
    adapted = rules.apply(PAPER, [rules.edit_sub_rule(PAPER, STORED, "r2", threshold=57)])

    seen = rules.preview(PAPER, adapted, STORED)

    assert (seen.rows.tolist(), seen.was, seen.becomes) == ([2, 3], ("1", "1"), ("0", "0"))
    assert vars(seen.overall) == {"cases": 6, "before": 5, "after": 5}
    assert {name: (t.before, t.after) for name, t in seen.classes.items()} == {
        "0": (2, 3),
        "1": (3, 2),
    }
    assert seen.idle == (2, 3, 4, 6)


def test_each_sub_rule_and_rule_lists_the_cases_that_it_covers():
    covered = {key: rows.tolist() for key, rows in rules.coverage(PAPER, STORED).items()}

    assert (covered["L2"], covered["R2"], covered["R1"]) == ([0, 1], [2, 3, 4, 5], [])
    assert [covered[number] for number in range(1, 7)] == [[0, 1], [], [], [], [2, 3, 4, 5], []]


def test_a_set_given_to_one_sub_rule_leaves_the_rest_to_its_sibling():
    move = rules.edit_sub_rule(PAPER, STORED, "R3", categories=["UP"], takes_missing=False)

    worded = rules.apply(PAPER, [move]).sub_rules

    assert (worded["L3"], worded["R3"]) == ("slope in {flat} or missing", "slope not in {flat}")


@pytest.mark.parametrize(
    ("sub_rule", "change", "message"),
    [
        ("L9", {"threshold": 1}, "Unknown sub-rule"),
        ("L1", {"threshold": 1}, "holds categories"),
        ("L2", {"categories": ["x"]}, "holds numbers"),
        ("L2", {"threshold": float("nan")}, "finite"),
        ("L3", {"categories": ["flatt"]}, "Did you mean 'flat'"),
        ("L2", {}, "Say what to change"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(sub_rule, change, message):
    with pytest.raises(MaintainerError, match=message):
        rules.edit_sub_rule(PAPER, STORED, sub_rule, **change)


def test_a_change_made_for_earlier_rules_is_refused():
    move = rules.edit_sub_rule(PAPER, STORED, "L2", threshold=57)
    moved = rules.apply(PAPER, [move])

    for stale in (move, rules.edit_conclusion(PAPER, STORED, 1, "1")):
        with pytest.raises(RefusedError, match="have changed"):
            rules.apply(moved, [stale])


@pytest.mark.parametrize(
    "paths", [["L1"], ["L1", "R1", ""], ["L1", "R2"], ["L1", "R1 L1", "R1 R1"]]
)
def test_rules_that_are_no_whole_tree_cannot_be_loaded(paths):
    with pytest.raises(ValidationError):
        rule_set([{"column": "age", "threshold": 1}], dict.fromkeys(paths, "a"))


def test_a_categorys_split_is_a_set_and_an_unseen_one_goes_with_the_most_cases():
    sites = "pqrst" * 20
    cases = table(*({"site": s} for s in sites), labels=["b" if s in "qs" else "a" for s in sites])

    learned = rules.learn(cases, USUAL)

    assert learned.worded(1) == "if (site in {q, s}) then b"
    later = table({"site": "new"}, {"site": "s"}, {"site": None}, labels="bab")
    assert [later.classes[code] for code in rules.answer(learned, later)] == ["a", "b", "a"]


@pytest.mark.parametrize(("gaps", "side"), [("a", "L1"), ("b", "R1")])
def test_missing_values_go_the_way_that_the_cases_show(gaps, side):
    cases = on_a_line("a" * 20 + "b" * 20 + gaps * 10, [1.6] * 20 + [1.71] * 20 + [np.nan] * 10)

    worded = rules.learn(cases, USUAL).sub_rules

    assert worded == {"L1": "f0 < 1.655", "R1": "f0 >= 1.655"} | {side: worded[side]}
    assert worded[side].endswith("1.655 or missing")


def test_a_fork_on_missingness_is_met_by_a_missing_value():
    cases = on_a_line("a" * 20 + "b" * 20, [*range(20)] + [np.nan] * 20)

    learned = rules.learn(cases, USUAL)

    assert learned.sub_rules == {"L1": "f0 is missing", "R1": "f0 is known"}
    assert rules.match(learned, cases.take([39]), USUAL).outcome == "full"


def test_rules_outlive_a_change_in_a_classs_spelling_and_a_class_that_is_gone():
    learned, cases = cut_at(0.5, low="Well", high="ill"), on_a_line(["well", "other"])

    assert rules.answer(learned, cases).tolist() == [0, rules.OTHER_CLASS]
    assert not len(rules.preview(learned, cut_at(0.5, low="well", high="ill"), cases).rows)


def test_timestamps_a_second_apart_are_told_apart():
    cases = on_a_line("ab" * 10, [1.7e9, 1.7e9 + 1] * 10)

    assert (rules.answer(rules.learn(cases, USUAL), cases) == cases.labels).all()


def test_twins_and_subjects_stay_on_one_side_of_each_holdout():
    cases = replace(mixed(400), subjects=np.arange(400) // 2)
    learner = rules.Learner.prepare(cases, USUAL)
    rows = learner.order[learner.order % 7 > 0]

    for training, share in zip(learner.holdouts(rows), (0.9, 0.8, 0.7, 0.6), strict=True):
        assert training.mean() == pytest.approx(share, abs=0.03)
        for links in (cases.twins, cases.subjects):
            assert not set(links[rows[training]]) & set(links[rows[~training]])


@pytest.mark.parametrize("per_cluster", [False, True])
def test_the_labels_names_change_nothing(per_cluster):
    cases, chosen = mixed(120), RuleSettings(per_cluster=per_cluster)
    renamed = cases_of(cases.values, [f"z{9 - label}" for label in cases.labels], nominal=[2])

    first, second = rules.learn(cases, chosen), rules.learn(renamed, chosen)

    assert (first.forks, first.clusters) == (second.forks, 3 if per_cluster else 1)
    assert (rules.answer(first, cases) == rules.answer(second, renamed)).all()


def test_values_outside_the_mask_and_unlabelled_cases_teach_nothing():
    cases, mask = mixed(150, messy=False), np.arange(150) % 3 > 0
    altered = replace(cases, values=np.where(mask[:, None], cases.values, -cases.values))
    learner = pickle.loads(pickle.dumps(rules.Learner.prepare(cases, FINE)))

    assert learner.learn(mask) == rules.Learner.prepare(altered, FINE).learn(mask)
    labels = np.where(cases.labels == 2, UNLABELLED, cases.labels)
    learned = rules.learn(replace(cases, labels=labels), FINE)
    assert {rule.conclusion for rule in learned.rules} == set(cases.classes[:2])
    with pytest.raises(MaintainerError, match="one labelled case"):
        learner.learn(np.zeros(150, bool))


def test_heart_has_its_cases_and_rules_beat_its_commonest_class_on_unseen_ones():
    heart = example("heart")[0].cases
    aside = np.arange(len(heart)) % 4 == 0
    cholesterol = heart.values[:, [f.name for f in heart.features].index("cholesterol")]

    learned = rules.learn(heart.take(~aside), USUAL)

    assert (heart.class_sizes().tolist(), np.nanmin(cholesterol)) == ([411, 509], 85)
    assert (rules.answer(learned, heart) == heart.labels)[aside].mean() > 0.72  # against 0.55


LINE = on_a_line("a" * 20 + "b" * 20)
MOVED = rules.apply(cut_at(19.5), [rules.edit_sub_rule(cut_at(19.5), LINE, "L1", threshold=22)])
ADAPTED = rules.apply(MOVED, [rules.edit_conclusion(MOVED, LINE, 2, "a")])


def test_changes_are_carried_through_relearning_again_and_again():
    once = rules.carry_over(ADAPTED, cut_at(18.5), LINE)
    twice = rules.carry_over(once.rules, cut_at(22, high="a"), LINE)
    thrice = rules.carry_over(twice.rules, cut_at(20.5), LINE)

    assert (len(thrice.carried), thrice.lost) == (2, [])
    assert thrice.rules.worded(2) == "if (f0 >= 22 or missing) then a"


def test_a_change_that_finds_no_place_is_named():
    relearned = rules.carry_over(ADAPTED, cut_at(4.5), LINE)

    assert relearned.rules == cut_at(4.5)
    assert [change.split(";")[0] for change in relearned.lost] == [
        "L1 from f0 < 19.5 to f0 < 22",
        "rule 2: if (f0 >= 22 or missing) then a (no new rule covers much the same cases)",
    ]


def test_a_moved_category_keeps_its_company_when_the_set_is_listed_from_the_other_side():
    cases = table(*({"site": site} for site in "p" * 10 + "q" * 10 + "r"))
    old = rule_set([{"column": "site", "categories": ["p"]}], {"L1": "a", "R1": "b"})
    new = rule_set([{"column": "site", "categories": ["q", "r"]}], {"L1": "b", "R1": "a"})
    old = rules.apply(old, rules.propose(old, table({"site": "r"}), cases, USUAL)[1].changes)

    assert rules.carry_over(old, new, cases).rules.worded(1) == "if (site in {q}) then b"


def meets(question, side, record):
    """Read one sub-rule on its own, as a person would."""
    value = record[question.column]
    if value is None:
        return side == question.missing
    if question.threshold is not None:
        return value < question.threshold if side == "L" else value >= question.threshold
    return (value in question.categories) == (side == "L")


NUMBERS = st.none() | st.floats(-1e17, 1e17) | st.floats(-3, 7) | st.integers(-3, 7)
CATEGORIES = [None, "p", "q", "r", "s", "new"]
RECORDS = st.fixed_dictionaries({"f0": NUMBERS, "f1": NUMBERS, "f2": st.sampled_from(CATEGORIES)})


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(
    seed=st.integers(0, 99),
    size=st.sampled_from([60, 30, 3]),
    per_cluster=st.booleans(),
    arrivals=st.lists(st.tuples(RECORDS, st.integers(0, 30)), min_size=1, max_size=3),
)
def test_an_accepted_proposal_covers_its_case_and_leaves_no_overlap_or_gap(
    seed, size, per_cluster, arrivals
):
    stored, chosen = mixed(size, seed, gap=1), FINE.model_copy(update={"per_cluster": per_cluster})
    learned = original = rules.learn(stored, chosen, seed, Clustering(clusters=2))
    for record, pick in arrivals:
        case = table(record)
        offered = rules.propose(learned, case, stored, chosen)
        accepted = offered[pick % len(offered)]
        learned = RuleSet.model_validate_json(
            rules.apply(learned, accepted.changes).model_dump_json()
        )
        found = rules.match(learned, case, chosen)
        assert found.outcome == "full"
        assert found.covered_by == found.rules[0].rule == accepted.rule

    questions = [fork.question for fork in learned.forks]
    edges = [
        [None, -1e18, 1e18, *(q.threshold for q in questions if q.column == name)][:7]
        for name in ("f0", "f1")
    ]
    probes = [
        dict(zip(("f0", "f1", "f2"), cells, strict=True)) for cells in product(*edges, CATEGORIES)
    ]
    for probe, number in zip(probes, rules.covering(learned, table(*probes)), strict=True):
        assert [number] == [
            n
            for n, rule in enumerate(learned.rules, 1)
            if rule.cluster == learned.rule(number).cluster
            and all(meets(questions[int(s[1:]) - 1], s[0], probe) for s in rule.sub_rules)
        ]
    assert rules.carry_over(learned, original, stored).rules == learned
    relearned = rules.carry_over(learned, rules.learn(stored, chosen, seed + 1), stored)
    assert len(relearned.carried + relearned.lost) == sum(
        fork.edit is not None for fork in learned.forks
    )


def test_rules_match_columns_and_classes_as_the_base_does():
    cases = table({"max rate": "x"}, labels=["1.0"])
    learned = rule_set([{"column": "Max_Rate", "categories": ["x"]}], {"L1": "1", "R1": "0"})

    assert rules.answer(learned, cases).tolist() == [0]
