import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from similarity import naive_heom, naive_measures
from similarity.naive_measures import FEATURES, simulated
from small_bases import cases_of, kept_by, propose

from maintainer.cases import Cases, Evidence, Feature
from maintainer.config import checked
from maintainer.config.measure import Similarity
from maintainer.errors import InputError, LimitError, SettingsError
from maintainer.policy.catalogue import load_catalogue
from maintainer.similarity import Heom, check_scan_size, check_similarity, measure_of
from maintainer.similarity.agreement import agreement, compare_with_expert
from maintainer.similarity.indexes import blocked
from maintainer.similarity.indexes.embedded import EmbeddedIndex

ORDER = {"grade": ["low", "mid", "high"]}
WEIGHTS = {"age": 0.25, "site": 3, "smokes": 0}
TABLE = [[1, 0.7, 0.1], [0.6, 1, 0.5], [0, 0.4, 1]]
MATRICES = {
    "grade": {"function": "matrix", "categories": ORDER["grade"], "matrix": TABLE},
    "age": {"function": "matrix", "bins": [23, 27], "matrix": TABLE},
    "temp": {"function": "fuzzy", "spread": 0.9, "over": "smaller"},
}
MEASURES = {
    "heom": Similarity(),
    "ordered": Similarity(order=ORDER),
    "weighted": Similarity(order=ORDER, weights=WEIGHTS),
    "hvdm": Similarity(measure="hvdm"),
    "weighted hvdm": Similarity(measure="hvdm", order=ORDER, weights=WEIGHTS),
    "network": Similarity(measure="network"),
    "weighted network": Similarity(measure="network", order=ORDER, weights=WEIGHTS),
    "distance": Similarity(measure="local", order=ORDER, weights=WEIGHTS),
    "fuzzy": Similarity(measure="local", numbers={"function": "fuzzy"}),
    "matrix": Similarity(measure="local", local=MATRICES),
}
every_measure = pytest.mark.parametrize("similarity", MEASURES.values(), ids=MEASURES)


def all_distances(index, queries, size):
    rows, distances = index.nearest(queries, size)
    return np.take_along_axis(distances, np.argsort(rows, axis=1), axis=1)


@every_measure
@settings(derandomize=True, deadline=None, max_examples=8, database=None)
@given(st.integers(0, 999), st.integers(8, 60), st.sampled_from([2, 3]), st.sampled_from([0, 0.2]))
def test_each_measure_agrees_with_its_naive_version(similarity, seed, size, classes, gaps):
    cases, queries = simulated(size, seed, classes, gaps), simulated(5, seed + 1, gaps=0.15).values
    queries[0, 2], queries[1, 0] = 7, 90  # an unseen category, and a number far out of range

    found = all_distances(measure_of(similarity).fit(cases), queries, size)

    expected = [naive_measures.distances(similarity, cases, query) for query in queries]
    np.testing.assert_allclose(found, expected, rtol=1e-8, atol=1e-12)


@every_measure
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_a_search_is_the_start_of_the_whole_ranking_with_ties_by_row(similarity, gaps):
    cases, rng = simulated(700, gaps=gaps), np.random.default_rng(0)
    index, queries, skip = measure_of(similarity).fit(cases), cases.values[:20], np.arange(20)
    table = all_distances(index, queries, len(cases))

    for k, share in ((1, 1), (7, 0.5), (300, 0.9), (9, 0.005), (2, 0), (0, 1)):
        among = rng.random(len(cases)) < share
        found = index.nearest(queries, k, among=among, skip=skip)
        rows, distances = naive_heom.first(table, k, among, skip)
        np.testing.assert_array_equal(found.rows, rows)
        np.testing.assert_array_equal(found.distances, distances)


def test_the_blocked_search_gives_the_very_answers_of_the_tree_search():
    cases = simulated(900)
    index = Heom().fit(cases)

    found = index.for_queries(np.ones(5, bool)).nearest(cases.values, 12)

    np.testing.assert_array_equal(found, index.nearest(cases.values, 12))


@pytest.mark.parametrize(
    ("name", "classes", "gaps"), [("ordered", 3, 0.1), ("weighted", 3, 0), ("hvdm", 2, 0.1)]
)
def test_measures_that_allow_it_run_on_the_tree_search(name, classes, gaps):
    assert isinstance(
        measure_of(MEASURES[name]).fit(simulated(50, 0, classes, gaps)), EmbeddedIndex
    )


