"""Workspaces to test on. Each test gets its own copy of one that was built once."""

import shutil

import pytest
from clinic import QUICK, Clock, patients, write_cases

from maintainer import Workspace


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def _built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    Workspace.init(folder / "empty")
    workspace = Workspace(shutil.copytree(folder / "empty", folder / "imported"), clock=Clock())
    (folder / "quick.toml").write_text(QUICK)
    cases = write_cases(folder / "clinic.csv", patients(60))
    workspace.import_base("clinic", cases, definition=folder / "quick.toml")
    return folder


@pytest.fixture(scope="session")
def _built_and_scanned(_built):
    folder = shutil.copytree(_built / "imported", _built / "scanned")
    [scanned] = Workspace(folder, clock=Clock()).scan()
    assert (scanned.status, scanned.plan) == ("pending", 1), scanned.note
    return folder


@pytest.fixture
def empty(_built, tmp_path, clock):
    """A workspace with no base."""
    return Workspace(shutil.copytree(_built / "empty", tmp_path / "ws"), clock=clock)


@pytest.fixture
def imported(_built, tmp_path, clock):
    """A workspace whose base `clinic` holds `patients(60)`."""
    return Workspace(shutil.copytree(_built / "imported", tmp_path / "ws"), clock=clock)


@pytest.fixture
def scanned(_built_and_scanned, tmp_path, clock):
    """The same, with plan 1 pending."""
    return Workspace(shutil.copytree(_built_and_scanned, tmp_path / "ws"), clock=clock)
