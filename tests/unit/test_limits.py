"""The limits of docs/limits.md, and very long lines, in a process with little memory and time."""

import os
import resource
import subprocess
import sys

import pytest

from tests.unit import caffe2_zips, onnx_models
from tests.unit.kernel_tables import entry, schemas, table
from tests.unit.onnx_models import field, function, node

MEMORY_BYTES = 768 * 2**20
CPU_SECONDS = 30
LONG = 10_000_000


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def capped(command, stdin=None):
    """Returns the exit code and the messages of a command whose output goes to the file `out`."""
    ended = subprocess.run(
        [sys.executable, "-S", "-B", "-m", "opcov", *command.split(), "--output=out"],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        preexec_fn=cap,
        input=stdin,
        capture_output=True,
    )
    return ended.returncode, ended.stderr.decode()


def numbered(text, count):
    return "".join(text.format(n=n, next=n + 1) for n in range(count))


def nested_graphs(depth):
    graph = b""
    for _ in range(depth):
        graph = field(1, field(4, b"If"), field(5, field(6, graph)))
    return field(7, graph)


def nested_calls(depth):
    chain = [function(f"F{n}", node(f"local:F{n + 1}")) for n in range(depth)]
    return onnx_models.model(node("local:F0"), functions=chain)


def many_calls():
    uses = [node("local:F", k=n) for n in range(1001)]
    return onnx_models.model(*uses, functions=[function("F", *[node("Abs", "", "")] * 1000)])


def tangled_conditions():
    """In the order in which the first line brings the names in, the pairs take 2**20 steps."""
    first = numbered("A{n} || ", 20) + numbered("B{n} || ", 20)
    return f"#if {first} 0\n#endif\n#if {numbered('(A{n} && B{n}) || ', 20)} 0\n#endif\n"


# Each file's name, and the command that reads it.
COMMANDS = {
    "ops.txt": "report --declared ops.txt",
    "ops.csv": "report --declared ops.csv",
    "sets.h": "report --declared sets.h",
    "schemas.json": "report --declared schemas.json",
    "kernels.csv": "report --kernels cpu=kernels.csv",
    "provider.cc": "report --kernels provider.cc",
    "macros.cc": "report --kernels cpu=macros.cc --macro K(op,start)",
    "pattern.cc": r"report --kernels cpu=pattern.cc --pattern K\((?P<op>\w+),(?P<start>\d+)",
    "rules.ts": "report --kernels cpu=rules.ts",
    "api.h": "report --struct Api --declared api.h",
    "api.rs": "report --struct Api --declared api.rs",
    "calls.cc": "report --struct Api --used calls.cc",
    "calls.rs": "report --struct Api --used calls.rs",
    "labels.txt": "report --passing cpu=labels.txt",
    "query.json": "report --passing cpu=query.json",
    "events.json": "report --results cpu=events.json",
    "junit.xml": "report --results cpu=junit.xml",
    "cases.csv": "report --cases cases.csv",
    "waivers.csv": "report --waivers waivers.csv",
    "model.onnx": "report --records model.onnx",
    "case.zip": "report --records case.zip",
    "ops.config": "reduce --config ops.config --kernels table.cc",
    "report.json": "render report.json",
}

ENTITIES = numbered('<!ENTITY e{next} "&e{n};&e{n};">', 60)

