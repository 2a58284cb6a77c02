"""The app with one user of each role, and ways to visit it."""

import re
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from maintainer.web.app import create_app
from maintainer.workflow.users import accounts

PASSWORD = "correct horse"
on_both_databases = pytest.mark.parametrize("database", ["sqlite", "postgresql"])


class Service:
    def __init__(self, workspace, app):
        self.workspace, self.app = workspace, app

    def stranger(self, address="192.0.2.1", **options):
        return TestClient(self.app, follow_redirects=False, client=(address, 1), **options)

    def signed_in(self, name="engineer"):
        browser = self.stranger()
        assert sign_in(browser, name).status_code == 303
        return browser

    def program(self, name="client", days=None):
        token = accounts.issue_token(self.workspace.context, name, days).token
        return self.stranger(headers={"Authorization": f"Bearer {token}"})


def add_users(workspace):
    for role in accounts.ROLES:
        accounts.add_user(
            workspace.context, role, role, PASSWORD if role in accounts.PEOPLE else None
        )


@contextmanager
def serving(workspace):
    app = create_app(workspace)
    with TestClient(app):
        yield Service(workspace, app)


def form_token(browser):
    return re.search(r'name="form_token" value="(\w+)"', browser.get("/sign-in").text)[1]


def submit(browser, path, **fields):
    return browser.post(path, data={"form_token": form_token(browser), **fields})


def sign_in(browser, name, password=PASSWORD, **fields):
    return submit(browser, "/sign-in", name=name, password=password, **fields)
