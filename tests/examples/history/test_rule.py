"""`coverage_history` hands on its attributes as they are written."""

import html

import pytest

from tests.support import data


def test_the_releases_keep_their_names_and_order():
    assert data("CSV")[0].read_text("utf-8").splitlines()[1:] == [
        "1.9,,cpu,,,,first seen,backend,,,no earlier report has this backend",
        "1.9,,cpu,,Add,,first seen,op,,,",
        "#10 (rc),1.9,cpu,,Mul,,arrived,op,,,",
        "release/1.10,#10 (rc),cpu,,Mul,,lost,op,,,",
    ]


@pytest.mark.parametrize("name", ["MD", "HTML", "SVG", "JSON"])
def test_each_page_has_the_title(name):
    assert "A title's text" in html.unescape(data(name)[0].read_text("utf-8"))
