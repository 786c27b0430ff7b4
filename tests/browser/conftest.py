import os
import pathlib
import shutil

import pytest

from opcov.model.framing import frame
from tests.browser.chromium import Chromium
from tests.support import opcov

__all__ = ["opcov"]


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if "CI" in os.environ else pytest.skip)("there is no chromium on PATH")
    started = Chromium(program, tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def show(opcov, browser):
    """Opens a report's HTML from a file, and returns the browser."""

    def open_report(report, fragment="", **window):
        saved = opcov.write("report.pb", frame(report.SerializeToString()))
        opcov.ok("render", saved, "--output=report.html")
        browser.open(pathlib.Path("report.html").resolve().as_uri() + fragment, **window)
        return browser

    return open_report
