"""The filter for each axis, and the shares by axis."""

import pytest

from opcov.proto.report_pb2 import MISSING, WAIVED
from tests.browser.matrix import cell, names, sample, sections, states, tick
from tests.unit.samples import report_with_axes

LAYOUT, MEMORY = "#axis-0", "#axis-1"


@pytest.fixture
def report():
    made = report_with_axes(
        Add=["float tile l1 +", "float tile dram +", "float row l1 -", "int8 tile l1 +"],
        Mul=["float row l1 +", "int8 row dram -"],
    )
    made.rows[0].cells[0].fails_with.append("layout=row")
    return made


def test_a_report_with_no_axes_has_no_filter_and_no_shares(opcov, show):
    page = show(sample(opcov))
    assert page.each(LAYOUT, "e.id") == []
    assert page.one("#case-shares", "e.hidden")


def test_a_cell_counts_only_the_cases_with_the_chosen_values(report, show):
    page = show(report)
    assert page.text(cell(page, "Add", 0)) == "◐partial 3 of 4 fails with layout=row only"
    page.choose(LAYOUT, "row")
    assert page.text(cell(page, "Add", 0)) == "✕failing 0 of 1"
    assert states(page) == {"Add": "failing unknown", "Mul": "partial unknown"}
    page.choose(MEMORY, "l1")
    assert page.text(cell(page, "Mul", 0)) == "✓passing 1 of 1"
    page.choose(LAYOUT, "tile")
    assert page.text(cell(page, "Add", 0)) == "✓passing 2 of 2"
    assert states(page)["Mul"] == "unknown unknown"
    assert page.texts(".card:first-child .counted li") == ["✓passing 1", "?unknown 1"]


def test_axes_work_with_the_other_filters_and_stay_in_the_address(report, show):
    page = show(report, "#axis.layout=row&type=int8")
    assert page.one(LAYOUT, "e.value") == "row"
    assert states(page) == {"Add": "unknown unknown", "Mul": "failing unknown"}
    tick(page, "states", "failing")
    assert names(page) == ["Mul"]
    assert page.evaluate("location.hash") == "#state=failing&type=int8&axis.layout=row"
    page.click("#clear")
    assert page.one(LAYOUT, "e.value") == "All"
    page.until_the_url_changes("history.back()")
    assert (page.one(LAYOUT, "e.value"), names(page)) == ("row", ["Mul"])


def test_an_axis_or_a_value_that_the_report_lacks_is_named(report, show):
    page = show(report, "#axis.layout=column&axis.shape=1")
    assert "layout “column”, axis “shape”" in page.text("#ignored")
    assert states(page)["Add"] == "partial unknown"


def test_a_cell_with_no_such_case_has_the_state_of_its_kernels(show):
    cases = ["float row l1 -"]
    report = report_with_axes(Add=cases, Mul=cases, Neg=cases, Sub=["float tile l1 +"])
    report.backends[0].registrations_read = True
    add, mul, neg, _ = (row.cells[0] for row in report.rows)
    add.registered, mul.state, neg.state = True, MISSING, WAIVED
    add.registrations.add()
    neg.waivers.add(reason="later")
    page = show(report, "#backend=npu&axis.layout=tile")
    assert list(states(page).values()) == ["registered", "missing", "waived", "passing"]
    page.choose(LAYOUT, "row")
    assert list(states(page).values()) == ["failing", "missing", "waived", "unknown"]


def test_at_an_opset_cases_count_only_if_all_of_the_cells_are_of_it(report, show):
    for row in report.rows:
        row.schemas.add(since=1)
        row.schemas.add(since=7)
    add, mul = (row.cells[0] for row in report.rows)
    add.by_opset[7].passed, add.by_opset[7].failed = 3, 1
    mul.by_opset[1].passed, mul.by_opset[7].failed = 1, 1
    page = show(report, "#backend=npu&axis.layout=row&opset=7")
    assert states(page) == {"Add": "failing", "Mul": "unknown"}
    page.choose("#opset", "1")
    assert states(page) == {"Add": "unknown", "Mul": "unknown"}


def test_the_details_are_of_the_chosen_cases_and_list_their_axes(report, show):
    page = show(report, "#op=Add&on=npu")
    assert page.text("#why").startswith("1 of its 4 cases failed, namely the one with layout=row;")
    assert "float · layout=row · memory=l1" in sections(page)["Failing cases"][0]
    page.choose(MEMORY, "l1")
    assert page.text("#details-title") == "Add on npu, with memory=l1"
    assert page.text("#why") == "Of its cases with memory=l1, 2 passed and 1 failed."
    assert page.texts("#by-type td:nth-child(2)") == ["✓✗", "✓"]


def test_a_share_leads_to_the_matrix_for_its_value(report, show):
    page = show(report, "#backend=npu")
    page.click("#case-shares summary")
    assert page.texts("#case-shares tr") == [
        *("Cases npu", "All 66.7% 4 of 6"),
        *("Element type npu", "float 75.0% 3 of 4", "int8 50.0% 1 of 2"),
        *("layout npu", "row 33.3% 1 of 3", "tile 100.0% 3 of 3"),
        *("memory npu", "dram 50.0% 1 of 2", "l1 75.0% 3 of 4"),
    ]
    page.follow("#case-shares a[href$=dram]")
    assert states(page) == {"Add": "passing", "Mul": "failing"}


def test_names_and_values_stay_text(show):
    report = report_with_axes(Add=["float <b>&=# __proto__ +", "float row l1 -"])
    report.settings.axes["<i>"] = "x"
    page = show(report)
    page.choose(LAYOUT, "<b>&=#")
    page.choose(MEMORY, "__proto__")
    page.tab.reload()
    assert page.text(cell(page, "Add", 0)) == "✓passing 1 of 1"
    assert "The report is for <i>=x" in page.one("#scope", "e.textContent")


def test_the_legend_explains_the_remark_once(report, show):
    report.rows[1].cells[0].fails_with.append("memory=dram")
    terms = show(report).texts("#legend dt")
    assert [term for term in terms if term.startswith("fails")] == ["fails with"]
