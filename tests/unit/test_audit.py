"""`opcov audit`."""

import json
import re

import pytest

OPS = "Add\nConv\nLSTM\nReduceL1\nReduceL2\n"
KERNELS = "op,backend\nAdd,cpu\nConv,cpu\nReduceL1,cpu\nAdd,gpu\n"
TRUE = """\
# Status

| Op | CPU | GPU |
|----|:---:|-----|
| Add | ✅ | ✅ |
| Conv | ✅ | ❌ |
| LSTM | ❌ | ❌ |
| ReduceL1 | ✅ | ❌ |
| ReduceL2 | ❌ | ❌ |
"""


@pytest.fixture
def report(opcov):
    def report(*flags, ops=OPS, kernels=KERNELS):
        given = ["--kernels", opcov.write("k.csv", kernels)] if kernels else []
        opcov.ok(
            "report", "--declared", opcov.write("ops.txt", ops), *given, *flags, "--output=r.json"
        )

    report()
    return report


@pytest.fixture
def audit(opcov, report):
    def audit(text, *flags):
        """Returns each finding's line, kind and first word."""
        ended = opcov("audit", opcov.write("t.md", text), "--report=r.json", *flags)
        found = re.findall(r"^t\.md:(\d+): ([\w-]+): (.*)", ended.out, re.MULTILINE)
        assert ended.code == bool(found), ended.err
        return [
            f"{n} {k} {t.removeprefix('the report has no op ').split()[0].rstrip('.')}"
            for n, k, t in found
        ]

    return audit


def test_each_fault_has_its_line(opcov, report):
    text = TRUE.replace("| Conv | ✅ | ❌", "| Conv1d | ✅ | ❌").replace(
        "Add | ✅ | ✅", "Add | ✅ | ❌"
    )
    ended = opcov(
        "audit", opcov.write("t.md", text.replace("LSTM | ❌", "LSTM | ✅")), "--report=r.json"
    )
    assert ended.code == 1
    assert ended.out.splitlines() == [
        "t.md:5: false-claim: Add has '❌' under GPU, but Add is registered on gpu (k.csv:5).",
        "t.md:7: false-claim: LSTM has '✅' under CPU, but LSTM is missing on cpu.",
        "t.md:5: absent-op: Conv has no row, though it is on cpu (ops.txt:2).",
        "t.md:6: stale-row: the report has no op Conv1d. If it means Conv, give it an alias.",
        "t.md: 2 false claims, 1 absent op, 1 stale row. Checked the names in 5 rows, "
        "4 cells of CPU against cpu, 4 cells of GPU against gpu.",
    ]


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("✅", "❌"),
        ("✔️", ""),
        ("**Yes**", "No"),
        (r"yes\*", "not supported"),
        (":white_check_mark:", ":x:"),
        ("✓ (fp32)[^1]", "—"),
        ("[x]", "[ ]"),
        ("1", "0"),
        ('<img src="a.png" alt="yes">', "![no](b.png)"),
        ("🟡<sup>1</sup>", "~~yes~~ no"),
    ],
)
def test_the_usual_marks(audit, yes, no):
    text = TRUE.replace("❌", "@").replace("✅", yes).replace("@", no)
    assert audit(text) == []
    swapped = text.replace("CPU | GPU", "GPU | CPU")
    assert audit(swapped) == [
        f"{n} false-claim {op}" for n, op in [(6, "Conv"), (8, "ReduceL1")] for _ in "12"
    ]


