"""The ops of an MLIR dialect."""

import pathlib

import pytest

BASE = """\
#ifndef TOY_OPS // a guard
#define TOY_OPS
include "mlir/IR/OpBase.td"
def Toy_Dialect : Dialect { let name = "toy"; }
class Toy_Op<string mnemonic, list<Trait> traits = []> : Op<Toy_Dialect, mnemonic, traits>;
class Toy_Intrinsic<int n, string name, string end = ""> : Toy_Op<"intr." # name # end>;
#endif
"""


def ops(opcov, *texts):
    files = [opcov.write(f"{number}.td", text) for number, text in enumerate(texts)]
    cells = opcov.cells("--backend=x", "--declared", *files).values()
    return [f"{cell['domain']}.{cell['op']}" for cell in cells]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('def MulOp : Toy_Op<"multiply">;', "multiply"),
        ('def MulOp\n  : Toy_Op<\n"mul", [T<"x">]>, Other<"y"> { let a = [{ def " } }]; }', "mul"),
        ('def A : Mixin<"m">, Toy_Intrinsic<1, "abs">;', "intr.abs"),
        ('def A : Toy_Intrinsic<1, end = "f", name = "abs">;', "intr.absf"),
        ('defvar p = "x"; def A : Toy_Op<!strconcat(p, "_", NAME)>;', "x_A"),
        ('let hasFolder = 1 in { let x = 1 in def A : Op<Toy_Dialect, "a">; }', "a"),
        ('foreach i = {0-3} in { def N#i : Case<i>; } def A : Toy_Op<"a">;', "a"),
        ('foreach i = [1] in def N#i : Case<i>; def A : Toy_Op<"a">;', "a"),
    ],
)
def test_an_op_is_named_by_its_mnemonic(opcov, text, name):
    assert ops(opcov, BASE + text) == [f"toy.{name}"]


def test_other_records_are_no_ops(opcov):
    text = """
    /* def A : Toy_Op<"a">; /* nested */ def B : Toy_Op<"b">; */
    // def C : Toy_Op<"c">;
    def D : Toy_Op<"d">;
    def Toy_Token : TypeDef<Toy_Dialect, "Token"> { let mnemonic = "token"; }
    def Toy_ReduceOp : I32EnumAttr<"ReduceOp", "def E : Toy_Op<\\"e\\">;", []>;
    def Toy_Trait : NativeOpTrait<"Trait">;
    def Toy_Like : OpInterface<"LikeOp">;
    def FoldOp : Pat<(D $x), (D $x)>;
    def : Pat<(D $x), (D $x)>;
    """
    assert ops(opcov, BASE + text) == ["toy.d"]


def test_a_class_of_another_file_counts_if_that_is_given(opcov):
    text = 'def AbsOp : Toy_GLOp<"Abs">; def B : Toy_Base<"b"> { let arguments = (ins); }'
    more = 'class Toy_GLOp<string m> : Toy_Op<"GL." # m>; class Toy_Base<string m> : Toy_Op<m>;'
    assert ops(opcov, text) == [".Abs", ".b"]
    assert ops(opcov, text, BASE, more) == ["toy.GL.Abs", "toy.b"]
    assert list(opcov.cells("--backend=x", "--declared", "0.td", "0.td", "1.td", "2.td")) == [
        ("GL.Abs", "x"),
        ("b", "x"),
    ]
    misleading = 'def A : Toy_Intrinsic<1, "abs">; def NoOp : Toy_Mode<"no">;'
    assert ops(opcov, misleading, BASE, "class Toy_Mode<string m> : I32EnumCase<m>;") == [
        "toy.intr.abs"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "foreach n = Names in { def A#n : Toy_Op<n>; }",
        'foreach n = ["x"] in { if !ne(n, Other.name) then def A#n : Toy_Op<n>; }',
        'if Flag then { def A : Toy_Op<"x">; }',
        'if Flag then assert 1, "x"; else def A : Toy_Op<"x">;',
        'multiclass M<string n> { def A : Toy_Op<"x">; }',
        'defm A : BinaryOps<"x">;',
        'def A : Toy_Op<!subst("a", "b", "a")>;',
    ],
)
def test_an_op_that_cannot_be_named_is_accounted_for(opcov, text, caplog):
    assert ops(opcov, f'{BASE}{text}\ndef B : Toy_Op<"b">;') == ["toy.b"]
    assert "0.td:8: " in caplog.text
    assert "1 of 2 declarations were left out" in opcov.ok("report", "--declared=0.td")


