import shutil
from contextlib import ExitStack

import pytest

import tourney
from tests.playing import NAMES
from tourney import web


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda event, **options: servers.enter_context(web.start(event, 0, **options))


@pytest.fixture
def event():
    with tourney.create(None, players=NAMES, seed=1, name="Friday Blitz") as event:
        event.pair()
        yield event


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
