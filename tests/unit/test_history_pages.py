"""A history's chart and pages."""

import csv
import html
import io
import pathlib
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from opcov.render.history import FORMATS

SVG = "{http://www.w3.org/2000/svg}"
NASTY = '=<script>`b`](y)|*c*&"@me'


def saved(opcov, name, registered, declared=4, backend="cpu", flags=()):
    opcov.write("ops.txt", "".join(f"Op{n}\n" for n in range(declared)))
    opcov.write("k.csv", "op\n" + "".join(f"Op{n}\n" for n in range(registered)))
    inputs = "--declared=ops.txt", f"--kernels={backend}=k.csv"
    opcov.ok("report", *inputs, *flags, f"--output={name}.pb")
    return f"{name}.pb"


def chart(opcov, *releases):
    return ElementTree.fromstring(opcov.ok("history", *releases, "--format=svg"))


def points(svg):
    return {
        circle[0].text: (float(circle.get("cx")), float(circle.get("cy")))
        for circle in svg.iter(SVG + "circle")
    }


def test_the_chart_is_of_counts_and_to_scale(opcov):
    svg = chart(opcov, saved(opcov, "a", 2), saved(opcov, "b", 3, declared=10))
    found = points(svg)
    ticks = {text.text: float(text.get("y")) for text in svg.iter(SVG + "text")}
    assert {words: y for words, (_, y) in found.items()} == {
        "a, total: 4": ticks["4"],
        "b, total: 10": ticks["10"],
        "a, registered: 2 (50.0%)": ticks["2"],
        "b, registered: 3 (30.0%)": (ticks["2"] + ticks["4"]) / 2,
    }
    assert found["a, total: 4"][0] < found["b, total: 10"][0]
    assert {"a", "b", "50.0%", "30.0%", "cpu"} <= ticks.keys()


def test_a_line_breaks_where_a_report_lacks_its_backend(opcov):
    cpu, gpu = saved(opcov, "cpu", 2), saved(opcov, "gpu", 2, backend="gpu")
    svg = chart(opcov, f"a={cpu}", f"b={gpu}", f"c={cpu}", f"d={cpu}")
    lines = [path.get("d") for path in svg.iter(SVG + "path") if path.get("fill") == "none"]
    assert [re.sub(r"[^A-Z]", "", line) for line in lines] == ["MML", "MML", "M", "M"]


@pytest.mark.parametrize(("count", "name"), [(1, "v"), (200, "v"), (9, "nightly-" * 9)])
def test_the_names_of_releases_do_not_collide(opcov, count, name):
    report = saved(opcov, "r", 2)
    svg = chart(opcov, *(f"{name}{n}={report}" for n in range(count)))
    labels = [text for text in svg.iter(SVG + "text") if text.text.startswith(name[:4])]
    assert labels[0].text.endswith(str(count - 1))
    # A letter is about 6 wide.
    edges = [float(t.get("x")) + side * 3 * len(t.text) for t in labels for side in (1, -1)]
    edges = [float(svg.get("width")), *edges, 0]
    assert edges == sorted(edges, reverse=True)
    assert len(points(svg)) == 2 * count


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_report_with_no_backend_and_the_format_by_extension(opcov, format_name):
    opcov.ok("report", "--declared", opcov.write("ops.txt", "Add\n"), "--output=r.json")
    opcov.ok("history", "a=r.json", "b=r.json", f"--output=h.{format_name}")
    written = pathlib.Path(f"h.{format_name}").read_text("utf-8")
    assert written == opcov.ok("history", "--format", format_name, "a=r.json", "b=r.json")
    starts = {"md": "# ", "html": "<!doctype", "svg": "<svg", "csv": "release,", "json": "{"}
    assert written.startswith(starts[format_name])


def test_release_notes(opcov):
    page = opcov.ok("history", saved(opcov, "a", 1), saved(opcov, "b", 3), saved(opcov, "c", 2))
    assert "| cpu | b | 75.0% (3 of 4) |" in page
    assert re.findall(r"^(?:##|Since|\| Op\d).*", page, re.MULTILINE) == [
        *("## c", "Since b: 1 op lost something.", "### Lost", "| Op2 | cpu | the op |"),
        *("## b", "Since a: 2 ops arrived.", "### New ops"),
        *("| Op1 | cpu | the op |", "| Op2 | cpu | the op |", "## When each op arrived"),
        *("| Op0 | a or earlier |", "| Op1 | b |", "| Op2 | b; lost in c |"),
    ]


@pytest.mark.parametrize("format_name", ["md", "html", "json", "svg"])
def test_what_did_not_join_is_said_beside_the_trend(opcov, format_name):
    whole, half = saved(opcov, "whole", 2), saved(opcov, "half", 6)
    words = "qualify their figures" if format_name == "svg" else "2 of 6 registrations"
    assert words in opcov.ok("history", whole, half, "--format", format_name)
    assert words not in opcov.ok("history", whole, "--format", format_name)


@pytest.fixture
def nasty(opcov):
    for name, ops in (("a", ["Add"]), ("b", ["Add", NASTY])):
        text = io.StringIO()
        csv.writer(text).writerows([("op", "backend"), *((op, NASTY) for op in ops)])
        opcov.ok(
            "report", "--kernels", opcov.write("k.csv", text.getvalue()), f"--output={name}.pb"
        )
    return "history", "a.pb", f"+{NASTY[1:]}\x1b=b.pb", f"--title={NASTY}"


@pytest.mark.parametrize("format_name", ["md", "html", "svg"])
def test_text_stays_text(opcov, nasty, format_name):
    page = opcov.ok(*nasty, "--format", format_name)
    if format_name == "md":
        assert "@me" not in page
        page = MarkdownIt("commonmark").enable("table").render(page).replace("\u200b", "")
    if format_name == "svg":
        ElementTree.fromstring(page)
    assert not re.search(r'<script>|href="y"|<em>|\x1b|&"', page)
    assert NASTY in html.unescape(page)


def test_csv_holds_no_formula(opcov, nasty):
    values = [v for row in csv.reader(io.StringIO(opcov.ok(*nasty, "--format=csv"))) for v in row]
    assert "'" + NASTY in values
    assert not [value for value in values if value.startswith(("=", "+"))]