@pytest.mark.parametrize("text", ['if F then def A : Toy_Op<"a">;', "#ifdef F\ndef A : X;\n#endif"])
def test_ops_that_are_left_out_qualify_the_badge_and_fail_a_minimum(opcov, text):
    opcov.write("a.td", f'{BASE}{text}\ndef B : Toy_Op<"b">;')
    opcov.ok(
        "report",
        "--declared=a.td",
        "--kernels=x=" + opcov.write("k.csv", "op\nb"),
        "--output=r.json",
    )
    opcov.ok("badges", "r.json", "--output-dir=b")
    assert "100.0% registered (ops left out)" in next(pathlib.Path("b").glob("*.svg")).read_text()
    ended = opcov("minimum", "r.json", "--registered=x=100")
    assert ended.code == 1 and "is not known to meet" in ended.out + ended.err


@pytest.mark.parametrize(
    "name", ["multiply", "toy.multiply", "Mul", "MulOp", "Toy_MulOp", "::mlir::toy::MulOp"]
)
def test_a_pattern_can_name_an_op_as_cpp_does(opcov, name, caplog):
    opcov.write(
        "ops.td.inc", "\ufeff" + BASE.replace("\n", "\r\n") + 'def Toy_MulOp : Toy_Op<"multiply">;'
    )
    flags = "--kernels", "cpu=" + opcov.write("a.cc", f"lower<{name}>();"), "--pattern=<(?P<op>.*)>"
    found = opcov.cells("--declared=ops.td.inc", *flags)
    assert {key: cell["state"] for key, cell in found.items()} == {
        ("multiply", "cpu"): "registered"
    }
    assert not caplog.text


def test_a_class_name_of_two_dialects_joins_neither(opcov, caplog):
    text = BASE + 'def Toy_AOp : Toy_Op<"a">;'
    ops(opcov, text, text.replace("toy", "other").replace("Toy", "Other"))
    opcov.write("k.csv", "op,backend\nAOp,cpu\nother::AOp,cpu\n")
    rows = opcov.ok("report", "--declared", "0.td", "1.td", "--kernels=k.csv", "--format=csv")
    assert "other,a,cpu,registered" in rows
    assert "toy,a,cpu,missing" in rows
    assert "joined no declared op: AOp" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found no op in this file"),
        ('def A : Toy_Op<"a"> {', ":8: this { is never closed"),
        ('def A : Toy_Op<"a>;', ':8: this " is never closed'),
        ("def A { let a = [{ x", ":8: this [{ is never closed"),
        ("/* /* */", ":8: this /* is never closed"),
        ('def A : Toy_Op<"a", [>;', ":8: this > does not close the [ of line 8"),
        ('def A : Toy_Op<"a">\ndef B;', ":8: 'def A' never ends"),
        ("(" * 100_000, ":8: brackets nest deeper than the limit of 100"),
        ("class L : L;\ndef A : L;", ":9: A derives from more classes than the limit of 100"),
        ("def A : Toy_Op<" + '"a" # ' * 9000 + '"a">;', "than the limit of 10000 tokens"),
        (" " * 2**24, "limit of 16 MiB"),
    ],
    ids=lambda value: value[-24:],
)
def test_bad_input(opcov, text, message):
    assert message in opcov.error("report", "--declared", opcov.write("a.td", BASE + text))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('foreach n = ["x", "y",] in def A#n#Op : Toy_Op<n>;', "x y"),
        ('include "a.td" foreach i = 1...2 in { def A#i : Toy_Op<"r" # i> {} }', "r1 r2"),
        ('foreach i = {0-1, 5} in def A#i : Toy_Op<"r" # i>;', "r0 r1 r5"),
        ("let x = 1 in { foreach i = !range(1, 3) in def A#i : Toy_Op<NAME>; }", "A1 A2"),
        ('foreach name = ["x"] in def A : Toy_Intrinsic<1, name = name>;', "intr.x"),
        (
            'foreach a = ["F", "G"] in { defvar low = !tolower(a);'
            "  foreach b = [8, 16] in { def A#a#b : Toy_Op<low # b>; } }",
            "f16 f8 g16 g8",
        ),
        ('defvar N = ["x", "y"]; foreach n = N in if !ne(n, "x") then def A#n : Toy_Op<n>;', "y"),
        ('foreach i = [8] in def A#i : Toy_Op<"b" # !cast<string>(i)>;', "b8"),
        ('if true then def A : Toy_Op<"a">; else def B : Toy_Op<"b">;', "a"),
        ('if 0 then { def A : Toy_Op<"a">; } else { defvar n = "b"; def B : Toy_Op<n>; }', "b"),
        ('if 1 then if 0 then def A : Toy_Op<"a">; else def B : Toy_Op<"b">;', "b"),
        (
            'defvar most = 10; foreach i = 9...11 in { if !lt(i, most) then def A#i : Toy_Op<"a">;'
            '  else if !not(!eq(i, 10)) then { def B#i : Toy_Op<"b" # i>; } }',
            "a b11",
        ),
    ],
)
def test_loops_and_branches_are_evaluated(opcov, text, names):
    assert ops(opcov, BASE + text) == [f"toy.{name}" for name in names.split()]


