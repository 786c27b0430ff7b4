"""Inputs that half fit, or that are not what they were given as."""

import gzip
import json
import os
import pathlib
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from opcov.model import framing
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Report
from tests.unit.kernel_tables import entry, table
from tests.unit.samples import events, junit, kernels, model, rule, summary

V1 = pathlib.Path(__file__).with_name("data") / "v1"
ENVIRONMENT = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


def states(found):
    return {key: cell["state"] for key, cell in found.items()}


def run(*arguments, **options):
    command = [sys.executable, "-m", "opcov", *arguments]
    return subprocess.run(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True, **options)


def test_a_case_that_joins_no_op_is_named_beside_the_percentage(opcov):
    inputs = "--declared", opcov.write("ops.txt", "Abs\n"), "--results=cpu=r.xml"
    opcov.write("r.xml", junit(["test_abs_cpu"]))
    ended = run("report", *inputs, stdout=subprocess.PIPE)
    assert ended.returncode == 0
    summary = ended.stdout.partition("## Summary")[2].partition("##")[0]
    assert "0.0%" in summary
    for text in (ended.stderr, summary, opcov.ok("report", *inputs, "--format=html")):
        assert "1 of 1 cases joined no op: test_abs_cpu (near Abs)" in text
        assert "as records, or a name pattern" in text
    joined = opcov.cells(*inputs, "--name-pattern=test_(?P<op>[a-z]+)")
    assert states(joined) == {("Abs", "cpu"): "passing"}


@pytest.mark.parametrize("pattern", ["check_(?P<op>.+)", "test"])
def test_a_name_pattern_that_finds_nothing_says_so(opcov, caplog, pattern):
    opcov.cells(
        "--results", "cpu=" + opcov.write("r.xml", junit(["test_a"])), "--name-pattern", pattern
    )
    assert f"1 of 1 options matched nothing: --name-pattern {pattern}." in caplog.text


def test_a_name_pattern_need_match_in_only_one_input(opcov, caplog):
    inputs = "--passing=cpu=" + opcov.write("t.txt", "//t:x"), "--results=cpu=r.xml"
    opcov.write("r.xml", junit(["test_Abs"]))
    opcov.cells(*inputs, "--name-pattern=test_(?P<op>.+)")
    assert "options" not in caplog.text


def test_a_name_in_another_case_is_offered_and_joins_loosely(opcov, caplog):
    inputs = (
        "--declared",
        opcov.write("o.txt", "LSTM\n"),
        "--kernels=cpu=" + opcov.write("k.csv", "op\nLstm\n"),
    )
    assert opcov.cells(*inputs)["LSTM", "cpu"]["state"] == "unknown"
    assert "1 of 1 registrations joined no declared op: Lstm (near LSTM)" in caplog.text
    assert "Did you mean LSTM?" in opcov("lint", *inputs).out
    assert states(opcov.cells(*inputs, "--names=loose")) == {("LSTM", "cpu"): "registered"}


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("report --kernels cpu=k.csv --output k.csv", "k.csv"),
        ("report --kernels cpu=k.csv --output d/../k.csv", "k.csv"),
        ("report --kernels cpu=k.csv --output link.csv", "k.csv"),
        ("report --kernels cpu=d --output d/k.csv", "d/k.csv"),
        ("report --output opcov.toml", "opcov.toml"),
        ("report --output k.csv", "k.csv"),
        ("report --flagfile flags --output flags", "flags"),
        ("report --kernels cpu=k.csv --plugin p.py --output p.py", "p.py"),
        ("extract --kernels cpu=k.csv --output k.csv", "k.csv"),
        ("lint --kernels cpu=k.csv --output k.csv", "k.csv"),
        ("lint --report r.json --output r.json", "r.json"),
        ("diff r.json s.json --output s.json", "s.json"),
        ("render r.json --output r.json", "r.json"),
        ("ratchet r.json --baseline r.json --update", "r.json"),
        ("fresh r.json --file r.json --update", "r.json"),
        ("check m.onnx --report r.json --output m.onnx", "m.onnx"),
        ("check m.onnx --report r.json --output r.json", "r.json"),
        ("reduce --config c.config --kernels k.cc --output c.config", "c.config"),
    ],
)
def test_no_output_replaces_an_input(opcov, command, file):
    for name, content in {
        "k.csv": "op\nAdd\n",
        "d/k.csv": "op\nAdd\n",
        "k.cc": kernels("1, Add"),
        "c.config": "ai.onnx;1;Add\n",
        "m.onnx": model("Add"),
        "p.py": "FORMATS = []\n",
        "flags": "--kernels=cpu=k.csv\n",
        "opcov.toml": '[[kernels]]\nsrcs = ["k.csv"]\nbackend = "cpu"\n',
    }.items():
        opcov.write(name, content)
    pathlib.Path("link.csv").symlink_to("k.csv")
    for name in ("r.json", "s.json"):
        opcov.ok("report", "--output", name)
    before = pathlib.Path(file).read_bytes()
    assert "is also an input" in opcov.error(*command.split())
    assert pathlib.Path(file).read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", ["cuda.cc", "cuda_execution_provider.cc"])
