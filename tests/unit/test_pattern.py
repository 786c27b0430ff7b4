"""The reader of registrations that a regular expression describes."""

import pytest

from opcov.families.source import pattern
from opcov.model import types, versions
from opcov.model.errors import InputError
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Registration
from tests.support import reader_options

OP = r"REG\((?P<op>\w+)\)"
FULL = r"^(?P<backend>\w*) (?P<domain>[\w.]*):(?P<op>\w*) (?P<start>\w*)-(?P<end>\w*)(?P<types>.*)$"


@pytest.fixture
def read(tmp_path):
    def read(text, regex=OP, name="ops.cc", backend="cpu", **options):
        path = tmp_path / name
        path.write_bytes(text.encode())
        settings = reader_options(pattern=regex, backend=backend, **options)
        return pattern.read(Source(path, name), settings)

    return read


@pytest.mark.parametrize(
    ("open_end", "matching"),
    [
        ("this-schema", Registration.BY_SCHEMA),
        ("all-later", Registration.BY_OPSET),
        ("", Registration.UNSTATED),
    ],
)
def test_every_group(read, open_end, matching):
    text = "\ufeffgpu a.b:Add 1-4 float, (int8, bool)\r\ncpu :Mul 7-\r\ncpu :Neg -\r\n"
    facts = read(text, FULL, "ops.txt", backend="", domain="d", open_end=open_end)
    add, mul, neg = facts.registrations
    assert (add.backend, add.op.domain, add.op.name) == ("gpu", "a.b", "Add")
    assert versions.to_span(add.versions) == (1, 4)
    assert types.spell(add.types) == "float; (int8, bool)"
    assert (mul.op.domain, mul.matching, mul.origin.line) == ("d", matching, 2)
    assert versions.to_span(mul.versions) == (7, versions.OPEN)
    assert not neg.HasField("versions")
    assert facts.backends_read == ["cpu", "gpu"]


def test_the_given_backend_wins(read):
    facts = read("gpu :Add 1-4", FULL)
    assert (facts.registrations[0].backend, facts.backends_read) == ("cpu", ["cpu"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cu", 'f("//", \'"\', 1\'0); REG(A) // REG(No)\n/* REG(No)\n*/ f(R"("/*)"); REG(B)'),
        ("a.rs", 'fn f<\'a>() { REG(A) } /* /* */ REG(No) */ r#""//"#; \'"\'; REG(B) // REG(No)'),
        ("a.ts", "x = /[/*']/; REG(A) // REG(No)\ny = `\n//` / 2; REG(B) /* REG(No) */"),
        ("A.java", 's = """\n/* " """; REG(A) // REG(No) \\\nREG(B)'),
        ("a.go", "s := `\\`; REG(A) // REG(No)\ns = `/*`; REG(B)"),
        ("a.py", "'#'; REG(A) # REG(No)\n'''\n#'''; 4 // 2; REG(B)"),
        ("BUILD.bazel", '"#" REG(A) # REG(No)\nREG(B)'),
        ("a.sh", "echo $# ${#x} \\' '#' REG(A) # REG(No)\n#REG(No)\nREG(B)"),
        ("CMakeLists.txt", '"#" REG(A) #[=[\nREG(No)]=] REG(B) # REG(No)'),
        ("a.YML", "a: it's REG(A) # REG(No)\nb: x#y ' #' REG(B)"),
        ("a.txt", "# REG(A) // REG(B)"),
    ],
)
def test_comments_do_not_count(read, name, text):
    assert [each.op.name for each in read(text, name=name).registrations] == ["A", "B"]


def test_conditionals(read):
    text = '#if 0\nREG("Dead")\n#elif defined(X)\n\nREG("A")\n#endif\n#if Y\nREG("B")\n#endif'
    facts = read(text, r'^\s*REG\("(?P<op>\w+)"', defines={"Y": "1"})
    assert [
        (
            each.op.name,
            each.origin.line,
            [(c.text, c.conditional, c.branch) for c in each.conditions],
        )
        for each in facts.registrations
    ] == [("A", 5, [("defined(X)", 1, 1)]), ("B", 8, [])]


def test_a_file_whose_matches_are_all_dead_has_no_registration(read):
    facts = read("#if 0\nREG(A)\n#endif")
    assert (list(facts.registrations), facts.backends_read) == ([], ["cpu"])


def test_a_macros_parameter_is_neither_an_op_nor_a_type(read, monkeypatch):
    warned = []
    monkeypatch.setattr(Source, "warn", lambda _, line, *__: warned.append(line))
    text = "#define REG(op, T) f()\n#define ANY(x) REG(x, int)\n#define ADD(T) \\\n REG(Add, T)"
    (add,) = read(text, r"REG\((?P<op>\w+), (?P<types>\w+)\)").registrations
    assert (add.op.name, list(add.types), add.origin.line, warned) == ("Add", [], 4, [2])


@pytest.mark.parametrize(
    ("text", "regex", "message"),
    [
        ("x", "REG(", "is not a regular expression"),
        ("x", "(?P<op>x)(?P<since>)", "unknown group 'since'"),
        ("x", "(x)", "no group named op"),
        ("x", OP, "have no backend"),
        ("// cpu :Add 1-2", FULL, "matches no registration"),
        ("\n :Add 1-2", FULL, ":2: the pattern matches here with no backend"),
        ("cpu : 1-2", FULL, ":1: the pattern matches here with an empty op"),
        ("cpu :Add -2", FULL, ":1: .* has no start"),
        ("cpu :Add x-2", FULL, ":1: 'x' is not a version"),
        ("cpu :Add 1-2 (float", FULL, ":1: the brackets"),
        ('\nR"(', FULL, ":2: this string never ends"),
    ],
)
def test_bad_input(read, text, regex, message):
    with pytest.raises(InputError, match=message):
        read(text, regex, backend="")


def test_a_folders_files_are_picked_by_what_is_outside_their_comments(opcov):
    opcov.write("k/a.cc", "REG(/* op = */Add)")
    opcov.write("k/b.h", "// As in REG(Name).")
    opcov.write("k/c.bin", b"\0\xff")
    assert list(opcov.cells("--kernels=x=k", r"--pattern=REG\(\s*(?P<op>\w+)")) == [("Add", "x")]


def test_ops_that_a_macro_may_register_are_unknown(opcov):
    opcov.write("k.cc", "#define UNARY(f) void f::run() {}\nUNARY(Exp)\nvoid Add::run() {}")
    inputs = "--declared", opcov.write("ops.txt", "Add\nExp"), "--kernels=cpu=k.cc"
    found = opcov.cells(*inputs, r"--pattern=(?P<op>\w+)::run\(")
    assert [cell["state"] for cell in found.values()] == ["registered", "unknown"]
