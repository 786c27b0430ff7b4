"""A reader's way through the page, at a desk and on a phone."""

import pathlib

import pytest

from opcov.model import shares
from opcov.proto.report_pb2 import Report
from tests.browser.matrix import cell, is_on_top, large, merged, names, sample, sections
from tests.unit import onnx_models
from tests.unit.samples import model


def open_filters(page):
    if page.one("#more-filters", "e.checkVisibility()"):
        page.click("#more-filters")


@pytest.mark.parametrize("view", ["", "#state=missing&opset=11&type=float"])
def test_the_first_screen_has_the_shares_the_search_and_rows(opcov, show, size, view):
    page = show(sample(opcov, "--introduction=" + "Of our runtime. " * 20), view, **size)
    for selector in ("#search", ".card:first-child dl", '[aria-rowindex="2"] [role=rowheader]'):
        assert is_on_top(page, selector), selector
    assert page.text("#doubts").endswith("What the figures leave out (2)")


def test_with_no_filter_the_shares_are_the_reports(opcov, show):
    opcov.write("m/add.onnx", model("Add"))
    records = merged(opcov, {"ops.txt": "Add\nMul\n"}, "--declared=ops.txt", "--records=m")
    assert show(records).texts(".card dd") == ["50.0% 1 of 2"]
    report = sample(opcov)
    expected = [each.value for at in range(3) for each in shares.of_backend(report, at)]
    assert show(report).texts(".card dd b") == expected


@pytest.mark.parametrize(
    ("view", "why"),
    [
        ("opset=11&q=Gelu", "Gelu of ai.onnx exists only from opset 12."),
        ("differ=1&backend=cpu", "One backend cannot differ: choose at least two."),
    ],
)
def test_why_nothing_matches(opcov, show, size, view, why):
    page = show(sample(opcov), f"#{view}", **size)
    assert (names(page), page.text("#found")) == ([], why)


def test_a_domain_keeps_its_opset(opcov, show, size):
    page = show(sample(opcov), "#domain=ai.onnx&opset=9", **size)
    open_filters(page)
    for domain in ("ai.onnx.ml", "ai.onnx"):
        page.choose("#domain", domain)
    assert page.one("#opset", "e.value") == "9"


def test_a_menu_stays_where_it_is(opcov, show, size):
    page = show(sample(opcov), **size)
    open_filters(page)
    page.click("#backends summary")
    place = "[e.getBoundingClientRect().x, e.getBoundingClientRect().y]"
    before = page.one("#backends > div", place)
    page.click("#backends label:nth-child(2)")
    assert page.one("#backends > div", place) == before


def test_page_down_scrolls_the_panel(show, size):
    report = large()
    report.rows[0].cells[0].notes.add(text="Long. " * 900)
    page = show(report, **size)
    page.one('[aria-rowindex="2"] [aria-colindex="2"]', "e.focus()")
    page.press("Enter", "PageDown")
    page.tab.wait_for_function("document.querySelector('#details-body').scrollTop > 0")
    assert page.evaluate("scrollY") == 0


def test_a_tap_outside_closes_the_sheet(opcov, show):
    page = show(sample(opcov), "#op=Add&on=cpu", width=390, height=800)
    assert page.one("#close", "e.offsetHeight") >= 44
    page.tab.mouse.click(195, 5)
    assert not page.one("#details", "e.open")


def test_a_page_has_its_own_words(opcov, show, size):
    files = {"k.csv": "op\nadd\n", "r.csv": "op,name,outcome\nadd,a,passed\n"}
    page = show(merged(opcov, files, "--kernels=cpu=k.csv"), "#op=add", **size)
    assert sections(page)["Registrations"] == ["Kernel k.csv:2"]
    assert show(merged(opcov, files, "--results=cpu=r.csv"), **size).texts(".card dt") == [
        "Passing"
    ]
    page = show(sample(opcov), **size)
    page.click("#doubts summary")
    assert "`" not in page.text("main")
    assert "⚑ finding" in page.texts("#legend dt")


def test_examples_say_of_how_many_and_what_all_share(show, size):
    report = Report(format_version=1, backends=[{"name": "cuda"}], reasons=["is not supported"])
    cases = [{"name": name, "outcome": "FAILED", "reason": 1} for name in "ab"]
    own = report.rows.add(op={"name": "MUL_MAT"}).cells.add(backend="cuda", failed=244, passed=9)
    own.tests.add(claims=True, failed=244, passed=9, cases=cases)
    own.by_type["float16"].failed, own.by_type["float"].failed = 244, 100
    assert sections(show(report, "#op=MUL_MAT", **size))["Refused cases"] == [
        "2 examples of 244 All 244 have float16.",
        "2 examples: is not supported a b",
    ]


def test_one_failure_names_no_cause_and_links_to_its_line(opcov, show, size):
    table = "op,name,types,opset,outcome\nAdd,a,float,7,passed\nAdd,b,int64,24,failed\n"
    report = merged(
        opcov, {"r.csv": table}, "--results=cpu=r.csv", "--source-url=https://x.example"
    )
    page = show(report, "#op=Add", **size)
    assert page.text("#why") == "1 of its 2 cases failed; it will be passing once that is fixed."
    assert page.each("#details .names a", "e.href") == ["https://x.example/r.csv#L3"]


def test_a_model_against_the_page(opcov, browser, size):
    files = {
        "ops.csv": "domain,op,versions\nai.onnx,Add,7\nai.onnx,Erf,9\nai.onnx,Mul,7 99\n",
        "k.csv": "op,backend\nAdd,cpu\nErf,cpu\nAdd,gpu\n",
        "m.onnx": onnx_models.model(onnx_models.node("Add"), onnx_models.node("Erf", "y", "z")),
    }
    for name, content in files.items():
        opcov.write(name, content)
    opcov.ok("report", "--declared=ops.csv", "--kernels=k.csv", "--output=r.json")
    assert opcov("check", "m.onnx", "--report=r.json", "--output=m.html").code == 1
    browser.open(pathlib.Path("m.html").resolve().as_uri(), **size)
    assert browser.texts("#verdicts h2") == [
        "✕will not run m.onnx on gpu",
        "✓will run m.onnx on cpu",
    ]
    assert is_on_top(browser, "#verdicts article:first-child h2")
    assert names(browser) == ["Erf", "Add"]
    browser.click(cell(browser, "Erf", 1))
    assert browser.text("#why") == "No kernel."
    assert len(browser.texts("#details .names li")) == 1
    assert browser.errors == []
