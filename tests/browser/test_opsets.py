from opcov.proto.facts_pb2 import Registration
from tests.browser.matrix import cell, names, sample, states


def test_ops_that_do_not_exist_yet_go_and_uncovered_cells_are_missing(opcov, show):
    page = show(sample(opcov))
    page.choose("#opset", "6")
    assert states(page) == {
        "Add": "registered missing unknown",
        "Conv": "registered registered unknown",
    }
    assert page.text(cell(page, "Add", 1)) == "⊘missing tests set aside"
    assert page.texts(".card dd")[::2] == ["100.0% 2 of 2", "50.0% 1 of 2", "unknown"]


def test_an_open_end_stops_at_the_next_schema(opcov, show):
    assert states(show(sample(opcov), "#opset=10"))["Conv"] == "registered registered unknown"
    assert states(show(sample(opcov), "#opset=11"))["Conv"] == "registered missing unknown"


def test_a_function_with_no_kernel_is_not_missing(opcov, show):
    page = show(sample(opcov), "#opset=12")
    assert page.text(cell(page, "Gelu", 0)) == "?unknown function"


def test_tests_count_only_for_an_op_of_one_schema_that_is_covered(opcov, show):
    report = sample(opcov)
    [erf] = [row for row in report.rows if row.op.name == "Erf"]
    erf.cells[1].registrations[0].matching = Registration.BY_OPSET
    assert states(show(report, "#opset=10"))["Erf"] == "passing passing unknown"
    page = show(report, "#opset=11")
    assert states(page)["Erf"] == "passing missing unknown"
    assert states(page)["Add"] == "registered registered unknown"
    assert set(page.texts(".card dd")[1::2]) == {"not known by opset"}


def test_types_are_those_of_the_opset(opcov, show):
    assert names(show(sample(opcov), "#opset=6&type=float16")) == ["Conv"]
    assert names(show(sample(opcov), "#opset=11&type=float16")) == ["Add"]


def test_details_say_what_is_not_of_the_opset(opcov, show):
    page = show(sample(opcov), "#opset=6&op=Add&in=ai.onnx&on=cpu")
    assert page.texts("#details h3")[0].lower() == "tests, of any opset"
    assert page.texts("#details .elsewhere b") == [
        "Opsets 7+ (not at opset 6)",
        "Kernel, opsets 7+ (not at opset 6)",
    ]
    assert "no test" not in page.text(".verdict")


def test_each_domain_has_its_own_opsets(opcov, show):
    page = show(sample(opcov), "#opset=11")
    assert page.texts("#opset option") == ["All", *map(str, range(12, 0, -1))]
    page.choose("#domain", "com.example")
    assert page.texts("#opset option") == ["All", "1"]
    page.choose("#opset", "1")
    assert states(page) == {"Fused": "missing registered unknown"}


def test_a_report_for_one_opset_offers_no_other(opcov, show):
    page = show(sample(opcov, "--opset=10"), "#domain=ai.onnx&opset=11")
    assert not page.one("#opset", "e.checkVisibility()")
    assert states(page)["Conv"] == "failing registered unknown"
    assert "The report is for ai.onnx opset 10." in page.text("#scope")


def test_the_summary_agrees_with_a_report_made_for_each_opset(opcov, show):
    page = show(sample(opcov))
    for opset in range(12, 0, -1):
        page.choose("#opset", str(opset))
        rows = [r for r in sample(opcov, f"--opset={opset}").rows if r.op.domain == "ai.onnx"]
        assert page.texts(".card dl div:first-child span") == [
            f"{sum(row.cells[column].registered for row in rows)} of {len(rows)}"
            for column in (0, 1)
        ]