def test_a_search_names_a_file_in_a_wide_encoding(opcov, caplog, name, encoding):
    opcov.write("k/cpu.cc", kernels("1, Add"))
    opcov.write(f"k/{name}", kernels("1, Mul").encode(encoding))
    opcov.write("k/resource.h", "#define IDR_ICON 1\n".encode(encoding))
    inputs = "--declared", opcov.write("ops.txt", "Add\nMul\n"), "--kernels=k"
    assert states(opcov.cells(*inputs)) == {("Add", "cpu"): "registered", ("Mul", "cpu"): "unknown"}
    assert f"k/{name}: left out, as it is not UTF-8 text" in caplog.text
    assert "resource.h" not in caplog.text
    assert "1 of 2 files were left out" in opcov.ok("report", *inputs)


def test_a_search_names_compressed_results_and_reads_wide_xml(opcov, caplog):
    opcov.write("r/a.xml", junit(["a__op__Add"]))
    opcov.write("r/b.xml.gz", gzip.compress(junit(failed=["b__op__Add"]).encode()))
    assert "r/b.xml.gz (it is compressed)" in opcov.ok("report", "--results=cpu=r")
    assert "r/b.xml.gz: left out, as it is compressed" in caplog.text
    assert "this file is compressed" in opcov.error("report", "--results=cpu=r/b.xml.gz")
    opcov.write("r/c.xml", junit(failed=["c__op__Add"]).encode("utf-16"))
    assert opcov.cells("--results=cpu=r")["Add", "cpu"]["state"] == "partial"


def test_a_search_names_models_that_it_cannot_read(opcov, caplog):
    opcov.write("m/a.onnx", model("Add"))
    opcov.write("m/b.onnxtxt", "<ir_version: 8>")
    opcov.ok("report", "--kernels=cpu=" + opcov.write("k.csv", "op\nAdd\n"), "--output=r.json")
    for command in ("report --records=m", "check m --report=r.json"):
        caplog.clear()
        opcov.ok(*command.split())
        assert "m/b.onnxtxt: left out, as it is an ONNX model as text" in caplog.text


def test_a_search_for_macros_names_a_table_or_reads_it_if_it_is_alone(opcov, caplog):
    opcov.write("k/t.csv", "op\nMul\n")
    assert list(opcov.cells("--kernels=cpu=k", "--macro=K(op)")) == [("Mul", "cpu")]
    opcov.write("k/a.cc", "K(Add);")
    assert list(opcov.cells("--kernels=cpu=k", "--macro=K(op)")) == [("Add", "cpu")]
    assert "k/t.csv: left out, as its format is table, and this search is for macro" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "state"),
    [
        ("t.csv", "op\nMul\n", "unknown"),
        ("t.csv", "op\nMul\n".encode("utf-16"), "unknown"),
        ("b.cc", "K(Mul);".encode("utf-16"), "unknown"),
        ("b.cc.gz", b"", "unknown"),
        ("times.xlsx", b"", "missing"),
    ],
)
def test_only_a_file_that_may_hold_kernels_makes_absent_ops_unknown(opcov, name, content, state):
    opcov.write("k/a.cc", "K(Add);")
    opcov.write(f"k/{name}", content)
    found = opcov.cells(
        "--declared", opcov.write("o.txt", "Add\nMul"), "--kernels=cpu=k", "--macro=K(op)"
    )
    assert found["Mul", "cpu"]["state"] == state