@every_measure
def test_shares_and_partial_queries_follow_the_terms(similarity):
    cases, query = simulated(40), np.array([24, 1, 2, np.nan, 0.55])
    index, rows = measure_of(similarity).fit(cases), np.array([7, 0, 31])
    asked = np.array([True, False, True, False, True])
    partial, blanked = index.for_queries(asked), np.where(asked, query, np.nan)

    terms = naive_measures.terms(similarity, cases, query)[rows]
    np.testing.assert_allclose(index.shares(query, rows), terms / terms.sum(1)[:, None], atol=1e-9)
    expected = naive_measures.distances(similarity, cases, blanked, asked)
    np.testing.assert_allclose(all_distances(partial, query[None], 40)[0], expected, rtol=1e-8)
    assert not partial.shares(query, rows)[:, ~asked].any()


def test_a_scan_that_would_compare_every_two_cases_for_hours_is_refused():
    cases = simulated(50, gaps=0).take(np.arange(1_000_001) % 50)

    with pytest.raises(LimitError, match="at most 1,000,000 cases, not 1,000,001"):
        check_scan_size(MEASURES["fuzzy"], cases)
    check_scan_size(MEASURES["distance"], cases)  # one of its features has no weight
    check_scan_size(MEASURES["ordered"], cases)  # it runs on the tree search


def test_a_query_that_asks_about_nothing_is_refused():
    with pytest.raises(InputError, match="No feature that was asked about"):
        Heom().fit(simulated(9)).for_queries(np.zeros(5, bool))


@every_measure
def test_a_narrowed_or_pickled_index_keeps_what_was_learned(similarity):
    cases, kept = simulated(80), np.arange(80) % 9 == 0
    index = pickle.loads(pickle.dumps(measure_of(similarity).fit(cases)))

    found = index.narrowed(kept).nearest(cases.values, 3)

    expected = index.nearest(cases.values, 3, among=kept)
    np.testing.assert_array_equal(np.flatnonzero(kept)[found.rows], expected.rows)
    np.testing.assert_array_equal(found.distances, expected.distances)


@pytest.mark.parametrize("measure", ["heom", "network", "local"])
def test_a_stored_scaling_takes_the_place_of_the_ranges(measure):
    stored = measure_of(Similarity(measure=measure, weights={"f0": 1}), {"f0": (0, 100)})

    found = stored.fit(cases_of([0, 10], "ab")).nearest(np.zeros((1, 1)), 2)

    assert found.distances[0] == pytest.approx([0, 0.1])


@pytest.mark.parametrize("name", ["hvdm", "network", "matrix"])
def test_answers_ignore_threads_blocks_column_order_and_label_names(name, monkeypatch):
    cases, measure = simulated(300), measure_of(MEASURES[name])
    expected = measure.fit(cases).nearest(cases.values, 5)
    turned = Cases.build(FEATURES[::-1], cases.values[:, ::-1], "xyz", 2 - cases.labels)
    monkeypatch.setattr(blocked, "MOST_TABLE_CELLS", 400)
    index = measure.fit(turned)

    with ThreadPoolExecutor(3) as pool:
        for found in pool.map(lambda _: index.nearest(cases.values, 5), range(3)):
            np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("name", ["hvdm", "network"])
def test_a_category_that_only_held_out_cases_have_changes_nothing_learned(name):
    cases = simulated(60)
    wider = replace(FEATURES[2], categories=(*FEATURES[2].categories, "toe"))
    folded = replace(cases, features=(*FEATURES[:2], wider, *FEATURES[3:]))

    one, other = (measure_of(MEASURES[name]).fit(own) for own in (cases, folded))

    np.testing.assert_array_equal(one.nearest(cases.values, 9), other.nearest(cases.values, 9))


def fuzzy(one, other, **options):
    similarity = Similarity(measure="local", numbers={"function": "fuzzy", **options})
    index = measure_of(similarity).fit(cases_of([one], "a"))
    return 1 - index.nearest(np.array([[other]]), 1).distances.item()


def test_fuzzy_similarity_gives_the_published_values():
    assert fuzzy(-10.9, -6.3) == pytest.approx(0.93 / 5.45, abs=1e-3)
    assert fuzzy(-10.9, -6.3, over="smaller") == pytest.approx(0.295, abs=1e-3)
    assert [fuzzy(0, 0), fuzzy(0, 1), fuzzy(-1, 1), fuzzy(1, np.nan)] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("measured", "by_similarity", "by_rank"),
    [
        ([92, 91, 89, 87, 86, 90], 0.267, 0.432),
        ([80, 72, 69, 68, 78, 67], 0.127, 0.432),
        ([70, 69, 68, 65, 66, 60], 0.794, 0.889),
    ],
)
def test_r_squared_gives_the_values_of_the_published_table(measured, by_similarity, by_rank):
    found = agreement([90, 85, 82, 80, 70, 65], measured)

    assert (found.similarity, found.ranking) == pytest.approx((by_similarity, by_rank), abs=1e-3)


