"""The URL, the Back and reload buttons, the focus, and names that are long."""

import itertools

import pytest

from opcov.proto.report_pb2 import Report, Row
from tests.browser.matrix import (
    cell,
    focused,
    is_on_top,
    large,
    merged,
    names,
    sample,
    states,
    tick,
)


def test_the_url_keeps_the_view(opcov, show):
    page = show(sample(opcov))
    page.press("/", "o")
    tick(page, "backends", "cpu", "gpu")
    page.choose("#opset", "11")
    tick(page, "states", "registered", "missing")
    page.choose("#type", "float")
    page.click("#differ")
    page.click(cell(page, "Conv", 1))
    controls = ("#controls :is(input, select)", "[e.value, e.checked ?? null]")
    before = page.text("main"), page.each(*controls)
    assert page.evaluate("location.hash") == (
        "#q=o&backend=cpu&backend=gpu&opset=11&state=registered&state=missing&type=float"
        "&differ=1&op=Conv&in=ai.onnx&on=gpu"
    )
    page.open(page.evaluate("location.href"))
    assert (page.text("main"), page.each(*controls)) == before
    assert page.text("#details-title") == "Conv of ai.onnx, on gpu, for float, at opset 11"


def test_what_the_page_lacks_is_named_and_not_applied(opcov, show):
    page = show(sample(opcov), "#backend=tpu&domain=x&opset=99&state=flaky&type=z&op=Nope&on=cpu")
    assert len(names(page)) == 7
    assert page.text("#ignored").partition(": ")[2] == (
        "backend “tpu”, domain “x”, opset “99”, state “flaky”, element type “z”, op “Nope”."
    )
    page.until_the_url_changes("location.hash = 'q=gelu&op=Add'")
    assert names(page) == ["Gelu"]
    assert "“Add” among these rows" in page.text("#ignored")
    page.click("#clear")
    assert not page.one("#ignored", "e.checkVisibility()")


def test_names_in_another_case_are_shown_and_applied(opcov, show):
    page = show(sample(opcov), "#backend=GPU&state=Missing&op=scaler&on=Gpu")
    assert page.texts("[role=columnheader], .chosen") == ["gpu", "missing", "Op", "gpu"]
    assert page.text("#details-title") == "Scaler of ai.onnx.ml, on gpu"
    assert not page.one("#ignored", "e.checkVisibility()")


def test_after_a_reload_the_open_cell_is_on_the_screen(show):
    page = show(large(), "#op=Op200&on=b15", height=700)
    page.evaluate("scrollTo(0, 0)")
    page.tab.reload()
    page.settle()
    assert is_on_top(page, "[aria-selected=true]")
    assert is_on_top(page, "#why")


def test_back_undoes_one_change_and_a_search_is_one(opcov, show):
    page = show(sample(opcov))
    tick(page, "states", "registered")
    page.press("/", *"con")
    page.click(cell(page, "Conv", 1))
    page.until_the_url_changes("history.back()")
    assert (names(page), page.one("#details", "e.open")) == (["Conv"], False)
    page.until_the_url_changes("history.back()")
    assert (names(page), page.one("#search", "e.value")) == (["Conv", "Scaler", "Fused"], "")
    page.until_the_url_changes("history.back()")
    assert len(names(page)) == 7
    page.until_the_url_changes("history.forward()")
    assert len(names(page)) == 3


def test_closing_a_second_cell_gives_it_the_focus(opcov, show):
    page = show(sample(opcov))
    page.click(cell(page, "Add", 0))
    page.click(cell(page, "Erf", 1))
    page.click("#close")
    assert focused(page) == ("Erf", 3)


def test_the_cells_of_a_wide_matrix_have_their_text_once_they_are_in_view(show):
    page = show(large())
    page.one("#scroller", "e.scrollLeft = e.scrollWidth")
    page.settle()
    assert set(states(page).values()) == {" ".join(["unknown"] * 20)}


def test_rows_that_were_higher_in_far_columns_leave_no_gap(opcov, show, size):
    kernels = [f"Op{op},b{backend:02},," for op in range(100) for backend in range(19)]
    kernels += [f"Op{op},last,{at},{at + 1}" for op in range(100) for at in range(1, 60, 3)]
    files = {"k.csv": "\n".join(["op,backend,start,end", *kernels])}
    page = show(merged(opcov, files, "--kernels=k.csv"), width=size["width"], height=1600)
    for left, top in (9999, 0), (9999, 1000), (0, 9999), (0, 0):
        page.one("#scroller", f"e.scrollTo({left}, {top})")
        page.settle()
    bottom = "e.getBoundingClientRect().bottom"
    assert max(page.each("#body [role=row]", bottom)) >= page.one("#scroller", bottom)


@pytest.mark.parametrize("width", [360, 1280])
def test_long_names_are_whole(show, width):
    name, suite = "SkipSimplifiedLayerNormalizationWithBias_" * 2, "//tests/of/whole:models" * 3
    report = Report(format_version=1, backends=[{"name": f"{name}{n}"} for n in range(10)])
    cells = [{"backend": backend.name} for backend in report.backends]
    for number in range(200):
        own = f"{name * (number % 2)}x{number}"
        report.rows.add(op={"name": own}, kind=Row.TEST, suite=suite, cells=cells)
    page = show(report, width=width, height=800)
    assert page.one("html", "e.scrollWidth <= e.clientWidth")
    page.one("[aria-rowindex='2'] [role=rowheader]", "e.focus()")
    for _ in range(2):
        assert set(page.texts("[role=rowheader] small")) == {suite}
        fits = "e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"
        assert all(page.each("[role=rowheader], [role=rowheader] > *, [role=columnheader]", fits))
        edges = page.each("#body [role=row]", "e.getBoundingClientRect().toJSON()")
        assert all(abs(a["bottom"] - b["top"]) < 0.1 for a, b in itertools.pairwise(edges))
        page.press("End", control=True)
    page.press("Home")
    assert page.text(":focus b") == f"{name}x199"
    assert is_on_top(page, ":focus b")
