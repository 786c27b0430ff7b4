"""Declarations that are read from source: an enum, a macro or a pattern."""

import json
import unicodedata

import pytest


@pytest.fixture
def declared(opcov):
    def declared(name, text, *flags):
        found = opcov.cells("--declared", opcov.write(name, text), "--backend=x", *flags)
        return " ".join(op for op, _ in found)

    return declared


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.h", "enum Other { X };\nenum Op { ADD, MUL };"),
        ("a.h", "enum class [[nodiscard]] Op : std::uint8_t { ADD = 1 << 2, /* Y, */ MUL, };"),
        ("a.h", "typedef enum { ADD = ',', MUL = F(1, 2) } Op;"),
        ("a.h", "typedef enum tag { ADD, MUL __attribute__((deprecated)) = 3 } Op;"),
        ("a.h", 'enum Op : int;\nenum API_EXPORT Op : int { ADD [[deprecated("a, b")]], MUL };'),
        ("a.h", "#define OPS(X) X(ADD) X(MUL)\n#define E(n) n,\nenum Op { OPS(E) };"),
        ("a.h", "enum Op {\nADD,\n#if 0\nSUB,\n#endif\n#ifdef FAST\nMUL,\n#endif\n};"),
        ("a.h", "\ufeffenum Op\r\n{\r\n\tADD,\r\n\tMUL\r\n};\r\n"),
        ("a.fbs", "/// Don't.\nenum Op : int32 (force_align) { ADD = 0 (deprecated), MUL = 18, }"),
        ("a.proto", "message M { enum Op { option allow_alias = true; ADD = 0; MUL = 1; } }"),
        ("a.proto", "enum Op { reserved 2, 5 to 9; ADD = 0 [a = 1, b = 2]; MUL = 1; }"),
        ("a.py", "class Op:\n  ADD = 0\n  MUL = 18\n  _next = 3\n  def name(self):\n    x = 1\n"),
        ("a.py", "class Op(enum.Enum):\n  'SUB = 1'\n  ADD, MUL = range(2)\n  label: str\n"),
        ("a.h", "enum Op { ADD = Id<int, Fast>::value, MUL = Id<A<1, B>, C, 2>::of(X, Y) };"),
        ("a.h", "enum Op { ADD = kId<a <= b, C>, MUL };"),
        ("a.h", "enum Op { ADD = a < b, MUL = c > d };"),
        ("a.h", "enum Op { ADD = a << 1, MUL = b >> 1 };"),
        ("a.h", "#if A\nenum Op { ADD };\n#else\nenum Op { MUL };\n#endif"),
        ("a.pyi", "class Op:\n    ADD: int\n    MUL: int\n"),
    ],
)
def test_the_members_of_an_enum(declared, name, text):
    assert declared(name, text, "--enum=Op") == "ADD MUL"


@pytest.mark.parametrize(
    "statement",
    [
        "x = property(lambda self: 1)",
        "x = functools.cached_property(f)",
        "x = staticmethod(f); y = classmethod(f); z = x",
        "x = lambda self: 1",
        "x = enum.nonmember(3)",
        "def f(self): pass\n  x = f",
        "_table[KEY] = other.field = 1",
        "_ignore_ = 'x y'; x = 1",
    ],
)
def test_what_a_python_class_has_beside_members(declared, statement):
    text = f"class Op(Enum):\n  ADD = auto()\n  {statement}\n  MUL = Info(1, 2)\n"
    assert declared("a.py", text, "--enum=Op") == "ADD MUL"


@pytest.mark.parametrize("member", ["Cafe\u0301s", "x\u0302\u0323", "\u091c\u094b\u0921"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.h", "enum Ope\u0301 { @ = 1 };"),
        ("a.h", "#define E(n) n,\ntypedef enum { E(@) } Ope\u0301;"),
        ("a.fbs", "enum Ope\u0301 : byte { @ }"),
        ("a.py", "class Ope\u0301:\n  @ = 1"),
    ],
)
def test_a_name_keeps_its_combining_marks(declared, name, text, member):
    found = declared(name, text.replace("@", member), "--enum=Ope\u0301")
    assert unicodedata.normalize("NFC", found) == unicodedata.normalize("NFC", member)


def test_namesakes_in_two_files_are_not_merged(opcov):
    opcov.write("src/a.h", "namespace x { struct Node { enum Kind { ADD }; }; }")
    opcov.write("src/b.h", "\nnamespace y { struct Node { enum Kind { INT }; }; }")
    opcov.write("src/c.h", "enum Kind { RED };")
    message = opcov.error("report", "--declared=src", "--enum=Node::Kind")
    assert "src/b.h:2: Node::Kind is defined here and, with other members, at src/a.h:1" in message
    assert "`::x::Node::Kind` or `::y::Node::Kind`" in message
    for name, op in (("x::Node::Kind", "ADD"), ("::y::Node::Kind", "INT"), ("::Kind", "RED")):
        assert list(opcov.cells("--declared=src", "--enum", name, "--backend=x")) == [(op, "x")]


def test_namesakes_that_no_scope_tells_apart(opcov, caplog):
    opcov.write("src/a.h", "enum Op { ADD };")
    opcov.write("src/a.fbs", "enum Op : byte { ADD }")
    opcov.ok("report", "--declared=src", "--enum=Op")
    assert not caplog.text
    opcov.write("src/b.h", "enum Op { MUL };")
    assert "Exclude one" in opcov.error("report", "--declared=src", "--enum=Op")
    both = opcov.cells("--declared=src/a.h", "--declared=src/b.h", "--enum=Op", "--backend=x")
    assert list(both) == [("ADD", "x"), ("MUL", "x")]
    assert "The members of both count" in caplog.text


