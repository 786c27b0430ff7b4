"""The keyboard, screen readers, phones and colour schemes."""

import re

import pytest

from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report
from tests.browser.matrix import cell, focused, is_on_top, large, names, sample


def test_keyboard(opcov, show):
    page = show(sample(opcov))
    stops = []
    for _ in range(9):
        page.press("Tab")
        stops.append(page.one(":focus", "e.id || e.parentElement.id"))
    assert stops == "search backends domain opset type states differ clear doubts".split()
    page.press("Tab")
    assert focused(page) == ("Add", 2)
    page.press("ArrowUp", "ArrowDown", "ArrowRight")
    assert focused(page) == ("Conv", 3)
    page.press("Enter")
    assert page.text("#details:focus-within h2") == "Conv of ai.onnx, on gpu"
    page.press("Escape")
    assert not page.one("#details", "e.open")
    assert focused(page) == ("Conv", 3)
    page.press("End", "ArrowRight", " ")
    assert page.text("#details:focus-within h2") == "Conv of ai.onnx, on npu"
    page.press("Escape", "Home")
    assert focused(page) == ("Conv", 1)
    page.press("Tab")
    assert page.each("#grid :focus", "e.role") == []


def test_enter_follows_a_rows_link(opcov, show):
    page = show(sample(opcov, "--op-link=*=#q={op}"))
    page.click(cell(page, "Erf", 0))
    page.press("Escape", "Home", "Enter")
    page.settle()
    assert page.evaluate("location.hash") == "#q=Erf"


def test_a_large_matrix_holds_few_rows_and_the_keyboard_reaches_all(show):
    page = show(large())
    assert page.one("#grid", "[e.ariaRowCount, e.ariaColCount]") == ["301", "21"]
    page.click(cell(page, "Op0", 0))
    page.press("Escape")
    page.press("End", control=True)
    assert focused(page) == ("Op299", 21)
    assert len(names(page)) < 40
    assert is_on_top(page, ":focus")
    assert is_on_top(page, "#head [aria-colindex='21']")
    assert is_on_top(page, "[aria-rowindex='301'] [role=rowheader]")
    page.press(*["ArrowUp"] * 30, *["ArrowLeft"] * 10)
    assert focused(page) == ("Op269", 11)
    assert is_on_top(page, ":focus")
    page.press("PageUp", "PageDown")
    assert focused(page) == ("Op269", 11)


def test_scrolling_keeps_the_focus_and_the_rows_in_order(show):
    page = show(large(), "#op=Op250&in=&on=b3")
    assert is_on_top(page, "[aria-selected=true]")
    page.press("Escape")
    page.one("#scroller", "e.scrollTop = 100 * document.querySelector('#body > *').offsetHeight")
    page.settle()
    assert is_on_top(page, cell(page, "Op101", -1))
    assert focused(page) == ("Op250", 5)
    indices = page.each("#body [role=row]", "+e.ariaRowIndex")
    assert indices == sorted(indices)
    page.press("ArrowDown")
    assert focused(page) == ("Op251", 5)
    assert is_on_top(page, ":focus")


def test_what_a_screen_reader_gets(opcov, show):
    page = show(sample(opcov), "#q=conv")

    def named(role):
        return re.findall(rf'- {role} "(.*)"', page.tab.locator("body").aria_snapshot())

    assert named("columnheader") == ["Op", "cpu", "gpu", "npu"]
    assert named("gridcell") == [
        "failing 0 of 1 1+",
        "registered ⚑ finding 1-10 · behind",
        "unknown",
    ]
    assert named("combobox") == ["Domain", "Opset of ai.onnx", "Element type"]


def test_phone(opcov, show):
    page = show(sample(opcov), width=360, height=640)
    assert page.one("html", "e.scrollWidth <= e.clientWidth")
    page.click(cell(page, "Conv", 2))
    assert page.text("#details:modal h2") == "Conv of ai.onnx, on npu"
    assert is_on_top(page, "#close")
    page.click("#close")
    assert focused(page) == ("Conv", 4)


def contrast(first, second):
    """WCAG 2's ratio between two colours."""

    def luminance(rgb):
        linear = [c / 3294 if c <= 10 else (c / 269 + 0.0521) ** 2.4 for c in rgb[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted(map(luminance, (first, second)))
    return lighter / darker


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_state_is_legible_and_has_a_mark_and_a_word(show, start, request, scheme):
    report = Report(format_version=1, backends=[{"name": "cpu"}])
    for name, state in report_pb2.State.items():
        report.rows.add(op={"name": name.lower()}, cells=[{"backend": "cpu", "state": state}])
    page = show(report)
    if scheme == "dark":
        url, page = page.tab.url, start(page.name, dark=True)
        request.addfinalizer(page.close)
        page.open(url)
    labels = page.texts("#body .state")
    assert [label[1:] for label in labels] == names(page)
    assert len({label[0] for label in labels}) == len(labels)
    colours = page.each(
        "#body .state",
        """[getComputedStyle(e).color, getComputedStyle(e.closest('div')).backgroundColor]
           .map(c => {
             const canvas = new OffscreenCanvas(1, 1).getContext('2d');
             canvas.fillStyle = c;
             canvas.fillRect(0, 0, 1, 1);
             return [...canvas.getImageData(0, 0, 1, 1).data];
           })""",
    )
    for ink, paper in colours:
        assert contrast(ink, paper) >= 4.5
        assert (sum(ink) > sum(paper)) == (scheme == "dark")