def test_a_pattern_for_one_table_that_matches_nothing_is_an_error(opcov):
    inputs = (
        "--kernels=cpu=" + opcov.write("k.csv", "op,status\nAdd,no\n"),
        r"--pattern=(?P<op>\w+),yes",
    )
    assert "matches no registration" in opcov.error("report", *inputs)


def test_a_search_for_calls_names_other_languages(opcov, caplog):
    opcov.write("api.h", "struct ToyApi { void (*Run)(); };")
    opcov.write("src/Session.cs", "api.Run();")
    command = "api", "--declared=api.h", "--struct=ToyApi", "--used=src"
    assert "found nothing to read" in opcov.error(*command)
    assert "src/Session.cs: left out, as it is C# source" in caplog.text
    opcov.write("src/glue.c", "void f() {}")
    assert "1 of 2 files were left out" in opcov.ok(*command)


@pytest.mark.parametrize("directive", ["#undef M", "#ifdef M\n#endif", "#if defined(M)\n#endif"])
def test_a_header_that_only_defines_a_wrapper_is_passed_over(opcov, caplog, directive):
    opcov.write("k/m.h", f"{directive}\n#define M(n) {entry('n')}\n")
    opcov.write("k/cpu.cc", table(entry("Add")))
    assert list(opcov.cells("--kernels=k")) == [("Add", "cpu")]
    assert not caplog.text


@pytest.fixture
def stored(opcov):
    opcov.write("k.csv", "op\nOp0\nOp1\n")
    opcov.ok("extract", "--kernels=cpu=k.csv", "--output=f.pb")
    opcov.ok("report", "--facts=f.pb", "--output=r.pb")
    return {name: pathlib.Path(name).read_bytes() for name in ("f.pb", "r.pb")}


@pytest.mark.parametrize(("name", "command"), [("f.pb", "report --facts"), ("r.pb", "render")])
def test_a_binary_file_that_is_cut_anywhere_is_refused(opcov, stored, name, command):
    for length in range(len(stored[name])):
        assert opcov.error(*command.split(), opcov.write("cut.pb", stored[name][:length]))


def test_a_version_1_binary_report_opens_unless_it_lost_rows(opcov):
    report = Report(**json.loads((V1 / "report.json").read_bytes()))
    assert "Conv" in opcov.ok("render", opcov.write("r.pb", report.SerializeToString()))
    del report.rows[1:]
    assert "cut short" in opcov.error("render", opcov.write("r.pb", report.SerializeToString()))


def test_a_report_is_not_facts(opcov, stored):
    opcov.ok("render", "r.pb", "--output=r.json")
    opcov.write("old.pb", framing.unframe(stored["r.pb"]))
    for name in ("r.pb", "r.json", "old.pb"):
        assert "not a file of facts" in opcov.error("report", "--facts", name)
    assert "not an opcov report" in opcov.error("render", "f.pb")


def test_files_of_facts_can_be_joined_end_to_end(opcov, stored):
    twice = opcov.write("twice.pb", stored["f.pb"] * 2)
    assert opcov.cells("--facts", twice) == opcov.cells("--facts=f.pb")


def test_facts_that_a_users_rule_serialized_are_read(opcov, stored):
    own = Facts(tests=[{"label": "//t:s__op__Op0__backend__cpu"}]).SerializeToString()
    found = states(opcov.cells("--facts=f.pb", "--facts", opcov.write("own.pb", own)))
    assert found == {("Op0", "cpu"): "passing", ("Op1", "cpu"): "registered"}


def test_facts_of_an_earlier_release_are_refused(opcov, stored):
    bare = framing.unframe(stored["f.pb"], framing.FACTS)
    for data in (framing.frame(bare, framing.REPORT), bare + b"\x82\x01\x00"):  # Field 16.
        message = opcov.error("report", "--facts", opcov.write("old.pb", data))
        assert "Write it again with `opcov extract`" in message


