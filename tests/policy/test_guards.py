import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maintainer.config import Guards
from maintainer.evaluation import ACCURACY, RECALLS, score
from maintainer.policy.guards import Judge


def scores_of(before, after, labels, groups=None):
    labels = np.array(labels)
    groups = np.arange(len(labels)) if groups is None else np.array(groups)
    solved = np.array([before, after], np.int8)
    return score(solved, 1, labels, groups, np.bincount(labels) >= 10, np.array([[40.0, 50.0]]))


def failed(sizes, lost, won=(0, 0), **guards):
    """Name the guards that fail when each of two classes loses and wins so many cases."""
    before, after = [], []
    for size, losses, wins in zip(sizes, lost, won, strict=True):
        before += [1] * losses + [0] * wins + [1] * (size - losses - wins)
        after += [0] * losses + [1] * wins + [1] * (size - losses - wins)
    scores = scores_of(before, after, np.repeat([0, 1], sizes))
    judge = Judge.of(Guards(**guards), ("common", "rare"))
    names = [v.label or v.guard for v in judge.verdicts(scores, 0) if not v.passed]
    assert judge.passes(scores)[0] == (not names)
    return names


def test_accuracy_counts_one_standard_error_against_the_plan():
    assert failed((500, 500), (3, 4)) == []
    assert failed((500, 500), (4, 4)) == ["accuracy"]


def test_balanced_accuracy_may_lose_one_point():
    assert failed((1900, 100), (0, 2)) == []
    assert failed((1900, 100), (1, 2)) == ["balanced accuracy"]


def test_a_class_may_lose_one_case_but_not_two_if_that_is_over_five_points():
    assert failed((1000, 12), (0, 1), won=(200, 0)) == []
    assert failed((1000, 12), (0, 2), won=(200, 0)) == ["rare"]


def test_a_loss_of_over_two_points_fails_only_where_it_is_significant():
    assert failed((1000, 200), (0, 6), won=(100, 0)) == ["rare"]
    assert failed((1000, 200), (0, 26), won=(100, 20)) == []


def test_a_class_can_have_limits_of_its_own():
    strict = {"Rare": {"recall_loss": 0.5}}

    assert failed((1000, 200), (0, 2), won=(100, 0)) == []
    assert failed((1000, 200), (0, 2), won=(100, 0), classes=strict) == ["rare"]


def test_the_share_of_neighbours_is_a_guard_only_when_set():
    assert failed((50, 50), (0, 0), min_neighbours_kept=0.4) == []
    assert failed((50, 50), (0, 0), min_neighbours_kept=0.5) == ["neighbours"]


@pytest.mark.parametrize(("lost", "passes"), [(1, True), (5, True), (12, False)])
def test_a_second_opinion_fails_only_a_clear_miss(lost, passes):
    scores = scores_of([1] * 200, [0] * lost + [1] * (200 - lost), np.arange(200) % 2)

    verdicts = Judge.of(Guards(), ("a", "b")).clear_verdicts(scores, with_recalls=False)

    assert all(verdict.passed for verdict in verdicts) == passes


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=20, max_size=60))
def test_errors_are_the_textbook_ones_and_count_a_group_once(answers):
    before, after = np.array(answers, int).T
    labels, differences = np.arange(len(answers)) % 2, 100.0 * (after - before)

    once = scores_of(before, after, labels)
    twice = scores_of(*(np.tile(a, 2) for a in (before, after, labels, np.arange(len(labels)))))

    for measure, part in ((ACCURACY, differences), (RECALLS + 1, differences[labels == 1])):
        assert once.gains[0, measure] == pytest.approx(part.mean(), abs=1e-6)
        error = part.std(ddof=1) / len(part) ** 0.5
        assert once.errors[0, measure] == pytest.approx(error, abs=1e-6)
    assert twice.errors == pytest.approx(once.errors, abs=1e-6)
