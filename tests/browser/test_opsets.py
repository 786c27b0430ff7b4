from opcov.proto.facts_pb2 import Registration
from tests.browser.matrix import cell, merged, names, sample, sections, states


def test_at_an_older_opset_each_state_is_true_and_says_why(opcov, show):
    page = show(sample(opcov))
    page.choose("#opset", "6")
    assert list(states(page).items())[:3] == [
        ("Add", "registered missing unknown"),
        ("Conv", "registered registered unknown"),
        ("Scaler", "registered missing unknown"),
    ]
    assert page.texts(".card dd")[::2] == ["100.0% 3 of 3", "33.3% 1 of 3", "unknown"]
    assert page.texts(".card dd")[1::2] == ["0.0% 0 of 3"] * 3
    page.click(cell(page, "Add", 1))
    assert page.text("#why").startswith(
        "Its kernels cover only opsets 7+, and no test with a result is known to be of this opset;"
    )


def test_a_case_counts_at_its_own_schema_and_an_op_that_needs_no_kernel_is_not_missing(opcov, show):
    files = {
        "ops.csv": "op,versions\nAdd,1 7 13\nLoop,1 13\n",
        "k.csv": "op,start,end\nAdd,1,13\n",
        "r.csv": "op,opset,outcome\nAdd,8,passed\nAdd,13,failed\nLoop,13,passed\n",
    }
    flags = "--declared=ops.csv --kernels=cpu=k.csv --results=cpu=r.csv".split()
    page = show(merged(opcov, files, *flags), "#op=Add&on=cpu")
    assert states(page) == {"Add": "partial", "Loop": "passing"}
    assert page.texts("#by-opset tbody tr")[:3] == [
        "1-6 1 ◆registered",
        "7-12 7 ✓passing 1 of 1",
        "13 13 ✕failing 0 of 1",
    ]
    page.choose("#opset", "12")
    assert states(page) == {"Add": "passing", "Loop": "unknown"}
    assert page.text("#by-opset [aria-current] th") == "7-12"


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


def test_types_are_those_of_the_opset(opcov, show):
    page = show(sample(opcov), "#opset=6&type=float16")
    assert states(page) == {"Add": "missing missing unknown", "Conv": "missing registered unknown"}
    page.choose("#opset", "11")
    assert states(page) == {"Add": "registered missing unknown", "Conv": "missing missing unknown"}


def test_details_say_what_is_not_of_the_opset(opcov, show):
    page = show(sample(opcov), "#opset=6&op=Add&in=ai.onnx&on=cpu")
    assert "Tests, of the whole cell" in sections(page)
    assert page.texts("#details .elsewhere b") == ["Kernel, opsets 7+ (not at opset 6)"]
    assert "it has no test" not in page.text(".verdict")


def test_the_opset_the_domain_and_the_search_work_together(opcov, show):
    page = show(sample(opcov))
    domains = page.texts("#domain option")
    page.choose("#opset", "6")
    assert (page.texts("#domain option"), page.one("#domain", "e.value")) == (domains, "All")
    page.choose("#domain", "ai.onnx")
    assert names(page) == ["Add", "Conv"]
    page.choose("#domain", "All")
    assert names(page) == ["Add", "Conv", "Scaler", "Fused", "bert"]
    page.press("/", *"ai.onnx.ml")
    assert names(page) == ["Scaler"]
    page.click("#clear")
    page.press("/", *"on")
    assert names(page) == ["Conv"]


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
    assert "The report is for ai.onnx opset 10." in page.one("#scope", "e.textContent")


def test_the_summary_agrees_with_a_report_made_for_each_opset(opcov, show):
    page = show(sample(opcov))
    for opset in range(12, 0, -1):
        page.choose("#opset", str(opset))
        backends = sample(opcov, f"--opset={opset}").backends[:2]
        assert page.texts(".card dl div:first-child span") == [
            f"{backend.registered} of {backend.counted}" for backend in backends
        ]
