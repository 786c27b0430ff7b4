"""What the Markdown pages show of cases' axes. The HTML page's filters are in tests/browser."""

import pytest

from opcov.proto.report_pb2 import WAIVED, Row
from opcov.render import formats
from tests.unit.samples import report_with_axes

ADD = ["float tile l1 +", "float tile dram +", "float row l1 -", "int8 tile l1 +"]
MUL = ["float row l1 +", "int8 row dram -"]


def markdown(report, layout=""):
    return formats.render(report, "md", layout).decode()


def tables(report):
    """Returns the lines of each table of shares, by its first heading."""
    section = markdown(report).split("## Cases that pass\n\n")[1].split("\n\n## ")[0]
    found = {}
    for block in section.split("\n\n"):
        header, *lines = (line.strip("| ").split(" | ") for line in block.splitlines())
        found[header[0]] = [line[:2] for line in lines[1:]]
    return found


def test_the_share_that_passes_by_type_and_by_each_axis():
    report = report_with_axes(Add=ADD, Mul=MUL)
    assert tables(report) == {
        "Cases": [["All", "**66.7%** (4 of 6)"]],
        "Element type": [["float", "**75.0%** (3 of 4)"], ["int8", "**50.0%** (1 of 2)"]],
        "layout": [["row", "**33.3%** (1 of 3)"], ["tile", "**100.0%** (3 of 3)"]],
        "memory": [["dram", "**50.0%** (1 of 2)"], ["l1", "**75.0%** (3 of 4)"]],
    }
    assert "| tile | **100.0%** (3 of 3) | no cases |" in markdown(report)


def test_cells_that_are_in_no_percentage_are_in_no_share():
    report = report_with_axes(Add=ADD, Mul=MUL, Own=MUL)
    report.rows[1].cells[0].waivers.add(reason="later")
    report.rows[1].cells[0].state = WAIVED
    report.rows[2].kind = Row.UNDECLARED
    assert tables(report)["Cases"] == [["All", "**75.0%** (3 of 4)"]]


def test_an_axis_with_many_values_keeps_the_commonest_and_says_so():
    cases = [f"float tile bank{n} +" for n in (*range(100), *range(70, 100), 9, 9)]
    found = tables(report_with_axes(Add=cases))
    assert [value for value, _ in found["memory"]] == [f"bank{n}" for n in (9, *range(70, 99))]
    assert "Of 100 values, these are the 30 with the most cases." in found


def test_a_cell_names_the_value_that_it_fails_with():
    report = report_with_axes(Add=ADD)
    report.rows[0].cells[0].fails_with.append("layout=row")
    page = markdown(report)
    assert "partial, 3 of 4<br><sub>fails with layout=row only</sub>" in page
    assert "| fails with | Every case with one of these values of an axis fails." in page
    assert "| fails |" not in page
    assert "fails with layout=row only" in formats.render(report, "csv").decode()


def test_failing_cases_are_listed_with_their_axes():
    report = report_with_axes(Add=["float row l1 -", "int8 row dram -"])
    cell = report.rows[0].cells[0]
    cell.registered, cell.tests[0].cases[1].name = True, "wide"
    listed = "float, layout=row, memory=l1<br>wide (int8, layout=row, memory=dram)"
    assert f"| Add | ❌ failing, 0 of 2 | {listed} |" in markdown(report)
    assert f"| Add | no tile | {listed} |" in markdown(report)


def test_values_stay_text():
    assert "| \\<b\\>\\|\\* |" in markdown(report_with_axes(Add=["float <b>|* l1 +"]))


@pytest.mark.parametrize("layout", ["matrix", "summary", "marks", "suites", "records"])
def test_a_page_that_shows_tests_says_which_values_it_is_for(layout):
    report = report_with_axes(Add=ADD)
    assert "The report is for" not in markdown(report, layout)
    report.settings.axes.update(memory="l1", layout="tile")
    assert "The report is for layout=tile and memory=l1" in markdown(report, layout)


def test_a_report_with_no_axes_has_no_shares():
    report = report_with_axes(Add=ADD)
    del report.rows[0].cells[0].by_axes[:]
    assert "Cases that pass" not in markdown(report)
