import os
import pathlib

import pytest
from playwright.sync_api import sync_playwright

from opcov.model.framing import frame
from tests.browser.browser import Browser, find
from tests.support import opcov

__all__ = ["opcov"]

# Firefox is slow to drive, so it runs only the tests of layout and input, and at one size.
_IN_FIREFOX = {"test_access", "test_navigation", "test_reading", "test_search"}


def pytest_collection_modifyitems(items):
    items[:] = [
        each
        for each in items
        if "firefox" not in each.name
        or (each.path.stem in _IN_FIREFOX and "phone]" not in each.name)
    ]


@pytest.fixture(scope="session")
def start(tmp_path_factory):
    """Starts a browser by its name."""
    with sync_playwright() as playwright:
        yield lambda name, **look: Browser(playwright, name, tmp_path_factory.mktemp(name), **look)


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, start):
    if not find(request.param):
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"there is no {request.param} on PATH")
    started = start(request.param)
    yield started
    started.close()


@pytest.fixture(params=[(1280, 800), (390, 800)], ids=["desktop", "phone"])
def size(request):
    return dict(zip(("width", "height"), request.param, strict=True))


@pytest.fixture
def show(opcov, browser):
    """Opens a report's HTML from a file, and returns the browser. No script may throw."""

    def open_report(report, fragment="", **window):
        saved = opcov.write("report.pb", frame(report.SerializeToString()))
        opcov.ok("render", saved, "--output=report.html")
        browser.open(pathlib.Path("report.html").resolve().as_uri() + fragment, **window)
        return browser

    yield open_report
    errors, browser.errors = browser.errors, []
    assert errors == []
