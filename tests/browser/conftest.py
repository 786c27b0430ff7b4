import os
import pathlib
import shutil

import pytest

from opcov.model.framing import frame
from tests.browser.chromium import Chromium
from tests.browser.firefox import Firefox
from tests.support import opcov

__all__ = ["opcov"]


_BROWSERS = {
    "chromium": (Chromium, ["chromium", "chromium-browser"]),
    "firefox": (Firefox, ["firefox-esr", "firefox"]),
}


@pytest.fixture(scope="session", params=_BROWSERS)
def browser(request, tmp_path_factory):
    driver, names = _BROWSERS[request.param]
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"there is no {request.param} on PATH")
    started = driver(program, tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def show(opcov, browser):
    """Opens a report's HTML from a file, and returns the browser. No script may throw."""

    def open_report(report, fragment="", **window):
        saved = opcov.write("report.pb", frame(report.SerializeToString()))
        opcov.ok("render", saved, "--output=report.html")
        browser.open(pathlib.Path("report.html").resolve().as_uri() + fragment, **window)
        return browser

    yield open_report
    assert browser.errors() == []
