import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB
from small_bases import cases_of, mixed, propose

from maintainer.config import ScanSettings, checked
from maintainer.config.measure import Similarity
from maintainer.config.reasoner import Taxonomy
from maintainer.errors import SettingsError
from maintainer.reasoning import Reasoner
from maintainer.reasoning.priors import from_relevance
from maintainer.similarity import measure_of

# One feature with the categories p, q, r and s: class a holds p p p q, and class b q q r r.
SIGNS = cases_of([0, 0, 0, 1, 1, 1, 2, 2], "aaaabbbb", nominal=[0])
P, Q, R, S = np.arange(4.0).reshape(4, 1, 1)


def reasoner_of(k=1, **taxonomy):
    return {"kind": "taxonomy", "k": k, "taxonomy": taxonomy}


def guided(cases, **given):
    return Reasoner(ScanSettings(reasoner=reasoner_of(**given))).fit(cases)


def test_the_m_estimate_blends_a_prior_with_the_counts():
    priors = {"a": {"f0": {"shares": {"q": 0.7}}}}

    found = guided(SIGNS, m=6, priors=priors).solve(Q)

    a, b = (6 * 0.7 + 1) / (6 + 4), (6 * 0.25 + 2) / (6 + 4)
    assert found.support[0] == pytest.approx([a / (a + b), b / (a + b)])
    assert (found.labels[0], guided(SIGNS, m=6).solve(Q).labels[0]) == (0, 1)


def test_without_priors_it_is_scikit_learns_naive_bayes():
    lots = np.random.default_rng(0)
    cases = cases_of(lots.integers(4, size=(80, 3)), lots.choice(list("abc"), 80), nominal=range(3))

    theirs = CategoricalNB(alpha=0.5).fit(cases.values, cases.labels).predict_proba(cases.values)

    assert guided(cases, m=2).solve(cases.values).support == pytest.approx(theirs)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(relevance=st.floats(0, 1), size=st.integers(2, 9), named=st.integers(1, 9))
def test_a_relevance_sets_the_entropy_and_keeps_the_order(relevance, size, named):
    shares = from_relevance(relevance, np.arange(size).clip(max=named))

    entropy = -(shares * np.log2(shares.clip(1e-300))).sum()
    assert entropy == pytest.approx((1 - relevance) * np.log2(size), abs=1e-6)
    assert shares.sum() == pytest.approx(1)
    assert (np.diff(shares) <= 0).all()


def test_a_class_takes_its_familys_prior_unless_it_has_its_own():
    expects_s, expects_p = ({"f0": {"relevance": 0.9, "order": [name]}} for name in "sp")
    tree = {"all": ["some", "a"], "some": ["b"]}

    inherited = guided(SIGNS, tree=tree, priors={"all": expects_p, "some": expects_s})
    own = guided(SIGNS, tree=tree, priors={"all": expects_s, "b": expects_p})

    assert inherited.solve(S).support[0, 1] > 0.9
    assert own.solve(S).support[0, 0] > 0.9


def test_a_missing_or_unseen_value_says_nothing():
    found = guided(SIGNS).solve(np.array([[np.nan], [9]]))

    assert found.support.tolist() == [[0.5, 0.5]] * 2
    assert guided(SIGNS).tied_rivals(found).tolist() == [1, 1]


def test_one_class_is_searched_by_heom_and_several_by_hvdm():
    cases = mixed(120, gap=1)

    found = guided(cases, k=3, most_classes=2).solve(cases.values)

    assert set(found.searched.sum(axis=1)) == {1, 2}
    indexes = [measure_of(Similarity(measure=name)).fit(cases) for name in ("heom", "hvdm")]
    for row, classes in enumerate(found.searched):
        index, among = indexes[classes.sum() - 1], classes[cases.labels]
        rows, distances = index.nearest(cases.values[[row]], 3, among=among)
        assert found.neighbours.rows[row].tolist() == rows[0].tolist()
        assert found.neighbours.distances[row].tolist() == distances[0].tolist()
        assert classes.sum() == 1 + (found.support[row].max() < 0.9)


def test_a_filter_narrows_the_search_but_not_the_diagnosis():
    found = guided(SIGNS).solve(P, among=SIGNS.labels == 1)

    assert found.labels[0] == 0
    assert found.searched.tolist() == [[False, True]]


@pytest.mark.parametrize(
    ("taxonomy", "message"),
    [
        ({"features": ["f9"]}, "f9"),
        ({"priors": {"c": {"f0": {"shares": {"p": 1}}}}}, "class 'c'"),
        ({"priors": {"a": {"f1": {"shares": {"p": 1}}}}}, "f1"),
        ({"tree": {"x": ["a"]}}, "'b', which it leaves out"),
        ({"tree": {"a": ["b"]}}, "'a' is a family"),
    ],
)
def test_a_taxonomy_that_does_not_fit_the_cases_is_refused(taxonomy, message):
    with pytest.raises(SettingsError, match=message):
        propose(SIGNS, reasoner=reasoner_of(**taxonomy))


@pytest.mark.parametrize(
    ("taxonomy", "message"),
    [
        ({"tree": {"x": ["y"], "y": ["x"]}}, "circle"),
        ({"tree": {"x": ["a"], "y": ["A"]}}, "twice"),
        ({"priors": {"a": {"f0": {"relevance": 0.5}}}}, "and an order"),
        ({"priors": {"a": {"f0": {"shares": {"p": 0.7, "q": 0.7}}}}}, "at most 1"),
    ],
)
def test_a_malformed_taxonomy_is_refused(taxonomy, message):
    with pytest.raises(SettingsError, match=message):
        checked(Taxonomy, taxonomy, "it")
