import pytest

from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Op, Origin
from opcov.proto.report_pb2 import Report, Row
from tests.browser.matrix import cell, focused, names, sample

AWKWARD = [
    "a|b",
    "<script>document.title = 'ran'</script>",
    "</script><!--<img src=x id=made>",
    "`a` ``b``",
    "[a](b) $title &amp; \"'",
    "=1+1",
]


def sections(page):
    headings = page.each("#details h3", "e.textContent")
    return {
        heading: page.texts(f"#details section:nth-of-type({index + 1}) .items > li")
        for index, heading in enumerate(headings)
    }


def test_a_click_shows_why(opcov, show):
    report = sample(opcov, "--source-url=https://example.com/tree")
    page = show(report)
    page.click(cell(page, "Add", 0))
    assert page.text("#details-title") == "Add on cpu"
    assert page.text(".verdict") == "✓passing 1 of 1 It has tests, and all pass. Opsets: 1+"
    assert sections(page) == {
        "Tests": ["1 expected to pass //t:s__op__Add__backend__cpu passing.txt:1"],
        "Type combinations": ["Opsets 1-6 float", "Opsets 7+ float; MLFloat16"],
        "Registrations": [
            "Kernel, opsets 1-6 float kernels.csv:2",
            "Kernel, opsets 7+ float; MLFloat16 kernels.csv:3",
        ],
        "Declaration": ["Schemas 1, 7 ops.json"],
    }
    assert page.each("#details a", "e.href") == [
        "https://onnx.ai/onnx/operators/onnx__Add.html",
        "https://example.com/tree/passing.txt#L1",
        "https://example.com/tree/kernels.csv#L2",
        "https://example.com/tree/kernels.csv#L3",
        "https://example.com/tree/ops.json",
    ]
    page.click(cell(page, "Conv", 1))
    assert sections(page)["Registrations"] == [
        "Kernel, opsets 1-10 half Written as 1+ kernels.csv:7"
    ]
    assert page.text("[aria-selected=true] .state") == "◆registered"
    page.click("#close")
    assert not page.one("#details", "e.open")


