"""Workspaces to test on. Each test gets its own copy of one that was built once.

The store's and the workflow's tests run on both databases, unless they are marked `sqlite_only`.
"""

import gc
import os
import shutil

import pytest
from clinic import QUICK, Clock, patients, write_cases
from postgres_server import shared_server

from maintainer import Workspace
from maintainer.store.addresses import address_of
from maintainer.store.copying import copy_store


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: works on the SQLite file itself")


def pytest_collection_finish():
    # Or the collector spends a tenth of the run walking the libraries' objects.
    gc.set_threshold(50_000)


def pytest_generate_tests(metafunc):
    on_both = metafunc.definition.path.parent.name in ("store", "workflow")
    on_both &= not metafunc.definition.get_closest_marker("sqlite_only")
    if on_both and "database" in metafunc.fixturenames:
        metafunc.parametrize("database", ["sqlite", "postgresql"])


@pytest.fixture
def database():
    return "sqlite"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A PostgreSQL server."""
    folder = tmp_path_factory.getbasetemp()
    of_the_run = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with shared_server(of_the_run / "postgresql") as running:
        yield running


@pytest.fixture
def new_database(server):
    """Make PostgreSQL databases that last for one test, and return their names."""
    names = []

    def create(*template):
        names.append(server.create(*template))
        return names[-1]

    yield create
    for name in names:
        server.drop(name)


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


@pytest.fixture(scope="session")
def _templates():
    return {}


@pytest.fixture
def _copy_of(request, database, _templates, tmp_path, clock):
    def copy(built):
        folder = shutil.copytree(built, tmp_path / "ws")
        if database == "postgresql":
            server = request.getfixturevalue("server")
            if built not in _templates:
                _templates[built] = server.create()
                address = address_of(server.url(_templates[built]), None, built)
                copy_store(Workspace(built).context.store, address)
            url = server.url(request.getfixturevalue("new_database")(_templates[built]))
            settings = folder / "maintainer.toml"
            settings.write_text(settings.read_text().replace('"store.sqlite"', f'"{url}"'))
            (folder / "store.sqlite").unlink()
        return Workspace(folder, clock=clock)

    return copy


@pytest.fixture
def empty(_built, _copy_of):
    """A workspace with no base."""
    return _copy_of(_built / "empty")


@pytest.fixture
def imported(_built, _copy_of):
    """A workspace whose base `clinic` holds `patients(60)`."""
    return _copy_of(_built / "imported")


@pytest.fixture
def scanned(_built_and_scanned, _copy_of):
    """The same, with plan 1 pending."""
    return _copy_of(_built_and_scanned)
