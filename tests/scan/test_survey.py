from dataclasses import replace

import numpy as np
import pytest
from small_bases import cases_of, mixed, on_a_line, settings_of

from maintainer import scan
from maintainer.cases import Evidence
from maintainer.clustering import AUXILIARY, PIVOT, SUPPORT, cluster
from maintainer.config import Clustering


def survey(cases, **given):
    return scan.survey(Evidence.fresh(cases), settings_of(**given))


def test_a_case_that_contradicts_its_twins_is_reported_with_them():
    health = survey(on_a_line("ffc", [38, 38, 38])).health

    assert [sorted(twins) for twins in health.contradictions] == [[1, 2, 3]]
    assert health.duplicates == [[1, 2]]


def test_a_case_with_no_known_feature_is_flagged():
    values = [[39, np.nan], [39.1, 80], [36.6, np.nan], [np.nan, np.nan]]

    health = survey(cases_of(values, "ffoo")).health

    assert (health.empty, health.counts.duplicates) == ([4], 0)


def test_flipped_labels_lead_the_doubt_ranking():
    cases = mixed(300, gap=4, messy=False)
    labels, flipped = cases.labels.copy(), np.arange(10, 300, 30)
    labels[flipped] = (labels[flipped] + 1) % 3

    suspects = survey(replace(cases, labels=labels)).health.suspects

    assert {(s.case, s.likelier_label) for s in suspects} == {
        (row + 1, cases.classes[cases.labels[row]]) for row in flipped
    }


def test_outliers_groups_and_thin_classes_are_found():
    positions = [*range(30), *range(40, 70), 900]

    health = survey(on_a_line("a" * 30 + "b" * 30 + "r", positions)).health

    assert health.outliers == [61]
    assert health.largest_groups == [30, 30, 1]
    assert [thin.label for thin in health.thin_classes] == ["r"]


def test_too_few_distinct_cases_give_fewer_clusters_and_a_note():
    found = survey(cases_of([[37, 80]] * 6, "ooooos"), clustering={"clusters": 3})

    assert len(found.clusters) == 1
    assert "allow only 1" in found.notes[0]


def test_roles_follow_the_distance_from_the_centre():
    cases = on_a_line("aaaaa", [0, 4, 5, 7, 10])

    assert cluster(cases, Clustering(), 0).roles.tolist() == [
        AUXILIARY,
        SUPPORT,
        PIVOT,
        SUPPORT,
        AUXILIARY,
    ]
    assert (cluster(cases, Clustering(pivots=2, support_share=1), 0).roles == PIVOT).sum() == 2


def test_a_rare_class_gets_a_cluster_though_it_has_no_majority_there():
    cases = on_a_line("aaaaaaaarr", [0, 1, 2, 3, 4, 50, 51, 52, 53, 54])

    assert cluster(cases, Clustering(), 0).misclustered.tolist() == [0] * 5 + [1] * 3 + [0] * 2


def test_the_best_silhouette_finds_the_number_of_clumps():
    cases = on_a_line("ab" * 20, np.arange(40) // 10 * 100 + np.arange(40) % 10)

    assert len(cluster(cases, Clustering(clusters="silhouette"), 0).labels) == 4


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_symmetric_base_is_always_clustered_alike(monkeypatch, threads):
    corners = cases_of([[0, 0], [0, 1], [1, 0], [1, 1]] * 5, "aabb" * 5)
    expected = cluster(corners, Clustering(), 0).members
    monkeypatch.setenv("NUMBA_NUM_THREADS", threads)

    assert cluster(corners, Clustering(), 0).members.tolist() == expected.tolist()