@pytest.mark.parametrize(
    "name",
    [
        "[Conv](http://a/b_(c))",
        "[Conv][1]",
        "`Conv`",
        "**conv**",
        '<a href="#c">Conv</a>',
        r"Conv\* (2D)",
    ],
)
def test_a_name_can_have_markup(audit, name):
    assert audit(TRUE.replace("Conv", name)) == []


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TRUE.replace("\n", "\r\n"),
        re.sub(r"(?m)^\| ?| ?\|$", "", TRUE),
        re.sub(r"(?m)^", "> ", TRUE),
        TRUE.replace("| LSTM", "| **Recurrent** | | |\n| | | |\n| LSTM"),
        TRUE.replace("| LSTM", "\n## More\n\n| Op | cpu | gpu |\n|-|-|-|\n| LSTM"),
        TRUE.replace("CPU | GPU", "CPU support | On the GPU?"),
        f"| Mark | Means |\n|-|-|\n| ✅ | Add |\n| ❌ | No |\n| ? | Ask |\n\n{TRUE}",
        f"```\n{TRUE.replace('✅', '❌')}```\n<!--\n{TRUE.replace('Add', 'Old')}-->\n{TRUE}",
    ],
)
def test_a_table_as_it_may_be_written(audit, text):
    assert audit(text) == []
    assert len(audit(text.replace("ReduceL2 | ❌", "ReduceL2 | ✅"))) == 1


@pytest.mark.parametrize("layout", ["matrix", "marks"])
def test_our_own_page_is_true(opcov, report, audit, layout):
    report("--mark=missing=x", "--backend=gpu=Graphics")
    page = opcov.ok("render", "r.json", f"--layout={layout}")
    assert audit(page) == []
    assert len(audit(page.replace("| LSTM | x", "| LSTM | 🔹"))) == 1


def test_aliases_join_several_rows_to_an_op_and_a_row_to_several(opcov, audit):
    opcov.write("a.csv", "name,op\nConv1d,Conv\nConv3d,Conv\nReduceL,ReduceL1\nReduceL,ReduceL2\n")
    text = "|Op|cpu|\n|-|-|\n|Add|y|\n|Conv1d|y|\n|Conv3d|n|\n|Lstm|n|\n|ReduceL|y|\n"
    assert audit(text, "--aliases=a.csv") == ["7 false-claim ReduceL", "5 unchecked under"]
    assert (
        audit(TRUE.replace("| LSTM | ❌ | ❌ |\n", "").replace("ReduceL2", "LSTM / ReduceL2")) == []
    )


def test_namesakes_and_underscores(report, audit):
    report(ops="a:Add\nb:Add\na:__or__\na:neg\n", kernels="op,domain,backend\nAdd,a,cpu\n")
    text = "|Domain|Op|cpu|\n|-|-|-|\n|a|Add|y|\n||b.Add|n|\n||__or__|n|\n||neg_|n|\n"
    assert audit(text) == ["4 absent-op a:neg", "6 stale-row neg_"]


def test_results_decide_between_yes_and_partial(opcov, report, audit):
    cases = [("Add", ""), ("Add", "<failure/>"), ("Conv", "<failure/>")]
    xml = "".join(
        f'<testcase name="t{n}__op__{op}">{x}</testcase>' for n, (op, x) in enumerate(cases)
    )
    report("--results", "cpu=" + opcov.write("r.xml", f"<testsuite>{xml}</testsuite>"))
    assert audit(TRUE) == ["5 false-claim Add", "6 false-claim Conv"]
    assert audit(TRUE, "--mark=✅=some") == ["6 false-claim Conv"]
    assert audit(TRUE.replace("Add | ✅", "Add | ⚠️").replace("Conv | ✅", "Conv | no")) == []


def test_what_cannot_be_checked_is_named_and_fails(opcov, report, audit):
    text = TRUE.replace("LSTM | ❌", "LSTM | revisit")
    assert audit(text) == ["7 unchecked under"]
    assert opcov("audit", "t.md", "--report=r.json", "--strict").code == 1
    assert opcov("audit", "t.md", "--report=r.json", "--no-strict").code == 0
    assert audit(text, "--mark=revisit=yes") == ["7 false-claim LSTM"]
    report("--partial")
    assert audit(TRUE.replace("❌", "✅")) == ["6 unchecked under", "7 unchecked under"]


def test_rows_that_may_be_left_out(opcov, report, audit):
    text = TRUE.replace("LSTM", "Old")
    assert audit(text, "--only-supported") == ["7 stale-row Old"]
    assert audit(text, "--ignore=Old", "--ignore=LS*") == []
    report("--waivers", opcov.write("w.csv", "op,reason\nLSTM,later\n"))
    assert audit(text) == ["7 stale-row Old"]