def test_a_stored_report_with_added_fields_opens(opcov, caplog):
    document = json.loads((V1 / "report.json").read_bytes())
    document["mood"] = document["rows"][0]["cells"][0]["colour"] = "blue"
    added = opcov.write("r.json", json.dumps(document))
    assert opcov.ok("render", added) == opcov.ok("render", V1 / "report.json")
    assert "does not know: colour, mood" in caplog.text
    document["rows"][0]["cells"][0]["state"] = "SPLENDID"
    assert "SPLENDID" in opcov.error("render", opcov.write("r.json", json.dumps(document)))


@pytest.mark.parametrize("as_list", [False, True])
def test_indented_build_events_are_read(opcov, as_list):
    lines = list(map(json.loads, events(summary("//t:x", "FAILED")).splitlines()))
    text = "\n".join(json.dumps(each, indent=2) for each in ([lines] if as_list else lines))
    assert states(opcov.cells("--results=cpu=" + opcov.write("e.json", text))) == {
        ("x", "cpu"): "failing"
    }


@pytest.mark.parametrize(
    ("flag", "name", "content", "what"),
    [
        (
            "--results",
            "r.json",
            json.dumps({"a": [1], "b": 2}, indent=2),
            "JSON, but not a Bazel build event",
        ),
        ("--records", "m.ort", b"\x14\0\0\0ORTM\0\0", "ONNX Runtime's own format"),
        ("--records", "m.onnxtxt", "<ir_version: 8>\ng () => () {}", "an ONNX model as text"),
        ("--records", "m.pbtxt", "ir_version: 8\ngraph {}", "an ONNX model as text"),
        ("--declared", "ops.xlsx", b"PK\3\4\0", "a spreadsheet"),
    ],
)
def test_a_valid_file_of_another_kind_is_named_for_what_it_is(opcov, flag, name, content, what):
    assert what in opcov.error("report", flag, opcov.write(name, content))
    if flag == "--records":
        assert what in opcov.error("check", name, "--report", V1 / "report.json")


@pytest.mark.parametrize(
    ("flag", "name", "content", "cell"),
    [
        ("--results=cpu=", "results.out", junit(["Add"]), ("Add", "cpu")),
        ("--results=cpu=", "results.json", junit(["Add"]), ("Add", "cpu")),
        ("--results=cpu=", "bep", events(summary("//t:Add", "PASSED")), ("Add", "cpu")),
        ("--passing=cpu=", "tests.txt", rule("//t:Add"), ("Add", "cpu")),
        ("--kernels=cpu=", "kernels.txt", "op,start\nAdd,1\n", ("Add", "cpu")),
        ("--kernels=cpu=", "provider.cc.in", kernels("1, Add"), ("Add", "cpu")),
        ("--records=", "model.pb", model("Add"), ("Add", "records")),
    ],
)
def test_content_tells_the_format_where_the_extension_does_not(opcov, flag, name, content, cell):
    assert list(opcov.cells(flag + opcov.write(name, content))) == [cell]


def test_an_option_reaches_the_inputs_that_take_it(opcov, caplog):
    files = opcov.write("k.csv", "op\nAdd\n"), opcov.write("k.cc", "K(Mul);")
    found = opcov.cells("--kernels", *(f"cpu={name}" for name in files), "--macro=K(op)")
    assert list(found) == [("Add", "cpu"), ("Mul", "cpu")]
    assert not caplog.text


