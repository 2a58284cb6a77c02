"""Fixtures for tests in a real browser. Import `browser` and `page` into a conftest.py."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

SCREEN = {"width": 1280, "height": 800}
PATIENCE_MS = 120_000  # a veto may have to compile its kernels on a busy machine
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Chromium is not on PATH; on Debian, install the chromium package")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=SCREEN) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()
