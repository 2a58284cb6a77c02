import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from small_bases import mixed

from maintainer import rules
from maintainer.config import Clustering
from maintainer.config.rules import RuleSettings


def traces_of(erased, staying):
    for feature, theirs, others in zip(
        erased.features, erased.values.T, staying.values.T, strict=True
    ):
        alone = np.setdiff1d(theirs[~np.isnan(theirs)], others)
        if feature.categories is None:
            yield feature.name, rules.Trace(numbers=tuple(alone))
        else:
            names = frozenset(feature.categories[int(code)] for code in alone)
            yield feature.name, rules.Trace(categories=names)


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(seed=st.integers(0, 99), gone=st.sampled_from([1, 5, 38, 40]), per_cluster=st.booleans())
def test_forgetting_leaves_no_erased_value_and_moves_no_other_case(seed, gone, per_cluster):
    cases = mixed(40, seed, gap=1)
    chosen = RuleSettings(min_cases=1, min_gain=0, per_cluster=per_cluster)
    learned = rules.learn(cases, chosen, seed, Clustering(clusters=2))
    erased, staying = cases.take(np.arange(gone)), cases.take(np.arange(gone, 40))
    traces = dict(traces_of(erased, staying))

    cleared, telling = rules.forget(learned, staying, traces)

    assert telling == []
    assert rules.covering(cleared, staying).tolist() == rules.covering(learned, staying).tolist()
    assert not any(names & traces[name].categories for name, names in cleared.categories.items())
    if gone == 40:
        assert {fork.learned.threshold for fork in cleared.forks} <= {None, 0}
