import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import Pipeline
from imblearn.under_sampling import EditedNearestNeighbours, RepeatedEditedNearestNeighbours
from imblearn.utils.estimator_checks import parametrize_with_checks as imblearn_checks
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import minmax_scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from maintainer import CaseClassifier, CaseSelector, MaintainerError
from maintainer.estimators import BlockedPlanWarning

QUICK = [CaseSelector("enn", guards=False), CaseClassifier(), CaseClassifier(4)]


@parametrize_with_checks(QUICK)
def test_scikit_learn_accepts_the_estimators(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:Every row is kept")
@imblearn_checks([*QUICK, CaseSelector("margin", guards=False), CaseSelector("enn")])
def test_imbalanced_learn_accepts_the_estimators(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def patients():
    rng = np.random.default_rng(0)
    ill = rng.random(300) < 0.4
    frame = pd.DataFrame(
        {
            "fever": np.where(
                rng.random(300) < 0.05, np.nan, 37 + 2 * ill + rng.normal(0, 0.3, 300)
            ),
            "ward": pd.Categorical(rng.choice(["north", "south", None], 300)),
        },
        index=np.arange(300) * 7,
    )
    return frame, pd.Series(np.where(ill, "flu", "well"), index=frame.index)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("policy", "peer"),
    [("enn", EditedNearestNeighbours), ("renn", RepeatedEditedNearestNeighbours)],
)
def test_editing_agrees_with_imbalanced_learn_on_tie_free_data(policy, peer, seed):
    # The peer stops early if its larger class becomes the smaller, so that must not happen.
    X, y = make_classification(400, 6, weights=[0.7], flip_y=0.1, random_state=seed)
    X = minmax_scale(X)
    theirs = peer(sampling_strategy="all", kind_sel="mode")
    theirs.fit_resample(X, y)

    ours = CaseSelector(policy, guards=False).fit(X, y)

    assert ours.sample_indices_.tolist() == sorted(theirs.sample_indices_)


def test_a_frame_with_categories_and_gaps_is_reduced_and_keeps_its_index(patients):
    X, y = patients
    selector = CaseSelector()

    X_kept, y_kept = selector.fit_resample(X, y)

    assert len(X_kept) < len(X) / 2
    assert X_kept.equals(X.iloc[selector.sample_indices_])
    assert y_kept.index.equals(X_kept.index)
    assert selector.headline_.accuracy.after > 90


def test_a_blocked_plan_keeps_every_row_and_warns(patients):
    selector = CaseSelector("random", objective="budget:2")

    with pytest.warns(BlockedPlanWarning, match="the budget is 2"):
        selector.fit(*patients)

    assert selector.blocked_
    assert len(selector.sample_indices_) == 300


@pytest.mark.parametrize("name", ["id", "PatientID", "Unnamed: 0"])
def test_an_identifier_is_refused_for_rows_chosen_by_it_would_pass_the_guards(patients, name):
    X, y = patients

    with pytest.raises(MaintainerError, match=f"'{name}' looks like an identifier"):
        CaseSelector().fit(X.assign(**{name: y.rank(method="first")}), y)


def test_a_feature_that_is_only_named_like_an_identifier_is_taken(patients):
    X, y = patients
    named = X.rename(columns={"fever": "index", "ward": "patient"})

    assert len(CaseSelector("cnn", guards=False).fit(named, y).sample_indices_) < len(X)


def test_a_classifier_tells_its_selector_which_rows_share_a_subject(patients):
    X, y = patients
    two_subjects = y.to_numpy()

    classifier = CaseClassifier(selector=CaseSelector()).fit(X, y, groups=two_subjects)

    assert len(classifier.selector_.sample_indices_) == len(X)  # too few to measure anything


def test_policies_are_compared_in_a_grid_search_over_a_pipeline(patients):
    pipeline = Pipeline([("select", CaseSelector("cnn", guards=False)), ("vote", CaseClassifier())])
    grid = {"select__policy": ["cnn", "drop3"], "vote__n_neighbors": [1, 3]}

    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(*patients)

    assert search.best_score_ > 0.9


def test_a_classifier_with_a_selector_keeps_the_scaling_of_all_the_rows():
    X = np.array([[0, 0], [1, 1], [0.1, 0], [1.1, 1], [100, 1]])
    selector = CaseSelector("rc-cnn", guards=False)

    classifier = CaseClassifier(selector=selector).fit(X, list("ababb"))

    assert 4 not in classifier.selector_.sample_indices_
    assert classifier.predict([[3, 0.1]]).tolist() == ["a"]


@pytest.mark.parametrize("cold", ["cold", "zcold"])
def test_a_tied_vote_goes_to_the_nearest_case_whatever_the_labels_are_called(cold):
    assert CaseClassifier(2).fit([[37], [39]], [cold, "flu"]).predict([[38.9]]).tolist() == ["flu"]


def test_a_policy_file_is_taken_by_its_path(tmp_path, patients):
    path = tmp_path / "tenth.toml"
    path.write_text('[[steps]]\nstep = "random"\nkeep = 0.1\n')

    assert len(CaseSelector(str(path), guards=False).fit(*patients).sample_indices_) == 30


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"policy": "drop"}, "Did you mean 'drop3'"),
        ({"guards": False}, "needs them on"),
        ({"guards": {"acuracy_loss": 2}}, "Did you mean 'accuracy_loss'"),
    ],
)
def test_a_wrong_parameter_is_named(patients, parameters, message):
    with pytest.raises(MaintainerError, match=message):
        CaseSelector(**parameters).fit(*patients)