PAST_A_LIMIT = {
    "columns": ("ops.csv", lambda: "op" + ",a" * (LONG // 2), "limit of 16,384 columns"),
    "value": ("ops.csv", lambda: "op\n" + "a" * LONG, "field limit (131072)"),
    "header": ("ops.csv", lambda: "\n" * 50 + "op\nAdd", "found no header"),
    "ranges": (
        "kernels.csv",
        lambda: "op,start,end\n" + numbered("Add,{next},{next}\n", 10**4),
        "limit of 200 version ranges",
    ),
    "json": ("schemas.json", lambda: "[" * LONG, "nested too deeply"),
    "json lines": ("events.json", lambda: '{"id":' * 10**6, "nested too deeply"),
    "xml depth": ("junit.xml", lambda: "<testsuite>" * 10**6, "nested over 100 deep"),
    "xml entities": (
        "junit.xml",
        lambda: f'<!DOCTYPE t [<!ENTITY e0 "x">{ENTITIES}]><testsuite name="&e60;"/>',
        "it defines XML entities",
    ),
    "config": (
        "ops.config",
        lambda: f"ai.onnx;{numbered('{n},', 50_000)}1;{numbered('A{n},', 50_000)}",
        "limit of 1,000,000 pairs",
    ),
    "expansion": (
        "macros.cc",
        lambda: numbered("#define A{n} A{next} A{next}\n", 60) + "#define A60 K(B,1)\nA0",
        "limit of 8 MiB",
    ),
    "macro depth": (
        "macros.cc",
        lambda: numbered("#define A{n} A{next}\n", 5000) + "#define A5000 K(B,1)\nA0",
        "limit of 100",
    ),
    "parentheses": ("macros.cc", lambda: "K(" * 10**5 + ")" * 10**5, "limit of 256"),
    "meanings": (
        "macros.cc",
        lambda: numbered("#if C{n}\n#define A{n} 1\n#endif\n", 40) + f"K({numbered('A{n} ', 40)})",
        "limit of 256 meanings",
    ),
    "conditionals": ("provider.cc", lambda: "#if 1\n" * 10**5, "limit of 200"),
    "branches": (
        "sets.h",
        lambda: "#if 0\n" + numbered("#elif defined(A{n})\n", 10**4),
        "limit of 256 open branches",
    ),
    "tokens": ("sets.h", lambda: "#if " + "1+" * 10**6 + "1", "limit of 10,000 tokens"),
    "expression depth": ("sets.h", lambda: "#if " + "(" * 5000, "200 levels"),
    "names": ("sets.h", lambda: "#if " + numbered("A{n} || ", 1000) + "0", "limit of 400 names"),
    "steps": ("sets.h", tangled_conditions, "500,000 steps"),
    "structs": ("api.h", lambda: "struct Api {};" * 10**5, "limit of 32 definitions"),
    "graphs": ("model.onnx", lambda: nested_graphs(5000), "over 30 graphs deep"),
    "calls": ("model.onnx", lambda: nested_calls(5000), "over 100 deep"),
    "function nodes": ("model.onnx", many_calls, "over 1,000,000 distinct nodes"),
    "zip": (
        "case.zip",
        lambda: caffe2_zips.archive({"op.pb": bytes(65 * 2**20)}),
        "limit of 64 MiB",
    ),
}

# In each, a run of one character takes the place of the %.
LONG_LINES = [
    ("ops.txt", "%", "a", 0),
    ("ops.csv", "op,versions\nAdd,%", "9", 2),
    ("sets.h", schemas(Add=["%"]), "9", 2),
    ("sets.h", schemas(Add=["%1"]), " ", 0),
    ("schemas.json", '{"declarations": [{"schemas": [{"since": %}]}]}', "9", 2),
    ("kernels.csv", "op,start\nAdd,%", "9", 2),
    ("kernels.csv", "%\nop\nAdd", ",", 0),
    ("provider.cc", table(entry("Add", "%")), "9", 2),
    ("provider.cc", table(entry("Add") + "%"), " ", 0),
    ("provider.cc", 'auto text = "%";' + table(entry("Add")), "\\", 0),
    ("macros.cc", "K(Add,%)", "9", 2),
    ("macros.cc", "% K(Add,1)", "a", 0),
    ("pattern.cc", "K(Add,%)", "9", 2),
    ("rules.ts", "[['Add', '', '%+', add]]", "9", 2),
    ("rules.ts", "[['Add', '', '1+', f(`%`)]]", "a", 0),
    ("rules.ts", "[['Add', '', '1+', f(/%/)]]", "a", 0),
    ("api.h", "typedef int %; struct Api { void (*Run)(); };", "a", 0),
    ("api.rs", 'pub struct Api { #[doc = "%"] pub Run: fn() }', "a", 0),
    ("calls.cc", "void f(Api* api) { api->Run(%); }", "9", 0),
    ("calls.rs", "fn f(api: &Api) { (api.Run)(%) }", "a", 0),
    ("labels.txt", "%", "@", 2),
    ("labels.txt", "//e2e:%", "a", 0),
    ("query.json", '{"type": "%"', "a", 2),
    ("events.json", '{"id": {"testResult": {"label": "//a", "run": %}}}', "9", 2),
    ("junit.xml", '<testsuite><testcase name="a"/><system-out>%</system-out></testsuite>', "a", 0),
    ("cases.csv", "test,case\n//a,%", "a", 2),
    ("waivers.csv", "op,reason\n%,Slow", "*", 2),
    ("ops.config", "ai.onnx;%;Add", "9", 2),
    ("report.json", '{"format_version": %}', "9", 2),
]


@pytest.fixture(autouse=True)
def _table(opcov):
    opcov.write("table.cc", table(entry("Add")))


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(opcov, tmp_path, limit):
    name, make, problem = PAST_A_LIMIT[limit]
    code, message = capped(COMMANDS[opcov.write(name, make())])
    assert code == 2, message
    assert message.startswith(f"{name}:")
    assert problem in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["ops.txt", "provider.cc", "junit.xml", "case.zip", "report.json"])
def test_a_huge_file_is_refused_unread(tmp_path, name):
    with (tmp_path / name).open("wb") as sparse:
        sparse.truncate(2 * MEMORY_BYTES)
    code, message = capped(COMMANDS[name])
    assert code == 2, message
    assert message.startswith(f"{name}: the file is larger than the limit of 256 MiB")


def test_a_pipe_is_read_up_to_the_limit():
    command = "report --passing cpu=/dev/stdin"
    assert capped(command, b"//e2e:ops__op__Add\n") == (0, "")
    code, message = capped(command, bytes(257 * 2**20))
    assert code == 2, message
    assert "larger than the limit of 256 MiB" in message


@pytest.mark.parametrize(
    ("name", "text", "character", "expected"), LONG_LINES, ids=lambda v: str(v)[:12]
)
def test_a_long_line_or_number_is_read_or_briefly_refused(opcov, name, text, character, expected):
    code, message = capped(COMMANDS[opcov.write(name, text.replace("%", character * LONG))])
    assert code == expected, message[-1000:]
    assert len(message) < 1000