def test_a_prefix_is_stripped_and_members_are_left_out_by_either_name(declared, caplog):
    text = "enum Op { OP_ADD, OP_CUSTOM, OP_MUL, OP_COUNT };"
    flags = "--enum=Op", "--strip-prefix=OP_", "--exclude-op=CUSTOM", "--exclude-op=OP_COU*"
    assert declared("a.h", text, *flags) == "ADD MUL"
    assert not caplog.text
    declared("a.h", text, "--enum=Op", "--strip-prefix=k", "--exclude-op=LAST")
    assert "matched nothing: --exclude-op LAST, --strip-prefix k." in caplog.text


def test_each_member_keeps_its_line(opcov):
    opcov.write("a.fbs", "enum Op : byte {\n  // First.\n  ADD,\n\n  MUL\n}")
    rows = json.loads(opcov.ok("report", "--declared=a.fbs", "--enum=Op", "--format=json"))["rows"]
    assert [row["origins"][0]["line"] for row in rows] == [3, 5]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.h", "struct Type { enum Kind { INT }; };\nstruct Node { enum Kind { ADD }; };"),
        (
            "a.proto",
            "message Type { enum Kind { I = 0; } } message Node { enum Kind { ADD = 0; } }",
        ),
        (
            "a.h",
            "#ifndef A_H\n#define A_H\nnamespace a::b { enum Kind { INT }; }\n"
            "class API Node final : public Base<Type> { enum Kind { ADD }; };\n#endif",
        ),
        ("a.h", "enum Kind { INT };\n#if X\nnamespace Node { enum Kind { ADD }; }\n#endif"),
        ("a.fbs", "namespace a.Type; enum Kind: byte { I } namespace Node; enum Kind: byte {ADD}"),
        ("a.py", "class Type:\n  class Kind: INT = 0\nclass Node:\n  class Kind: ADD = 0\n"),
    ],
)
def test_namesakes_are_told_apart_by_what_holds_them(opcov, declared, name, text):
    assert (
        declared(name, text, "--enum=Node::Kind")
        == declared(name, text, "--enum=Node.Kind")
        == "ADD"
    )
    assert "Kind is defined here and on line" in opcov.error(
        "report", "--declared", name, "--enum=Kind"
    )


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.h", "enum Ops { A };", "a.h: the file defines no enum 'Op'\n  Did you mean Ops?"),
        ("a.h", "enum Op {\n A,\n B", "a.h:1: enum Op never ends"),
        ("a.h", "enum Op {\n FOR_ALL(E)\n};", "a.h:2: cannot tell what FOR_ALL declares"),
        ("a.h", "enum Op {\n MORE_OPS\n ADD };", "a.h:2: cannot read the member 'MORE_OPS ADD'"),
        (
            "a.h",
            "".join(f"#if V == {n}\nenum Op {{A}};\n#endif\n" for n in range(33)),
            "limit of 32",
        ),
        ("a.h", "enum Op {};", "Op has no members"),
        ("a.py", "class Op:\n  A = (\n", "a.py:2: this is not valid Python"),
        ("a.py", "class Ops: pass", "defines no class 'Op'"),
    ],
)
def test_what_cannot_be_read_is_an_error(opcov, name, text, words):
    assert words in opcov.error("report", "--declared", opcov.write(name, text), "--enum=Op")


def test_members_from_an_include_are_accounted_for(opcov):
    opcov.write("a.h", 'enum Op {\nADD,\n#include "more.inc"\n};')
    assert "1 of 2 declarations were left out: a.h" in opcov.ok(
        "report", "--declared=a.h", "--enum=Op"
    )


def test_a_folder_is_searched_for_the_enum(opcov):
    opcov.write("src/ops.h", "enum Op { ADD };")
    opcov.write("src/use.cc", "enum Mode { FAST }; Op op;")
    opcov.write("src/CMakeLists.txt", "project(toy)")
    assert list(opcov.cells("--declared=src", "--enum=Op", "--backend=x")) == [("ADD", "x")]


def test_a_macro_or_a_pattern_declares_ops_and_their_versions(opcov):
    opcov.write(
        "ops.def", "OP(Add, 7)\nOP(Add, 13)\n// OP(Sub, 1)\nOP(Mul, 7)\nKERNEL(Add, 7, 12)\n"
    )
    kernels = "--kernels=cpu=ops.def", "--macro=KERNEL(op, start, end)"
    for flag in (
        "--declared-macro=OP(op, version)",
        r"--declared-pattern=OP\((?P<op>\w+), (?P<start>\d+)",
    ):
        found = opcov.cells("--declared=ops.def", flag, *kernels)
        assert {op: (cell["state"], cell["notes"]) for (op, _), cell in found.items()} == {
            "Add": ("registered", "behind"),
            "Mul": ("missing", ""),
        }


def test_the_kernels_macro_and_pattern_do_not_reach_the_declarations(opcov):
    opcov.write("src/ops.txt", "Add\n")
    opcov.write("src/k.cc", "K(Add); K(Mul);")
    for flag in ("--macro=K(op)", r"--pattern=K\((?P<op>\w+)"):
        assert (
            opcov.cells("--declared=src", "--kernels=cpu=src", flag)["Mul", "cpu"]["kind"]
            == "undeclared"
        )