@pytest.mark.parametrize("command", ["report", "extract --output=f.pb"])
@pytest.mark.parametrize("option", ["--open-end=all-later", "--struct=Api", "--name-pattern=x"])
def test_an_option_that_none_takes_is_named(opcov, caplog, command, option):
    opcov.ok(*command.split(), "--kernels", opcov.write("k.cc", kernels("1, Add")), option)
    assert f"1 of 1 options applied to no file: {option.partition('=')[0]}" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "flags", "expected"),
    [
        ("k.csv", 'op,backend\nAdd,"cpu, gpu"\n', [], ["cpu", "gpu"]),
        ("k.csv", "op,backend\nAdd,cpu|gpu\n", [], ["cpu", "gpu"]),
        ("k.csv", 'op,backend\nAdd,"GPU (A100, fp16)"\n', [], ["GPU (A100, fp16)"]),
        (
            "k.yaml",
            "Add: CPU, CUDA\n",
            [r"--pattern=(?P<op>\w+): (?P<backend>.*)"],
            ["CPU", "CUDA"],
        ),
        ("k.cc", "K(Add, {CPU, CUDA});", ["--macro=K(op, backend)"], ["cpu", "cuda"]),
        ("k.cc", 'K(Add, "cpu, cuda");', ["--macro=K(op, backend)"], ["cpu", "cuda"]),
    ],
)
def test_a_list_of_backends_is_several(opcov, name, text, flags, expected):
    found = opcov.cells("--kernels", opcov.write(name, text), *flags)
    assert states(found) == {("Add", backend): "registered" for backend in expected}


def test_a_waiver_or_a_file_of_results_can_list_backends(opcov):
    waiver = opcov.write("w.csv", 'op,reason,backend\nAdd,why,"a, b"\n')
    results = "a,b,c=" + opcov.write("r.xml", junit(["t__op__Add"]))
    found = states(opcov.cells("--results", results, "--waivers", waiver))
    assert found == {("Add", "a"): "waived", ("Add", "b"): "waived", ("Add", "c"): "passing"}


@pytest.mark.parametrize("format_", ["md", "csv", "json", "html"])
def test_a_report_that_has_no_onnx_names_none(opcov, format_):
    inputs = "--declared", opcov.write("ops.txt", "add\nquantized:add\nConstant\n")
    inputs += "--kernels=cpu=" + opcov.write("k.csv", "op,start,types\nadd,1,Tensor\n"), "--opset=1"
    for layout in ("matrix", "kernels", "versions"):
        assert (
            "onnx"
            not in opcov.ok("report", *inputs, "--format", format_, "--layout", layout).lower()
        )
    lines = opcov.ok("report", *inputs, "--format=csv").splitlines()[2:]
    assert [line.split(",")[:4] for line in lines] == [
        ["", "add", "cpu", "registered"],
        ["quantized", "add", "cpu", "missing"],
    ]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("f32", "float", 0),
        ("bf16; i8; ui8; fp16", "bfloat16; int8_t; uint8; half", 0),
        ("tensor(float)", "f32", 0),
        ("float", "T=float, I=int32|int64", 0),
        ("float", "I=int32|int64, T=float", 0),
        ("T=float, I=int32|int64", "float", 0),
        ("f32", "f16", 1),
        ("float; double", "T=float, I=int32|int64", 1),
        ("T=float|double, I=int64", "float", 1),
        ("float; (float, int8)", "float", 1),
    ],
)
def test_types_in_another_notation_are_no_regression(opcov, old, new, code):
    for name, types in (("old.json", old), ("new.json", new)):
        opcov.write("k.csv", f'op,types\nAdd,"{types}"\n')
        opcov.ok("report", "--kernels=cpu=k.csv", "--output", name)
    ended = opcov("diff", "old.json", "new.json")
    assert ended.code == code
    assert code or "###" not in ended.out.replace("### Other changes", "")


@pytest.mark.parametrize(
    "rules",
    [
        "export const RULES = [['Abs', '', '6+', abs]];",
        "export const WEBGPU_OP_RESOLVE_RULES: Map<string, Impl> = new Map([['Abs', [abs]]]);",
    ],
)
def test_an_unrelated_map_beside_resolve_rules_is_no_op(opcov, rules):
    text = f"const arrays = new Map([['Float32', [Float32Array, 4]]]);\n{rules}\n"
    assert list(opcov.cells("--kernels=web=" + opcov.write("r.ts", text))) == [("Abs", "web")]


def test_a_closed_output_gets_one_line(opcov):
    inputs = "report", "--declared", opcov.write("ops.txt", "Add\n")
    ended = run(*inputs, preexec_fn=lambda: os.close(1))
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert run(*inputs, "--output=o.md", preexec_fn=lambda: os.close(1)).returncode == 0
    assert run(*inputs, "--output=o.md", preexec_fn=lambda: os.close(2)).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the address space")
