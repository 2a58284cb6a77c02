import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from maintainer.errors import InputError, SettingsError
from maintainer.estimators.frames import Encoding
from maintainer.estimators.retriever import CaseRetriever


def squares(cases, queries):
    """Return the squared distances from each query to each case, in the cases' order."""
    distances, rows = CaseRetriever(len(cases)).fit(cases).kneighbors(queries)
    return np.take_along_axis(distances**2, np.argsort(rows), axis=1).round(6).tolist()


@parametrize_with_checks([CaseRetriever()])
def test_it_passes_the_checks_of_scikit_learn(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or scikit-learn skips one
    check(estimator)


def test_it_checks_column_names_as_scikit_learn_does():
    check_dataframe_column_names_consistency("CaseRetriever", CaseRetriever())
    retriever = CaseRetriever(1).fit(pd.DataFrame({"a": [1], "b": [2]}))

    with pytest.raises(ValueError, match="same order"):
        retriever.kneighbors(pd.DataFrame({"b": [2], "a": [1]}))


def test_on_numbers_it_answers_as_scikit_learn_does_after_scaling():
    cases, queries = np.random.default_rng(0).normal(size=(2, 500, 12)) * np.arange(1, 13)
    scaler = MinMaxScaler().fit(cases)
    ours, theirs = CaseRetriever().fit(cases), NearestNeighbors().fit(scaler.transform(cases))

    for found, expected in [
        (ours.kneighbors(), theirs.kneighbors()),
        (ours.kneighbors(queries, 3), theirs.kneighbors(scaler.transform(queries), 3)),
    ]:
        np.testing.assert_allclose(found[0], expected[0], rtol=1e-9)
        np.testing.assert_array_equal(found[1], expected[1], strict=True)


def test_a_case_is_not_its_own_neighbour_but_its_twins_are():
    rows = CaseRetriever(2).fit([[38], [38], [38], [40]]).kneighbors(return_distance=False)

    assert rows.tolist() == [[1, 2], [0, 2], [0, 1], [0, 1]]


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(["a", "b", None], dtype="category"),
        pd.Series([1, 9, None], dtype="category"),
        pd.Series(["007", "7", None], dtype="str"),
        pd.Series(["a", "b", pd.NA], dtype="string[pyarrow]"),
        pd.Series(["a", "b", np.nan], dtype=object),
        pd.Series([True, False, None], dtype="boolean"),
        pd.Series([True, False, None], dtype=object),
    ],
)
def test_categories_match_or_not_and_a_missing_one_matches_nothing(column):
    assert squares(column.to_frame(), column.to_frame()) == [[0, 1, 1], [1, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([1, 2, 3, None], dtype="float32"),
        pd.Series([1, 2, 3, None], dtype="Int64"),
        pd.Series([1, 2, 3, None], dtype="double[pyarrow]"),
        pd.Series([1, 2.0, 3, pd.NA], dtype=object),
        pd.Series(pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-03", None])),
        pd.Series(pd.to_timedelta([1, 2, 3, None], unit="h")),
    ],
)
def test_numbers_dates_and_durations_count_their_gap_over_the_range(column):
    assert squares(column.to_frame(), column.to_frame()[:1]) == [[0, 0.25, 1, 1]]


def test_a_query_is_matched_by_value_and_an_unseen_category_is_a_mismatch():
    cases = pd.DataFrame({"site": ["arm", "leg"], "grade": [1, 2]}, dtype="category")
    queries = pd.DataFrame({"site": pd.Categorical(["leg", "ear", None]), "grade": [2.0, 1, None]})

    assert squares(cases, queries) == [[2, 0], [1, 2], [2, 2]]


def test_a_list_may_mix_numbers_and_text():
    assert squares([[0, "a"], [4, "b"]], [[2, "a"]]) == [[0.25, 1.25]]


def test_the_order_of_columns_does_not_change_the_cases():
    frame = pd.DataFrame({"temp": [38.5, 37], "Site": ["leg", "arm"], "age": [70, 8]})

    for columns in (["temp", "Site", "age"], ["age", "temp", "Site"]):
        encoding = Encoding.learn(frame[columns])
        cases = encoding.cases(frame[columns])
        assert [feature.name for feature in cases.features] == ["age", "Site", "temp"]
        assert cases.values.tolist() == [[70, 1, 38.5], [8, 0, 37]]
        assert encoding.values(frame[columns]).tolist() == cases.values.tolist()


def test_changing_the_input_after_fit_changes_nothing():
    values = np.array([[0.0], [1], [5]])
    retriever = CaseRetriever(1).fit(values)

    values[:] = 0

    assert retriever.kneighbors(return_distance=False).tolist() == [[1], [0], [1]]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame({"crp": [1.5, "?"]}), "'crp' is taken as numbers but holds text"),
        (pd.DataFrame({"crp": [1.5, np.inf]}), "'crp' holds infinity"),
        (pd.DataFrame({"crp": [1j]}), "Complex data"),
        (pd.DataFrame({"crp": []}), "at least one row"),
    ],
)
def test_a_column_that_cannot_be_measured_is_refused(frame, message):
    with pytest.raises(InputError, match=message):
        CaseRetriever().fit(frame)


@pytest.mark.parametrize("count", [0, -1, 2.5, "3"])
def test_the_number_of_neighbours_is_whole_and_positive(count):
    with pytest.raises(SettingsError, match="n_neighbors"):
        CaseRetriever(count).fit([[1]])


def test_asking_for_more_neighbours_than_there_are_is_refused():
    retriever = CaseRetriever(2).fit([[1], [2]])

    with pytest.raises(InputError, match="n_neighbors < n_samples_fit"):
        retriever.kneighbors()
    with pytest.raises(InputError, match="n_neighbors <= n_samples_fit"):
        retriever.kneighbors([[1]], 3)