def test_no_table_is_passed_over_in_silence(opcov, audit):
    assert audit(f"{TRUE}\n|Op|CPU|GPU|\n|-|-|-|\n|Old|y|y|\n") == ["13 stale-row Old"]
    assert audit(f"{TRUE}\n|Model|CPU|\n|-|-|\n|ResNet|y|\n") == []
    assert "Not checked: the table on line 11" in opcov.ok("audit", "t.md", "--report=r.json")


def test_with_no_backend_only_names_are_checked(opcov, report, audit):
    report(kernels="")
    assert audit(TRUE) == ["3 unchecked the"] * 2
    said = opcov.ok("audit", "t.md", "--report=r.json", "--no-strict")
    assert "Not checked: the columns CPU, GPU." in said
    assert audit(TRUE, "--column=CPU=nothing", "--column=GPU=nothing") == []


def test_a_column_for_a_backend_that_the_report_lacks(audit):
    text = TRUE.replace("GPU", "NPU")
    assert audit(text) == ["3 unchecked the"]
    assert audit(text, "--column=NPU=nothing") == []


@pytest.mark.parametrize("mark", ["x", "?", "n/a"])
@pytest.mark.parametrize("flag", ["--strict", "--no-strict"])
def test_a_table_of_which_no_cell_was_checked_fails(opcov, report, mark, flag):
    opcov.write("t.md", re.sub("[✅❌]", mark, TRUE))
    ended = opcov("audit", "t.md", "--report=r.json", flag)
    assert (ended.code, "no cell could be checked" in ended.out) == (1, True)


def test_a_claim_for_a_function_with_no_kernel_does_not_pass(opcov, report, audit):
    schemas = [{"since": 1, "function": True}]
    declared = {"declarations": [{"op": {"name": "Relu"}, "schemas": schemas}]}
    flags = "--declared", opcov.write("schemas.json", json.dumps(declared))
    report(*flags, ops="Add\n", kernels="op,backend\nAdd,cpu\n")
    assert audit("|Op|cpu|\n|-|-|\n|Add|Y|\n|Relu|Y|\n") == ["4 unchecked under"]
    assert audit("|Op|\n|-|\n|Add|\n|Relu|\n", "--only-supported") == ["4 unchecked Relu"]


def test_a_waiver_excuses_no_claim_of_support(opcov, report, audit):
    report("--waivers", opcov.write("w.csv", "op,reason\nLSTM,later\nAdd,slow\n"))
    assert audit(TRUE) == []
    assert audit(TRUE.replace("LSTM | ❌", "LSTM | ✅")) == ["7 false-claim LSTM"]


@pytest.mark.parametrize("mark", "yn")
def test_a_claim_for_a_conditional_kernel_is_unchecked(opcov, report, audit, mark):
    source = opcov.write("k.cc", "K(Add)\n#ifdef A\nK(Mul)\n#endif\n")
    report(f"--kernels=cpu={source}", "--macro=K(op)", ops="Add\nMul\n", kernels="")
    assert audit(f"|Op|cpu|\n|-|-|\n|Add|y|\n|Mul|{mark}|\n") == ["4 unchecked under"]


def test_one_backend_takes_the_only_column_of_marks(report, audit):
    report(kernels="op,backend\nAdd,dsp\n", ops="Add\nMul\n")
    text = "|Op|Works|Limits|\n|-|-|-|\n|Add|no|No support for int8|\n|Mul|no||\n"
    assert audit(text) == ["3 false-claim Add"]


def test_a_project_describes_its_tables(opcov, report):
    opcov.write(
        "docs/t.md", TRUE.replace("CPU", "Host").replace("GPU", "Card").replace("LSTM", "Rnn")
    )
    opcov.write("a.csv", "name,op\nRnn,LSTM\n")
    inputs = '[[declared]]\nsrcs = "ops.txt"\n[[kernels]]\nsrcs = "k.csv"\n'
    table = '[[audit]]\ntable = "docs/t.md"\naliases = "a.csv"\ncolumns = {Host = "cpu"}\n'
    opcov.write("opcov.toml", inputs + table)
    assert opcov("audit").code == 1
    opcov.write("opcov.toml", f"{inputs}{table}strict = false\n")
    assert "5 cells of Host against cpu. Not checked: the column Card." in opcov.ok("audit")
    assert opcov("audit", "--strict").code == 1
    assert opcov("audit", "docs/t.md", "--column=Host=gpu").code == 1
    opcov.write("opcov.toml", f"{inputs}{table}marks = {{x = 'maybe'}}\n")
    assert "opcov.toml:9: cannot use `marks`" in opcov.error("audit")


