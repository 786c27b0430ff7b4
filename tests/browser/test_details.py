import pathlib
import re

import pytest
from google.protobuf import json_format

from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Op, Origin
from opcov.proto.report_pb2 import Report, Row
from tests.browser.matrix import (
    INPUTS,
    cell,
    focused,
    is_on_top,
    merged,
    names,
    sample,
    sections,
    states,
)
from tests.unit import samples

AWKWARD = [
    "<script>document.title = 'ran'</script>",
    "</script><!--<img src=x id=made>",
    "=1+1 a|b `a` ``b`` [a](b) $title &amp; \"'",
]


def test_a_click_shows_why(opcov, show):
    report = sample(opcov, "--source-url=https://example.com/tree")
    page = show(report)
    page.click(cell(page, "Add", 0))
    assert page.text("#details-title") == "Add of ai.onnx, on cpu"
    assert page.text(".verdict") == (
        "✓passing 1 of 1 Its one test is expected to pass; no result was given for it, and a run "
        "would confirm it. Opsets: 1+"
    )
    assert page.texts("#by-opset tbody tr") == [
        "1-6 1 ◆registered float",
        "7+ 7 ◆registered float; MLFloat16",
    ]
    assert sections(page) == {
        "Tests": ["1 expected to pass //t:s__op__Add__backend__cpu passing.txt:1"],
        "Registrations": [
            "Kernel, opsets 1-6 float kernels.csv:2",
            "Kernel, opsets 7+ float; MLFloat16 kernels.csv:3",
        ],
        "Declaration": ["ops.json"],
    }
    assert page.each("#details a:not([href^='#'])", "e.href") == [
        "https://onnx.ai/onnx/operators/onnx__Add.html",
        "https://github.com/onnx/onnx/blob/main/docs/Changelog.md#Add-1",
        "https://github.com/onnx/onnx/blob/main/docs/Changelog.md#Add-7",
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
    assert "observed where there are any" in page.one("#scope", "e.textContent")
    page.click(cell(page, "Add", 0))
    assert sections(page) == {
        "Failing cases": ["1 case: the inputs give no reason add_bcast"],
        "Findings": ["gap 7 is bare Fill it. a.cc:4"],
        "Tests": [
            "5 passed, 2 of them only on a retry //:a",
            "3 skipped did not build //:b",
            "1 expected to fail //:c",
        ],
    }
    page.click(cell(page, "Add", 1))
    assert sections(page) == {"Waivers": ["No need a.cc:4"]}
    page.click("#appendix details:nth-child(1) summary")
    page.click("#appendix details:nth-child(2) summary")
    assert page.texts("#appendix .items > li") == [
        "gap: Add on cpu 7 is bare Fill it. Open its cell a.cc:4",
        "stale-waiver it matches nothing Remove it.",
        "cpu //:models resnet",
    ]


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text(show, text):
    op, origin = Op(domain=text, name=text), Origin(file=text)
    report = Report(format_version=1, backends=[{"name": text}], settings={"command": text})
    only = report.rows.add(op=op).cells.add(backend=text, state="WAIVED", conditions=[text])
    only.waivers.add(reason=text, origin=origin)
    only.tests.add(
        label=text, reason=text, failed=1, cases=[{"name": text, "outcome": "FAILED", "reason": 1}]
    )
    only.notes.add(text=text)
    report.reasons.append(text)
    only.registrations.add(types=[{"slots": [{"types": [text]}]}])
    only.types.extend(only.registrations[0].types)
    report.rows.add(op=Op(name=text), kind=Row.TEST, suite=text).cells.add(backend=text)
    report.findings.add(kind="gap", op=op, problem=text, remedy="Set `gap`.")
    report.unattributed_failures.add(backend=text, record=text, test=text)

    page = show(report)
    page.press("/", *text[:3])
    assert names(page) == [text, text]
    page.click(cell(page, text, 0))
    page.open(page.evaluate("location.href"))
    page.click("#appendix details:nth-child(2) summary")
    assert page.texts("#generated code, .card h2, #head [aria-colindex='2']") == [text] * 3
    assert page.texts("#domain option") == ["All", text]
    assert page.text("#details-title") == f"{text} of {text}, on {text}"
    assert f"if {text}:" in page.text(".verdict")
    assert f"“{text}”" in page.text("#why")
    assert sections(page) == {
        "Waivers": [f"{text} {text}"],
        "Failing cases": [f"1 case: {text} {text}"],
        "Findings": [f"gap {text} Set gap."],
        "Notes": [text],
        "Tests": [f"1 failed {text} {text}"],
        "Registrations": [f"Kernel {text}"],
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
    assert set(page.each("a", "e.protocol")) == {"https:", "file:"}
    assert page.each(":is(#grid, #details-title, .place) a", "e.href") == []


def test_failing_cases_are_grouped_by_reason_and_named_with_their_suites(opcov, show):
    def case(suite, name, message="", **keys):
        own = "".join(
            f'<property name="{k}" value="{v}"/>' for k, v in {"op": "Abs", **keys}.items()
        )
        failure = f'<failure message="{message}"/>' * bool(message)
        body = f"<properties>{own}</properties>{failure}"
        return f'<testcase classname="{suite}" name="{name}">{body}</testcase>'

    cases = [
        case("AbsTest", "Float", types="float", opset=13),
        case("AbsTest", "Half", "no kernel", types="half", opset=13),
        case("AbsGradTest", "Half", "no kernel", types="half", opset=6),
        case("AbsTest", "testInt", "off by 1", types="int8", opset=13),
    ]
    xml = f"<testsuites><testsuite>{''.join(cases)}</testsuite></testsuites>"
    page = show(merged(opcov, {"r.xml": xml}, "--results=cpu=r.xml"))
    page.click(cell(page, "Abs", 0))
    assert "3 of its 4 cases failed, namely those with float16 or int8;" in page.text("#why")
    assert sections(page)["Failing cases"] == [
        "2 cases: no kernel AbsGradTest.Half float16 · opset 6 AbsTest.Half float16 · opset 13",
        "1 case: off by 1 In AbsTest testInt int8 · opset 13",
    ]


def test_a_long_list_shows_its_rest_on_a_click(opcov, show):
    rows = "".join(f"Abs,case{number},failed\n" for number in range(9))
    report = merged(opcov, {"r.csv": "op,name,outcome\n" + rows}, "--results=cpu=r.csv")
    page = show(report, "#op=Abs")
    assert (len(page.texts(".names li")), page.text(".names + .more")) == (5, "4 more")
    page.click(".names + .more summary")
    assert page.texts(".names li") == [f"case{number}" for number in range(9)]


def test_an_unknown_cell_says_what_would_tell(opcov, show):
    page = show(sample(opcov))
    page.click(cell(page, "Conv", 2))
    assert page.text("#why") == (
        "No input lists the backend's kernels, and it has no test; its registrations (the input "
        "“kernels”), or a test, would tell."
    )
    page.click(cell(page, "Gelu", 0))
    assert "it is a function, which can run without one" in page.text("#why")


def test_a_skipped_test_is_not_called_no_test(opcov, show):
    xml = """<testsuite><testcase name="s__op__Add"><skipped message="too slow"/></testcase>
        <testcase name="s__op__Mul"/></testsuite>"""
    files = {"k.csv": "op\nAdd\n", "r.xml": xml}
    report = merged(opcov, files, "--kernels=cpu=k.csv", "--results=cpu=r.xml")
    page = show(report, "#op=Add&on=cpu")
    assert "its one test was skipped" in page.text("#why")
    assert sections(page)["Skipped cases"] == ["1 case: too slow s__op__Add"]
    assert "has no test" not in page.text("main")


def test_a_report_of_an_api_speaks_of_members_and_uses(opcov, show):
    opcov.write("api.h", "struct Api { int (*Run)(int); int (*Stop)(int); };")
    opcov.write("use.cc", "int f(const Api* api) { return api->Run(1); }")
    text = opcov.ok(*"api --declared=api.h --struct=Api --used=cxx=use.cc --format=json".split())
    page = show(json_format.Parse(text, Report()))
    assert states(page) == {"Run": "used", "Stop": "unused"}
    for member, start in (("Stop", "The binding's sources never"), ("Run", "The binding uses it")):
        page.click(cell(page, member, 0))
        assert page.text("#why").startswith(start)
        assert not re.search(r"(?i)kernel|regist|backend|\btests?\b|\bops?\b", page.text("main"))
    assert sections(page)["Uses"] == ["use.cc:1"]


def test_a_function_in_a_report_of_records(opcov, show):
    opcov.write("m.onnx", samples.model("Add", opset=12))
    page = show(merged(opcov, INPUTS, "--declared=ops.json", "--records=m.onnx"))
    page.click(cell(page, "Gelu", 0))
    assert page.text("#why") == "No serialized case uses it; one that does would make it recorded."
    assert not re.search("function|kernel", page.text("main"))


def test_a_generated_file_is_named_and_not_linked(opcov, show):
    opcov.write("bazel-bin/k.csv", "op\nAdd\n")
    flags = "--declared=ops.txt --kernels=cpu=bazel-bin/k.csv --source-url=https://tree".split()
    page = show(merged(opcov, {"ops.txt": "Add\n"}, *flags), "#op=Add&on=cpu")
    assert page.texts(".place") == ["bazel-bin/k.csv:2 (generated)", "ops.txt:1"]
    assert page.each("#details a", "e.href") == ["https://tree/ops.txt#L1"]


def test_a_folder_that_is_published_elsewhere_has_links_of_its_own(opcov, show):
    files = {"up/defs/ops.txt": "Add\n", "upper/k.csv": "op\nAdd\n"}
    flags = ["--declared=up/defs/ops.txt", "--kernels=cpu=upper/k.csv", "--source-url=https://tree"]
    flags += "--source-link=up=https://up", "--source-link=up/defs/=https://u:hunter2@defs/v1/"
    page = show(merged(opcov, files, *flags), "#op=Add&on=cpu")
    links = ["https://tree/upper/k.csv#L2", "https://defs/v1/ops.txt#L1"]
    assert page.each("#details a", "e.href") == links


@pytest.mark.parametrize("folder", ["./up", "{}/up", "up//"])
def test_a_published_folder_is_named_as_its_files_are(opcov, show, folder):
    link = f"--source-link={folder.format(pathlib.Path.cwd())}=https://up"
    report = merged(opcov, {"up/k.csv": "op\nAdd\n"}, "--kernels=cpu=up/k.csv", link)
    assert dict(report.settings.source_links) == {"up": "https://up"}
    assert show(report, "#op=Add&on=cpu").each("#details a", "e.href") == ["https://up/k.csv#L2"]


def test_a_failing_case_links_to_the_line_that_lists_it(opcov, show):
    for name in "ab":
        opcov.write(f"m/test_{name}/model.onnx", samples.model("Add"))
    files = {"f.txt": "//t:t\n", "c.csv": "test,case\n//t:t,test_b\n//t:t,test_a\n"}
    flags = "--records=m --failing=cpu=f.txt --cases=c.csv --source-url=https://tree".split()
    page = show(merged(opcov, files, *flags), "#op=Add&on=cpu")
    assert page.texts(".names a") == ["test_a", "test_b"]
    assert page.each(".names a", "e.href") == ["https://tree/c.csv#L3", "https://tree/c.csv#L2"]


def test_an_op_with_no_versions_has_its_link_and_a_namesake_its_domain(opcov, show):
    files = {"ops.txt": "ai.onnx:Gelu\ncom.microsoft:Gelu\n", "k.csv": "op\nGelu\n"}
    page = show(merged(opcov, files, "--declared=ops.txt", "--kernels=cpu=k.csv"))
    page.click("[aria-rowindex='2'] [role=gridcell]")
    assert page.text("#details-title") == "Gelu of ai.onnx, on cpu"
    assert page.one("#details-title a", "e.href").endswith("/onnx__Gelu.html")
    page.click("[aria-rowindex='3'] [role=gridcell]")
    assert page.text("#details-title") == "Gelu of com.microsoft, on cpu"


def test_a_finding_leads_to_its_cell_whatever_the_filters(opcov, show):
    page = show(sample(opcov), "#q=erf&backend=cpu", height=700)
    page.click("#appendix details:first-child summary")
    page.follow("#appendix a[href*='op=Conv']")
    assert page.text("#details-title") == "Conv of ai.onnx, on gpu"
    assert sections(page)["Findings"][0].startswith("open-range")
    assert is_on_top(page, "[aria-selected=true]")


def test_what_did_not_join_is_listed_by_name(opcov, show):
    page = show(sample(opcov), height=700)
    assert "joined no op" not in page.text("#doubts")
    page.click("#doubts summary")
    assert "1 of 6 tests joined no op" in page.text("#doubts")
    page.click("#not-joined")
    assert page.text(":focus") == "What did not join"
    assert is_on_top(page, ":focus")
    assert page.texts("#appendix .names li") == [
        "com.example:Fused",
        "//t:models__bert__backend__cpu",
    ]


def test_a_report_of_records(show):
    report = Report(format_version=1)
    report.backends.add(name="records", registrations_read=True, counted=1, registered=1)
    row = report.rows.add(op=Op(name="Add"), schemas=[{"since": 1}, {"since": 7}])
    row.cells.add(
        backend="records", state=report_pb2.RECORDED, registered=True, records=["add_1", "add_2"]
    )
    page = show(report, "#op=Add&in=&on=records")
    assert page.text(".card dl div:first-child") == "Recorded 100.0% 1 of 1"
    assert sections(page)["Records"] == ["add_1 add_2"]
    assert not page.one("#opset", "e.checkVisibility()")


def test_a_report_with_no_backend(show):
    page = show(Report(format_version=1, rows=[{"op": {"name": name}} for name in ("Add", "Sub")]))
    page.press("/", "Tab", "Tab", "Tab", "ArrowDown", "Enter")
    assert focused(page) == ("Sub", 1)