def test_an_op_in_another_loop_is_reported_though_its_class_is_in_another_file(opcov, caplog):
    text = 'foreach n = Names in def A#n : Toy_Intrinsic<1, n>;\ndef B : Toy_Op<"b">;'
    assert ops(opcov, BASE, text) == ["toy.b"]
    assert "1.td:1: " in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "foreach a = 0...99 in { foreach b = 0...99 in { foreach c = 0...99 in {} } }",
        "foreach a = [1] in { " + "defvar a = a # a; " * 40 + "}",
    ],
)
def test_loops_have_a_limit(opcov, text, monkeypatch):
    monkeypatch.setattr("opcov.families.mlir.loops.MAX_TOKENS", 10_000)
    source = opcov.write("a.td", BASE + text)
    assert "a.td:8: the loops make more" in opcov.error("report", "--declared", source)


@pytest.mark.parametrize(
    "text",
    [
        'def A : Toy_Op<"a"> { let opName = "d"; }',
        'let opName = "d" in def A : Toy_Op<"a">;',
        'let x = 1, opName = "d" in { def A : Toy_Op<"a">; }',
        'class C<string n> : Toy_Op<"a"> { let opName = n; } def A : C<"d">;',
        'class C : Toy_Op<"a"> { let opName = "c"; } def A : C { let opName = "d"; }',
        'let opName = "c" in def N : Case<1>; def A : Toy_Op<"d">;',
    ],
)
def test_an_op_can_set_its_name_itself(opcov, text):
    assert ops(opcov, BASE + text) == ops(opcov, BASE, text) == ["toy.d"]


@pytest.mark.parametrize("name", ["npu::AddOp", "acme::npu::AddOp", "::acme::npu::AddOp"])
def test_code_names_an_op_by_its_dialect_s_cpp_namespace(opcov, name):
    dialect = 'def Npu_Dialect : Dialect { let name = "npu_hl"; let cppNamespace = "::acme::npu"; }'
    opcov.write("d.td", f'{dialect} def Npu_AddOp : Op<Npu_Dialect, "add">;')
    kernels = "--kernels=x=" + opcov.write("p.cc", f"Lower<{name}> a;")
    found = opcov.cells("--declared=d.td", kernels, r"--pattern=Lower<(?P<op>[\w:]+)>")
    assert {key: cell["state"] for key, cell in found.items()} == {("add", "x"): "registered"}


@pytest.mark.parametrize(
    ("flags", "name", "is_said"),
    [([], "b", True), (["--undefine=NEW"], "b", False), (["--define=NEW"], "a", False)],
)
def test_only_the_branch_that_is_taken_counts(opcov, caplog, flags, name, is_said):
    text = """
    #ifdef NEW
    #ifdef TOY_OPS
    def A : Toy_Op<"a">;
    #endif
    #else // NEW
    def B : Toy_Op<"b">;
    #endif
    """
    cells = opcov.cells("--backend=x", "--declared", opcov.write("a.td", BASE + text), *flags)
    assert [cell["op"] for cell in cells.values()] == [name]
    assert ("what needs NEW to be defined is left out" in caplog.text) == is_said


@pytest.mark.parametrize(("text", "problem"), [("#endif", "has no #ifdef"), ("#ifdef A", "never")])
def test_directives_that_do_not_pair(opcov, text, problem):
    assert problem in opcov.error("report", "--declared", opcov.write("a.td", BASE + text))