@pytest.mark.parametrize(
    ("text", "flag", "message"),
    [
        (TRUE.replace("|-----|", "|"), "", "there is no Markdown table"),
        ("|a|b|\n|-|-|\n|c|d|", "", "t.md:1: no table here has a column of the report's ops"),
        (TRUE.replace("PU", "X"), "", "t.md:3: no column is named as one of the report's backends"),
        (TRUE, "--column=CPUs=cpu", "Did you mean CPU?"),
        (TRUE, "--column=CPU=npu", "the report has no such backend"),
        (TRUE, "--aliases=a.csv", "a.csv:2: the report has no op Nope"),
        (TRUE + "| " + "[" * 5000, "", "t.md:10: a cell is longer than the limit"),
        ("|a" * 257 + "\n" + "|-" * 257, "", "t.md:1: there are more columns than the limit"),
        (" " * (2**22 + 1), "", "limit of 4 MiB"),
    ],
    ids=lambda value: value[-24:],
)
def test_bad_input(opcov, report, text, flag, message):
    opcov.write("a.csv", "name,op\nA,Nope\n")
    assert message in opcov.error(
        "audit", opcov.write("t.md", text), "--report=r.json", *flag.split()
    )


@pytest.mark.parametrize(
    ("op", "mark", "kind"),
    [
        ("Add", "7+", ""),
        ("Add", "7 - *", ""),
        ("Add", "opset 7-12, 13+", ""),
        ("Add", "6+", "false-claim"),
        ("Add", "13", "unchecked"),
        ("Conv", "1\u201310", ""),
        ("Conv", "1-11", "false-claim"),
        ("Conv", "1-9", "unchecked"),
        ("Conv", "1+", "unchecked"),
        ("Neg", "1+", "unchecked"),
        ("LSTM", "1+", "false-claim"),
    ],
)
def test_versions_are_compared(report, audit, op, mark, kind):
    kernels = "op,backend,start,end\nAdd,cpu,7,\nConv,cpu,1,10\nNeg,cpu,,\n"
    report(ops="Add\nConv\nLSTM\nNeg\n", kernels=kernels)
    found = audit(f"|Op|cpu|\n|-|-|\n|{op}|{mark}|\n")
    assert [each.split()[1] for each in found if "absent" not in each] == kind.split()


@pytest.mark.parametrize(
    ("mark", "found"),
    [("1-12", []), ("7-12", []), ("7+", ["3 false-claim Add"]), ("7-13", ["3 false-claim Add"])],
)
def test_versions_count_from_an_op_s_first_schema_to_the_newest(opcov, report, audit, mark, found):
    opcov.write("s.csv", "op,versions\nAdd,7 13\n")
    report("--declared=s.csv", ops="Add\n", kernels="op,backend,start,end\nAdd,cpu,7,12\n")
    assert audit(f"|Op|cpu|\n|-|-|\n|Add|{mark}|\n") == found


HTML = """\
`<table>` and <!-- <table><tr><th>Op<th>CPU<tr><td>Add<td>no</table> --> are no tables.

<TABLE class="ops">
  <tr><th rowspan="2">Op</th><th colspan=2>Device</th></tr>
  <tr><th>CPU</th><th>GPU</th></tr>
  <tr><td><a href="#a">Add</a></td><td colspan="2">&#9989;</td></tr>
  <tr><td>Conv<td>yes<td rowspan="4">no
  <tr><td>

[LSTM](lstm.md)

</td><td>no</td></tr>
  <tr><td>ReduceL1</td><td>yes</td></tr>
  <tr><td>ReduceL2</td><td>no</td></tr>
  <tr><td colspan="3">More to come</td></tr>
</TABLE>
"""


