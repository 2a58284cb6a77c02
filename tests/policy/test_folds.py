from dataclasses import replace

import numpy as np
from small_bases import cases_of, mixed, settings_of

from maintainer.cases import Evidence
from maintainer.config import ScanSettings
from maintainer.evaluation import Design
from maintainer.policy.catalogue import load_catalogue
from maintainer.policy.lineup import Lineup
from maintainer.policy.nesting import choose_nested
from maintainer.policy.validation import Validation


def test_twins_and_a_subjects_cases_chain_into_one_group():
    cases = cases_of([1, 2, 2, 3, 4, 5], "aabbab", subjects=np.array([7, 7, 8, 8, -1, -1]))

    assert cases.groups.tolist() == [0, 0, 0, 0, 1, 2]


def test_no_group_is_split_and_every_fold_holds_every_class():
    cases = replace(mixed(300), subjects=np.arange(300) // 2)

    design = Design.draw(cases, ScanSettings())

    for folds in design.partitions:
        assert len(set(zip(design.groups, folds, strict=True))) == design.groups.max() + 1
        assert all(cases.class_sizes(folds == fold).all() for fold in range(5))


def test_an_outer_fold_takes_no_part_in_its_own_choice():
    design = Design.draw(mixed(100), ScanSettings())

    for outer, fold in design.outer_tests():
        for inner, tested in design.inner_tests(outer):
            assert tested != fold
            assert set(inner.without) == {fold, tested}


def test_a_recurring_case_is_asked_without_itself_and_counts_for_its_group():
    cases = replace(mixed(300, messy=False), subjects=np.arange(300) // 6)

    design = Design.draw(cases, ScanSettings())

    assert (np.bincount(design.groups, design.recurrence.weights) == 6).all()
    for test in design.inner_tests(None) + design.inner_tests(design.outer_tests()[0][0]):
        asked, trained = design.recurring(test), ~design.held_out(test[0])
        assert asked.any()
        assert not (asked & trained).any()
        assert np.isin(design.groups[asked], design.groups[trained]).all()


def test_a_large_base_has_one_holdout_and_cannot_measure_what_is_rare_in_it():
    cases = cases_of(range(60_000), "a" * 59_970 + "b" * 30)

    design = Design.draw(cases, ScanSettings())

    assert len(design.outer_tests()) == 1
    assert design.measurable.tolist() == [True, False]


def test_what_a_fold_keeps_does_not_depend_on_its_held_out_cases():
    def first_fold(cases):
        evidence, settings = Evidence.fresh(cases), settings_of(policy="margin")
        validation = Validation(evidence, settings, keeps_pivots=True)
        choice = choose_nested(validation, Lineup.of(evidence, settings, load_catalogue()))
        return validation.design.partitions[0] == 0, choice.outer_kept[0]

    cases = mixed(240, messy=False)
    held_out, kept = first_fold(cases)
    stretched = np.where(held_out[:, None], cases.values * [1.5, 1, 1], cases.values)

    assert not kept.all()
    assert first_fold(replace(cases, values=stretched))[1].tolist() == kept.tolist()