def test_a_pipe_under_a_memory_limit(opcov):
    def limited(text):
        command = "report", "--declared=/dev/stdin", "--declared-format=op-list", "--output=o.md"
        limit = (200_000 * 1024,) * 2
        return run(
            *command, input=text, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit)
        )

    assert limited("Add\n").returncode == 0
    ended = limited("x" * 150_000_000)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert "out of memory" in ended.stderr


def test_an_interrupt_at_start_up_gets_one_line(opcov):
    """The first library that opcov imports is stood in for by one that sends the signal."""
    opcov.write(
        "absl.py", f"import os, time\nos.kill(os.getpid(), {signal.SIGINT:d})\ntime.sleep(60)\n"
    )
    ended = run("--help", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert (ended.returncode, ended.stderr) == (130, "opcov: interrupted\n")


def test_an_escape_in_a_label_reaches_no_terminal(opcov, caplog):
    failing = opcov.write("f.jsonl", rule("//t:a\x1b[2J\x9b"))
    inputs = "--declared", opcov.write("ops.txt", "Add\n"), "--failing=cpu=" + failing
    texts = [opcov.ok("report", *inputs, "--format", each) for each in ("md", "csv", "json")]
    texts += (
        opcov.error("report", "--failing", failing),
        opcov("lint", *inputs, "--fail-on=leftover").out,
    )
    for text in (*texts, caplog.text):
        assert "2J" in text
        assert "\x1b" not in text
        assert "\x9b" not in text


def test_a_diff_mentions_no_one_and_links_no_issue(opcov):
    """GitHub looks for these in the rendered text, where a backslash is gone."""
    for name, ops in (("old.json", "@name\nfixes#12\nGH-3\nAdd"), ("new.json", "Add")):
        opcov.write("k.csv", f"op\n{ops}\n")
        opcov.ok("report", "--kernels=@team=k.csv", "--output", name)
    page = opcov("diff", "old.json", "new.json").out.replace("\\", "")
    for word in ("@name", "#12", "GH-3", "@team"):
        assert word not in page
        assert word in page.replace("&#8203;", "")


SAVED_MACROS = """
#define M(n) K(1, n)
#pragma push_macro("M")
#undef M
#define M(n) K(2, n)
M(Inner),
#pragma pop_macro("M")
M(Outer),
#pragma pop_macro("M")
#pragma push_macro("N")
#define N 1
#pragma pop_macro("N")
#ifdef N
M(Never),
#endif
#if (6 bitand 2) and (4 bitor 1) == 5 and (3 xor 1) == 2 and compl 0 == -1
M(Bits),
#endif
#if 4 bitand 2
M(NoBits),
#endif
"""


def test_saved_macros_and_operators_in_words_are_as_a_compiler_has_them(opcov):
    expected = {"Inner": "2+", "Outer": "1+", "Bits": "1+"}
    opcov.write(
        "k.cc",
        f"#define K(v, n) {entry('n', 'v')}\nBuildKernelCreateInfoFn t[] = {{{SAVED_MACROS}}};",
    )
    found = opcov.cells("--kernels=k.cc", "--undefine=N")
    assert {op: cell["versions"] for (op, _), cell in found.items()} == expected
    if compiler := shutil.which("c++"):
        text = subprocess.check_output(
            [compiler, "-E", "-P", "-xc++", "-"], input=SAVED_MACROS, text=True
        )
        assert "".join(text.split()) == "".join(f"K({v[0]},{op})," for op, v in expected.items())


def test_a_macro_that_is_saved_under_an_open_condition(opcov):
    text = '#define M(n) K(n, 1)\n#ifdef A\n#pragma push_macro("M")\n#endif\n#undef M\n'
    text += '#define M(n) K(n, 5)\n#pragma pop_macro("M")\nM(Add);\n'
    inputs = "--kernels=cpu=" + opcov.write("k.cc", text), "--macro=K(op, version)"
    for flags, versions in (([], "1, 5"), (["--define=A"], "1"), (["--undefine=A"], "5")):
        assert opcov.cells(*inputs, *flags)["Add", "cpu"]["versions"] == versions
