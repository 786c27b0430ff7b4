"""What users wrote is shown as they wrote it, and is never markup or a formula."""

import csv
import html
import io
import json
import re

import hypothesis
import pytest
from hypothesis import strategies
from markdown_it import MarkdownIt

from opcov.model.settings import LAYOUTS
from opcov.render.markdown import markup

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
NASTY = "=a|<script>x</script>`b`](y) *c* _d_ &lt; \\"
OURS = (
    "blockquote "
    + "h1 h2 h3 p code table thead tbody tr th td strong em br sub details summary ul li a b pre"
)


@pytest.fixture
def inputs(opcov):
    def table(name, *rows):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return opcov.write(name, text.getvalue())

    test = {"name": "//t:" + NASTY, "ruleClass": "sh_test"}
    return [
        "--declared=" + table("ops.csv", ["op", "versions"], [NASTY, 1], ["Add", 1]),
        "--kernels=" + table("k.csv", ["op", "backend", "start"], [NASTY, NASTY, 1]),
        "--waivers=" + table("w.csv", ["op", "reason"], ["Add", NASTY], ["x" + NASTY, "stale"]),
        "--failing=x=" + opcov.write("f.jsonl", json.dumps({"type": "RULE", "rule": test})),
    ]


def assert_text(page):
    rendered = GITHUB.render(page)
    assert set(re.findall(r"<(\w+)", rendered)) <= set(OURS.split())
    assert 'href="y"' not in rendered
    assert NASTY in html.unescape(re.sub(r"<[^>]*>", "", rendered))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_markdown(opcov, inputs, layout):
    assert_text(opcov.ok("report", *inputs, "--layout", layout))


def test_a_diff(opcov, inputs):
    opcov.ok("report", *inputs, "--output=old.json")
    opcov.ok("report", inputs[0], "--output=new.json")
    assert_text(opcov("diff", "old.json", "new.json").out)


def test_csv_holds_no_formula(opcov, inputs):
    rows = list(csv.reader(io.StringIO(opcov.ok("report", *inputs, "--format=csv"))))
    values = [value for row in rows for value in row]
    assert "'" + NASTY in values
    assert not [value for value in values if value.startswith("=")]


def test_the_reports_own_settings_are_markup(opcov, inputs):
    page = opcov.ok("report", *inputs, "--title=*A*", "--introduction=[B](c)")
    assert page.startswith("# *A*\n")
    assert "\n[B](c)\n" in page


@hypothesis.given(strategies.text("ab1 \n\\`*_[]()<>|&~$#!:.-+=;/", max_size=12))
def test_any_text_survives_a_table_cell(text):
    rendered = GITHUB.render(markup.table(["h"], [[markup.text(text)]]))
    [cell] = re.findall("<td>(.*)</td>", rendered)
    assert "<" not in cell
    assert html.unescape(cell) == " ".join(text.split())
