import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from similarity import naive_heom
from similarity.naive_heom import cases_of

from maintainer.errors import InputError
from maintainer.similarity import NO_ROW, Heom
from maintainer.similarity.graph import Graph

NOMINAL = {"flag", "category", "identifier"}
COLUMNS = {
    "flag": lambda random, n: random.integers(0, 2, n),
    "category": lambda random, n: random.integers(0, 5, n),
    "identifier": lambda random, n: random.permutation(n),
    "grid": lambda random, n: random.integers(0, 8, n),
    "tenths": lambda random, n: random.integers(360, 400, n) / 10,
    "real": lambda random, n: random.normal(size=n),
    "skewed": lambda random, n: random.lognormal(0, 8, n),
    "constant": lambda random, n: np.full(n, 7),
    "timestamp": lambda random, n: 1.7e9 + random.integers(0, 50, n) * 10 ** random.integers(0, 7),
    "two eras": lambda random, n: random.integers(0, 2, n) * 1e9 + random.integers(0, 300, n),
    "outlier": lambda random, n: np.append(random.random(n), -(10.0 ** random.integers(40)))[1:],
    "unknown": lambda random, n: np.full(n, np.nan),
}


@st.composite
def searches(draw):
    """Draw the make-up of a base and its queries, and leave the cells to a seeded generator."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    kinds = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=5))
    kinds *= draw(st.sampled_from([1, 1, 1, 7]))
    size = draw(st.sampled_from([0, 1, 2, 7, 32, 33, 150, 700, 2000]))
    asked = draw(st.sampled_from([1, 12, 12, 260]))
    table = np.column_stack([COLUMNS[kind](random, size + asked) for kind in kinds]).astype(float)
    table[random.random(table.shape) < draw(st.sampled_from([0, 0, 0.05, 0.6]))] = np.nan
    queries, values = table[:asked], table[asked:]
    if size and draw(st.booleans()):
        values = values[random.integers(0, size // draw(st.sampled_from([2, 30])) + 1, size)]
    own = random.integers(NO_ROW, size, asked)
    if size and draw(st.booleans()):
        own = own.clip(0)
        queries = values[own]
    queries = queries * draw(st.sampled_from([1, 1, 1, 3, -1000]))
    cases = cases_of(values, [j for j, kind in enumerate(kinds) if kind in NOMINAL])
    share = draw(st.sampled_from([None, None, 0.02, 0.3, 0.9]))
    among = None if share is None else random.random(size) < share
    k = draw(st.sampled_from([1, 2, 10, 31, 32, 33, 64, 300, size + 3]))
    return cases, queries, k, among, own if draw(st.booleans()) else None


def assert_same(found, expected):
    np.testing.assert_array_equal(found[0], expected[0])
    np.testing.assert_array_equal(found[1], expected[1])


def assert_naive(cases, queries, k, among, skip):
    """Distances must be the naive ones, rounded, and the answer their naive ranking."""
    index = Heom().fit(cases)
    everything = index.nearest(queries, len(cases))
    rounded = np.full(everything.distances.shape, np.nan)
    np.put_along_axis(rounded, everything.rows, everything.distances, axis=1)

    found = index.nearest(queries, k, among=among, skip=skip)

    np.testing.assert_allclose(rounded, naive_heom.distances(cases, queries), rtol=1e-9)
    assert_same(found, naive_heom.first(rounded, k, among, skip))
    assert (found.rows.dtype, found.distances.dtype) == (np.int32, np.float64)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(searches())
def test_any_search_is_the_start_of_the_naive_ranking(search):
    assert_naive(*search)


@pytest.mark.parametrize("k", [1, 10, 40])
@pytest.mark.parametrize("kinds", [["real"], ["flag"], ["real", "real", "grid", "category"]])
def test_so_is_a_search_among_so_many_features_that_boxes_rule_out_nothing(kinds, k):
    random, kinds = np.random.default_rng(k), kinds * (24 // len(kinds))
    values = np.column_stack([COLUMNS[kind](random, 3000) for kind in kinds]).astype(float)
    values[::50, 0] = np.nan
    cases = cases_of(values, [j for j, kind in enumerate(kinds) if kind in NOMINAL])
    own = random.integers(0, 3000, 300)
    queries = values[own]
    queries[7, 1], queries[8], queries[9] = np.nan, np.nan, queries[9] * 100

    assert_naive(cases, queries, k, random.random(3000) < 0.95, own)


@pytest.mark.parametrize("start", [0, 360, 17_000_000_000])
def test_distances_that_are_equal_on_paper_tie_and_go_to_the_lower_row(start):
    steps = np.random.default_rng(0).integers(0, 14, (600, 3))
    whole_squares = ((steps[:, None] - steps) ** 2).sum(axis=2).astype(float)
    cases = cases_of((start + steps) / 10)

    found = Heom().fit(cases).nearest(cases.values, 100)

    rows, squares = naive_heom.first(whole_squares, 100)
    np.testing.assert_array_equal(found.rows, rows)
    assert len(np.unique(found.distances)) == len(np.unique(squares))


def test_each_kind_of_term_counts_as_heom_says():
    index = Heom().fit(cases_of([[0, 0, 5], [10, 1, 5], [np.nan] * 3], nominal=[1]))

    found = index.nearest(np.array([[0, 0, 9], [40, 7, 5], [np.nan] * 3]), 3)

    assert found.rows.tolist() == [[0, 1, 2], [2, 1, 0], [0, 1, 2]]
    np.testing.assert_allclose(found.distances**2, [[0, 2, 3], [3, 10, 17], [3, 3, 3]])


def test_a_twin_is_at_exactly_zero_and_only_the_skipped_row_is_barred():
    cases = cases_of([38.1, 38.1, 38.1, 40])

    found = Heom().fit(cases).nearest(cases.values[:3], 4, skip=np.array([0, 1, NO_ROW]))

    assert found.rows.tolist() == [[1, 2, 3, NO_ROW], [0, 2, 3, NO_ROW], [0, 1, 2, 3]]
    assert found.distances[0].tolist() == [0, 0, 1, np.inf]


@pytest.mark.parametrize("size", [1e-320, 1e-30, 1e30, 1.7e308])
def test_the_size_of_a_feature_does_not_matter(size):
    cases = cases_of([-size, 0, size])

    assert Heom().fit(cases).nearest(cases.values[:1], 3).distances.tolist() == [[0, 0.5, 1]]


@pytest.mark.parametrize("spread", [3e2, 3e3, 3e4])
def test_gaps_too_fine_for_float32_still_decide(spread):
    random = np.random.default_rng(0)
    eras = random.integers(0, 3, (900, 1)) * 1.7e9
    cases = cases_of(eras + random.random((900, 3)) * spread)

    assert_naive(cases, cases.values[:300], 5, None, None)


@pytest.mark.parametrize("far", [1e15, 1e25, 1e45])
def test_values_too_far_out_for_float32_are_still_ranked(far):
    cases = cases_of(np.random.default_rng(0).normal(size=(200, 2)) * far)
    scaling = dict.fromkeys(["f000", "f001"], (0.0, 1.0))
    queries = np.vstack([cases.values[:20], [0, 0]])

    found = Heom(scaling).fit(cases).nearest(queries, 5)

    expected, _ = naive_heom.first(naive_heom.distances(cases, queries, scaling), 5)
    np.testing.assert_array_equal(found.rows, expected)


def test_a_stored_scaling_gives_kept_cases_the_distances_they_had_in_the_whole_base():
    random = np.random.default_rng(1)
    cases = cases_of(random.integers(0, 99, (300, 3)) / [10, 1, 7], nominal=[1])
    kept, whole = random.random(300) < 0.1, Heom().fit(cases)

    measure = pickle.loads(pickle.dumps(Heom(scaling=whole.scaling)))
    found = measure.fit(cases.take(kept)).nearest(cases.values, 3)

    assert whole.scaling == {"f000": (0, 9.8), "f002": (0, 14)}
    expected = whole.nearest(cases.values, 3, among=kept)
    assert_same((np.flatnonzero(kept)[found.rows], found.distances), expected)


@pytest.mark.parametrize("share", [1, 0.9, 0.01])
def test_a_query_is_answered_from_outside_its_group_however_large_that_is(share):
    groups = np.repeat(np.arange(6), [400, 1, 2, 10, 100, 300])
    cases, random = cases_of(groups * 10.0), np.random.default_rng(0)
    among, index = random.random(len(cases)) < share, Heom().fit(cases)

    found = Graph(index, cases.values, 5, apart=(groups, groups)).nearest(3, among)

    for row in range(0, len(cases), 3):
        alone = index.nearest(cases.values[[row]], 3, among=among & (groups != groups[row]))
        assert_same((found.rows[[row]], found.distances[[row]]), alone)


@pytest.fixture(scope="module")
def large():
    random = np.random.default_rng(2)
    values = random.integers(0, 4, (30_000, 8)).astype(float)
    values[random.random(values.shape) < 0.01] = np.nan
    cases = cases_of(values, nominal=[0, 1, 2])
    return cases, Heom().fit(cases)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_a_large_batch_gives_what_single_queries_give_on_any_threads(large, threads, monkeypatch):
    cases, index = large
    monkeypatch.setenv("NUMBA_NUM_THREADS", threads)

    found = index.nearest(cases.values, 7)

    for row in range(0, len(cases), 150):
        alone = index.nearest(cases.values[[row]], 7)
        assert_same((found.rows[[row]], found.distances[[row]]), alone)


def test_threads_can_share_an_index_and_so_can_a_pickled_copy(large):
    cases, index = large
    copy = pickle.loads(pickle.dumps(index))
    masks = np.random.default_rng(3).random((12, len(cases))) < np.linspace(0.01, 0.9, 12)[:, None]

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda m: index.nearest(cases.values[:900], 3, among=m), masks))

    for mask, together in zip(masks, found, strict=True):
        assert_same(together, copy.nearest(cases.values[:900], 3, among=mask))


@pytest.mark.parametrize(
    ("queries", "options", "message"),
    [
        (np.zeros((1, 3)), {}, "2 columns"),
        (np.zeros(2), {}, "2 columns"),
        (np.zeros((1, 2)), {"among": np.ones(9, bool)}, "mask over the 2 cases"),
        (np.zeros((1, 2)), {"among": np.arange(2)}, "mask over the 2 cases"),
        (np.zeros((1, 2)), {"skip": np.arange(2)}, "one row for each"),
    ],
)
def test_an_argument_of_the_wrong_shape_is_refused(queries, options, message):
    with pytest.raises(InputError, match=message):
        Heom().fit(cases_of(np.eye(2))).nearest(queries, 1, **options)


def test_a_scaling_that_lacks_a_feature_is_refused():
    with pytest.raises(InputError, match="f001"):
        Heom({"f000": (0, 1)}).fit(cases_of(np.eye(2)))