def test_measures_are_compared_on_the_cases_that_were_ranked():
    cases, rows = cases_of([6, 50, 15, 10, 30], "aaaaa"), np.array([3, 0, 2, 4])
    measures = {"distance": Similarity(measure="local"), "fuzzy": MEASURES["fuzzy"]}

    found = compare_with_expert(measures, cases, np.array([10.0]), rows, [100, 96, 95, 80])

    assert (found["distance"].similarity, found["distance"].ranking) == pytest.approx((1, 1))
    assert found["fuzzy"].ranking == pytest.approx(0.8**2)  # to it, 15 is nearer than 6
    assert agreement([1, 2, 3], [3, 2, 1]).is_reversed
    assert agreement([1, 2, 3], [5, 5, 5]).ranking is None


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"weights": {"tmep": 2}}, "weights: Unknown feature 'tmep'. Did you mean 'temp'"),
        ({"weights": {"temp": 2, "Temp": 3}}, "named twice"),
        ({"weights": {f.name: 0 for f in FEATURES}}, "no feature has any weight"),
        ({"weights": {"temp": -1}}, "greater than or equal to 0"),
        ({"order": {"grade": ["low", "mdi", "high"]}}, "category 'mdi'. Did you mean 'mid'"),
        ({"order": {"grade": ["low", "high"]}}, "leaves out: 'mid'"),
        ({"order": {"age": ["1", "2"]}}, "'age' is a number"),
        ({"local": MATRICES}, 'no effect unless measure = "local"'),
        ({"measure": "local", "local": {"site": {"function": "fuzzy"}}}, "'site' is a category"),
        ({"measure": "local", "numbers": MATRICES["age"] | {"bins": [1]}}, "2 rows of 2"),
        ({"measure": "local", "numbers": MATRICES["age"] | {"bins": [2, 1]}}, "bins must rise"),
        ({"measure": "local", "numbers": {"function": "distance", "spread": 1}}, "does not go"),
    ],
)
def test_settings_that_do_not_fit_are_refused_by_name(values, message):
    with pytest.raises(SettingsError, match=message):
        check_similarity(checked(Similarity, values, "the test"), FEATURES)


def test_names_match_in_any_letter_case_and_a_scale_may_have_steps_that_no_case_holds():
    cases = Cases.build([Feature("stage", ("i", "iii"))], np.c_[[0.0, 1]], "a", np.zeros(2, int))
    similarity = Similarity(order={"Stage": ["I", "II", "III", "IV", "V"]})

    check_similarity(similarity, cases.features)

    assert measure_of(similarity).fit(cases).nearest(cases.values, 2).distances[0, 1] == 0.5


def test_measures_can_be_tried_side_by_side_with_the_same_weights():
    assert MEASURES["weighted"].under("hvdm") == MEASURES["weighted hvdm"]
    assert MEASURES["matrix"].under("heom") == MEASURES["heom"]
    assert MEASURES["matrix"].under("local") == MEASURES["matrix"]


def test_a_scan_refuses_an_unknown_category():
    with pytest.raises(SettingsError, match="Did you mean 'high'"):
        propose(simulated(30), similarity={"order": {"grade": ["low", "mid", "hihg"]}})


def test_one_base_gets_different_plans_under_two_measures_and_each_passes_its_guards():
    evidence = Evidence.fresh(simulated(400, classes=2, gaps=0))

    one, other = (propose(evidence, similarity=MEASURES[name]) for name in ("heom", "hvdm"))

    for proposal in (one, other):
        assert proposal.findings.removals
        assert {guard.passed for guard in proposal.findings.guards} == {True}
    assert (kept_by(one, evidence) != kept_by(other, evidence)).any()


@pytest.mark.parametrize("name", ["weighted", "hvdm", "network", "fuzzy", "matrix"])
def test_every_policy_runs_under_every_measure(name):
    findings = propose(simulated(90), similarity=MEASURES[name]).findings

    assert {rival.policy for rival in findings.competitors} == set(load_catalogue()) - {"auto"}
    assert findings.response_time.after > 0


@every_measure
@pytest.mark.filterwarnings("error")
def test_odd_bases_give_distances_that_are_numbers_and_not_negative(similarity):
    cases = simulated(12)
    odd = [
        cases.take(np.arange(1)),
        replace(cases, values=np.full_like(cases.values, np.nan)),
        replace(cases, values=np.where(cases.nominal, 0, 0.1) + 0 * cases.values),
        replace(cases, values=cases.values * np.where(cases.nominal, 1, 1e300)),
        replace(cases, values=cases.values * np.where(cases.nominal, 1, 1e-300)),
        replace(cases, labels=np.full(12, -1)),
    ]

    for base in odd:
        index = measure_of(similarity).fit(base)
        distances = index.nearest(base.values, len(base)).distances
        assert ((distances >= 0) & (distances < 20)).all()
        assert index.nearest(base.values[:0], 2).rows.shape == (0, 2)
        assert (index.narrowed(np.arange(0)).nearest(base.values, 2).rows == -1).all()
