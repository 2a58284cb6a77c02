"""The store against a model of it: dictionaries of cases, and a copy of them for each revision."""

import shutil
from copy import deepcopy

import pytest
from clinic import exported, files_holding, patients, removals
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from maintainer import Workspace
from maintainer.errors import InputError, RefusedError

PICK = st.integers(0, 999)
FLOOR = 3


def picked(choices, pick):
    return list(choices)[pick % len(choices)]


class Model(RuleBasedStateMachine):
    def __init__(self, workspace):
        super().__init__()
        self.workspace = workspace
        self.cases = {case["id"]: case for case in patients(60)}
        self.retired, self.erased, self.revisions = set(), set(), []
        self.read_plan(1)
        self.is_stale = False
        self.note_revision()

    def note_revision(self):
        self.revisions.append((deepcopy(self.cases), set(self.retired)))

    def read_plan(self, plan):
        changes = self.workspace.show(plan, limit=None).changes
        self.plan, self.removing = plan, set(removals(self.workspace, plan))
        self.restoring = {change.id for change in changes} - self.removing

    def expected(self, cases, retired):
        return [case for id, case in cases.items() if id not in retired | self.erased]

    @rule(count=st.integers(1, 3))
    def retain(self, count):
        new = patients(count, len(self.cases))
        assert self.workspace.retain("clinic", new).changed == count
        self.cases |= {case["id"]: case for case in new}
        self.note_revision()

    @rule(pick=PICK, note=st.text('a0 ,"é\x1d\x1e\x1f', max_size=4))
    def revise(self, pick, note):
        id = picked(sorted(self.cases.keys() - self.erased), pick)
        values = {"note": f"<{len(self.revisions)}{note}>"}
        self.workspace.revise("clinic", id, values=values, reason="corrected")
        self.cases[id] |= values
        self.is_stale = True
        self.note_revision()

    @rule()
    def scan(self):
        [scanned] = self.workspace.scan()
        assert scanned.status in ("pending", "unchanged"), scanned.note
        self.plan, self.is_stale = None, False
        if scanned.plan:
            self.read_plan(scanned.plan)

    @precondition(lambda self: self.plan)
    @rule()
    def approve(self):
        if self.is_stale:
            with pytest.raises(RefusedError):
                self.workspace.approve(self.plan)
            return
        self.workspace.approve(self.plan)
        self.retired = self.retired - self.restoring | self.removing
        self.is_stale = True
        self.note_revision()

    @rule(pick=PICK)
    def revert(self, pick):
        number = picked(range(1, len(self.revisions) + 1), pick)
        retired = self.revisions[number - 1][1] - self.erased
        labels = [case["dx"] for case in self.expected(self.cases, retired)]
        if retired - self.retired and min(map(labels.count, ("cold", "flu"))) < FLOOR:
            with pytest.raises(RefusedError):
                self.workspace.revert("clinic", number)
            return
        assert self.workspace.revert("clinic", number).changed == len(retired ^ self.retired)
        if retired != self.retired:
            self.retired, self.is_stale = retired, True
            self.note_revision()

    @rule(pick=PICK)
    def erase(self, pick):
        id = picked(sorted(self.cases.keys() - self.erased), pick)
        self.workspace.erase("clinic", id, reason=f"{id} asked for it")
        self.erased.add(id)
        self.retired.discard(id)
        self.is_stale = True
        self.note_revision()
        with pytest.raises((InputError, RefusedError), match="erased"):
            self.workspace.retain("clinic", [self.cases[id]])

    @invariant()
    def serves_the_active_cases(self):
        [status] = self.workspace.status()
        assert (status.revision, status.retired) == (len(self.revisions), len(self.retired))
        assert exported(self.workspace) == self.expected(self.cases, self.retired)

    def teardown(self):
        for number, revision in enumerate(self.revisions, 1):
            assert exported(self.workspace, revision=number) == self.expected(*revision)
        assert files_holding(self.workspace.folder, *self.erased) == []
        assert self.workspace.verify().faults == []


def test_the_store_follows_the_model(scanned, tmp_path, clock, effort):
    def start():
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        return Model(Workspace(shutil.copytree(scanned.folder, tmp_path / "run"), clock=clock))

    limits = settings(
        max_examples=4 * effort,
        stateful_step_count=10 if effort == 1 else 20,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(start, settings=limits)
