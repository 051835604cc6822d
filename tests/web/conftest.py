import shutil
import socket
from contextlib import ExitStack

import pytest

import tourney
from tests.playing import NAMES
from tourney import web

_PROGRAMS = {
    # The headless shell is the same engine without a window around each page, and opens one in a third of the time.
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
# One process for all tabs, since starting one takes longer than most tests.
_ONE_PROCESS = {
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
}


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda event, **options: servers.enter_context(web.start(event, 0, **options))


@pytest.fixture
def event():
    with tourney.create(None, players=NAMES, seed=1, name="Friday Blitz") as event:
        event.pair()
        yield event


def _launch(playwright, name, program, dead_end):
    """Loopback is reached directly. All else, the browser's own errands too, goes to a proxy that refuses."""
    host, port = dead_end
    if name == "chromium":
        offline = [f"--proxy-server={host}:{port}", f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {host}"]
        return playwright.chromium.launch(executable_path=program, args=offline)
    offline = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 1}
    offline |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
    for scheme in ("http", "ssl"):
        offline |= {f"network.proxy.{scheme}": host, f"network.proxy.{scheme}_port": port}
    # This channel speaks WebDriver BiDi. Playwright's own protocol needs its patched Firefox.
    preferences = offline | _ONE_PROCESS
    return playwright.firefox.launch(channel="moz-firefox", executable_path=program, firefox_user_prefs=preferences)


@pytest.fixture(scope="module")
def playwright():
    """It holds the thread's event loop, which the app's tests need. So the browsers are shared within one module."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module", params=_PROGRAMS)
def browser(request):
    program = next(filter(None, map(shutil.which, _PROGRAMS[request.param])), None)
    if program is None:
        pytest.skip(f"needs {request.param} on PATH")
    playwright = request.getfixturevalue("playwright")  # Only now: its driver does not start under Wine.
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        with _launch(playwright, request.param, program, dead_end.getsockname()) as browser:
            yield browser


@pytest.fixture
def visit(browser):
    """Fails the test if a page has a script error, breaks its content policy, or asks another site for anything."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    context.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(r.url))
    context.clock.install()

    def visit(url, size):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(url)
        return page

    yield visit
    context.close()
    assert faults == []
