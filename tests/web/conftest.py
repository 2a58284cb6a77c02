import pytest
from argon2 import PasswordHasher
from argon2.profiles import CHEAPEST
from browsing import browser, page  # noqa: F401
from visiting import add_users, serving

from maintainer import web
from maintainer.workflow.users import credentials


@pytest.fixture
def service(scanned, monkeypatch):
    """The app on a workspace with plan 1 pending. Its Argon2 is real, at the least cost."""
    monkeypatch.setattr(credentials, "_HASHER", PasswordHasher.from_parameters(CHEAPEST))
    monkeypatch.setattr(credentials, "_decoy", credentials._decoy.__wrapped__)
    add_users(scanned)
    with serving(scanned) as running:
        yield running


@pytest.fixture
def url(service):
    server = web.start(service.workspace.folder, 0)
    yield server.url
    server.stop()