def test_a_table_in_html(audit):
    assert audit(HTML, "--strict") == []
    assert audit(HTML.replace("Conv<td>yes", "Conv<td>no")) == ["7 false-claim Conv"]
    assert len(audit(HTML.replace('"4">no', '"4">yes'))) == 4
    assert audit(f"{TRUE}\n```\n{HTML.replace('no', 'yes')}```\n") == []


def test_spans_count_towards_the_limits(opcov, report, monkeypatch):
    monkeypatch.setattr("opcov.syntax.markdown.MAX_CELLS", 1000)
    opcov.write("t.md", "<table><td>Op<td colspan=200 rowspan=999>" + "<tr><td>Add" * 9)
    assert "more cells than the limit" in opcov.error("audit", "t.md", "--report=r.json")


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("> ", "\r\n")])
def test_a_table_past_the_limit_of_cells_is_never_parsed(opcov, report, monkeypatch, start, end):
    monkeypatch.delattr("markdown_it.MarkdownIt")
    lines = ["|a" * 100, "|-" * 100, *["|y" * 100] * 10_000]
    opcov.write("t.md", "".join(start + line + end for line in lines))
    message = opcov.error("audit", "t.md", "--report=r.json")
    assert "t.md:10002: there are more cells than the limit" in message


def test_two_tables_side_by_side(audit):
    text = "|Op|CPU|Op|CPU|\n|-|-|-|-|\n|Add|y|LSTM|y|\n|Conv|y|ReduceL2|n|\n|ReduceL1|y|||\n"
    assert audit(text) == ["3 false-claim LSTM"]


def test_a_column_of_unknown_marks_is_not_passed_over(report, audit):
    report(kernels="op,backend\nAdd,dsp\n", ops="Add\nMul\n")
    assert audit("|Op|Works|\n|-|-|\n|Add|X|\n|Mul|X|\n") == ["3 unchecked under"]


def test_a_list_of_the_supported_ops_claims_each(audit):
    text = "|Op|\n|-|\n|Add|\n|Conv|\n|LSTM|\n|ReduceL1|\n"
    assert audit(text, "--only-supported") == ["5 false-claim LSTM"]


def test_with_no_declarations_an_unsupported_op_is_not_stale(opcov, audit):
    opcov.ok("report", "--kernels=k.csv", "--output=r.json")
    assert audit(TRUE) == []
    assert audit(TRUE.replace("LSTM | ❌", "LSTM | ✅")) == ["7 stale-row LSTM"]


def test_declarations_that_were_left_out_put_rows_in_doubt(opcov, audit):
    opcov.write("o.td", 'def AOp : T_Op<"a">;\ndefm B : BinaryOps<"b">;')
    opcov.ok("report", "--declared=o.td", "--output=r.json")
    assert audit("|Op|\n|-|\n|a|\n|b|\n") == ["1 unchecked more", "4 unchecked b,"]
    assert opcov("audit", "t.md", "--report=r.json", "--strict").code == 1


def test_a_name_can_have_a_module_before_it_and_an_overload_after_it(report, audit):
    report(ops="abs\nadd.Tensor\ndim\nmax\n", kernels="")
    text = "|Op|\n|-|\n|aten.abs.default|\n|torch.ops.aten.add.Tensor|\n|aten::max|\n"
    assert audit(f"{text}|max.dim|\n|aten.max.dim|\n") == [
        "5 absent-op dim",
        "6 stale-row max.dim",
        "7 stale-row aten.max.dim",
    ]


def test_a_table_for_one_opset_needs_no_row_for_later_ops(opcov):
    opcov.write("ops.csv", "op,versions\nAdd,1\nExp,21\n")
    opcov.write("t.md", "| Op | cpu |\n|-|-|\n| Add | yes |\n")
    flags = "--declared=ops.csv", "--kernels", "cpu=" + opcov.write("k.csv", "op\nAdd\n")
    for opset, code in (([], 1), (["--opset=20"], 0)):
        opcov.ok("report", *flags, *opset, "--output=r.json")
        assert opcov("audit", "t.md", "--report=r.json").code == code