def test_results_waivers_findings_and_failures_that_blame_no_op(show):
    op, origin = Op(name="Add"), Origin(file="a.cc", line=4)
    report = Report(format_version=1, backends=[{"name": "cpu"}, {"name": "gpu"}])
    row = report.rows.add(op=op)
    counts = {"passed": 5, "failed": 1, "flaky": 2, "skipped": 3}
    tested = row.cells.add(backend="cpu", state="PARTIAL", evidence="MIXED", **counts)
    tested.tests.add(label="//:a", evidence="OBSERVED", passed=5, flaky=2)
    tested.tests.add(label="//:b", evidence="OBSERVED", skipped=3, reason="did not build")
    tested.tests.add(label="//:c", evidence="EXPECTED", failed=1, failed_cases=["add_bcast"])
    row.cells.add(backend="gpu", state="WAIVED").waivers.add(reason="No need", origin=origin)
    report.findings.add(
        kind="gap", op=op, backend="cpu", problem="7 is bare", remedy="Fill it.", origins=[origin]
    )
    report.findings.add(kind="stale-waiver", problem="it matches nothing", remedy="Remove it.")
    report.unattributed_failures.add(backend="cpu", record="resnet", test="//:models")

    page = show(report)
    assert page.texts("[role=gridcell]") == [
        "◐partial 5 of 6 ⚑ finding skipped 3 · did not build",
        "\N{EN DASH}waived",
    ]
    assert "observed where there are any" in page.text("#scope")
    page.click(cell(page, "Add", 0))
    gap = "gap: Add on cpu 7 is bare Fill it. a.cc:4"
    assert sections(page) == {
        "Findings": [gap],
        "Tests": [
            "In all: 1 failed, 5 passed, 2 of them only on a retry, 3 skipped (partly observed)",
            "1 expected to fail add_bcast //:c",
            "5 passed, 2 of them only on a retry (observed) //:a",
            "3 skipped (observed) did not build //:b",
        ],
    }
    page.click(cell(page, "Add", 1))
    assert sections(page) == {"Waivers": ["No need a.cc:4"]}
    page.click("#appendix details:nth-child(1) summary")
    page.click("#appendix details:nth-child(2) summary")
    assert page.texts("#appendix .items > li") == [
        gap,
        "stale-waiver it matches nothing Remove it.",
        "cpu resnet //:models",
    ]


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text(show, text):
    op, origin = Op(domain=text, name=text), Origin(file=text)
    report = Report(format_version=1, backends=[{"name": text}], settings={"command": text})
    only = report.rows.add(op=op).cells.add(backend=text, state="WAIVED", conditions=[text])
    only.waivers.add(reason=text, origin=origin)
    only.tests.add(label=text, reason=text, failed=1, failed_cases=[text])
    only.registrations.add(types=[{"slots": [{"types": [text]}]}])
    only.types.extend(only.registrations[0].types)
    report.rows.add(op=Op(name=text), kind=Row.TEST, suite=text).cells.add(backend=text)
    report.findings.add(kind="gap", op=op, problem=text, remedy=text)
    report.unattributed_failures.add(backend=text, record=text, test=text)

    page = show(report)
    page.press("/", *text[:3])
    assert names(page) == [text, text]
    page.click(cell(page, text, 0))
    page.open(page.evaluate("location.href"))
    page.click("#appendix details:nth-child(2) summary")
    assert page.texts("#generated code, .card h2, #head [aria-colindex='2']") == [text] * 3
    assert page.texts("#domain option") == ["All", text]
    assert page.text("#details-title") == f"{text} on {text}"
    assert f"if {text}:" in page.text(".verdict")
    assert sections(page) == {
        "Waivers": [f"{text} {text}"],
        "Findings": [f"gap: {text}:{text} {text} {text}"],
        "Tests": [f"1 failed {text} {text} {text}"],
        "Type combinations": [f"Any opset {text}"],
        "Registrations": [f"Kernel, any opset {text}"],
    }
    assert page.text("#appendix .items") == f"{text} {text} {text}"
    assert page.evaluate("[document.title, document.scripts.length, document.images.length]") == [
        "Operator coverage",
        3,
        0,
    ]


def test_the_reports_own_markup_passes_through(opcov, show):
    flags = ["--title=<i>Our</i> ops", "--introduction=A <b>b</b>", "--backend=gpu=<u>GPU</u>"]
    page = show(sample(opcov, *flags))
    assert page.texts("h1 i, #introduction b, .card u, #head u") == ["Our", "b", "GPU", "GPU"]
    assert page.evaluate("document.title") == "Our ops"


@pytest.mark.parametrize("base", ["javascript:void(0)//", " JavaScript:0//", "data:text/html,"])
def test_other_schemes_are_not_links(opcov, show, base):
    page = show(sample(opcov, f"--source-url={base}", f"--op-link=*={base}"))
    page.click(cell(page, "Add", 0))
    assert "kernels.csv:2" in page.text("#details")
    assert page.each("a", "e.href") == []


def test_a_report_of_records(show):
    report = Report(format_version=1)
    report.backends.add(name="records", registrations_read=True, counted=1, registered=1)
    row = report.rows.add(op=Op(name="Add"), schemas=[{"since": 1}, {"since": 7}])
    row.cells.add(backend="records", state=report_pb2.RECORDED, records=["add_1", "add_2"])
    page = show(report, "#op=Add&in=&on=records")
    assert page.text(".card dl div:first-child") == "Recorded 100.0% 1 of 1"
    assert sections(page)["Records"] == ["add_1 add_2"]
    assert not page.one("#opset", "e.checkVisibility()")


def test_a_report_with_no_backend(show):
    page = show(Report(format_version=1, rows=[{"op": {"name": name}} for name in ("Add", "Sub")]))
    page.press("/", "Tab", "Tab", "ArrowDown", "Enter")
    assert focused(page) == ("Sub", 1)
