"""The reader of ONNX Runtime's kernel tables."""

import pytest

from opcov.families.onnxruntime.reading import kernels
from opcov.model import types, versions
from opcov.model.errors import InputError
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Registration
from tests.support import reader_options

OPEN_TABLE = "static const BuildKernelCreateInfoFn table[] = {"


def name(rest, infix="", domain="kOnnxDomain", provider="kCudaExecutionProvider"):
    return f"ONNX_OPERATOR_{infix}KERNEL_CLASS_NAME({provider}, {domain}, {rest})"


def entry(*args, **kwargs):
    return f"BuildKernelCreateInfo<{name(*args, **kwargs)}>"


def table(*lines):
    return "\n".join([OPEN_TABLE, *lines, "};\n"])


def ops(facts):
    return [each.op.name for each in facts.registrations]


def conditions(facts):
    return sorted(
        (each.op.name, each.versions.start, [condition.text for condition in each.conditions])
        for each in facts.registrations
    )


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "kernels.cc"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return kernels.read(Source(path, "kernels.cc", "//:k"), reader_options(**options))

    return read


@pytest.fixture
def warnings(monkeypatch):
    found = []
    monkeypatch.setattr(Source, "warn", lambda _, line, problem, __: found.append((line, problem)))
    return found


@pytest.mark.parametrize(
    ("infix", "rest", "span", "spelled"),
    [
        ("", "7", "7+", ""),
        ("VERSIONED_", "7, 12", "7-12", ""),
        ("TYPED_", "7, MLFloat16", "7+", "MLFloat16"),
        ("TWO_TYPED_", "7, int8_t, float", "7+", "(int8_t, float)"),
        ("THREE_TYPED_", "7, int8_t, float, bool", "7+", "(int8_t, float, bool)"),
        ("VERSIONED_TYPED_", "7, 7, std::string", "7", "std::string"),
        ("VERSIONED_TWO_TYPED_", "7, 9, float, int8_t", "7-9", "(float, int8_t)"),
        ("VERSIONED_THREE_TYPED_", "7, 9, a, b, c", "7-9", "(a, b, c)"),
    ],
)
def test_each_macro(read, infix, rest, span, spelled):
    facts = read(table(entry(f"{rest}, Add", infix)))
    (found,) = facts.registrations
    assert (found.op.domain, found.op.name, found.backend) == ("ai.onnx", "Add", "cuda")
    assert versions.spell([versions.to_span(found.versions)]) == span
    assert types.spell(found.types) == spelled
    assert (found.kind, found.matching) == (Registration.KERNEL, Registration.BY_SCHEMA)
    assert (found.origin.label, found.origin.file, found.origin.line) == ("//:k", "kernels.cc", 2)
    assert facts.backends_read == ["cuda"]


@pytest.mark.parametrize(
    ("written", "domain"),
    [
        ('""', "ai.onnx"),
        ('"ai.onnx.training"', "ai.onnx.training"),
        ('"a,(b" "//c"', "a,(b//c"),
        ("::onnxruntime::kMSDomain", "com.microsoft"),
        ("kMyDomain", "com.example"),
        ("kMLDomain", "ai.onnx.ml"),
    ],
)
def test_domains(read, warnings, written, domain):
    text = table(entry("1, A", domain=written))
    facts = read(text, domain_constants={"kMyDomain": "com.example"})
    assert (facts.registrations[0].op.domain, warnings) == (domain, [])


def test_an_unknown_domain_is_kept_with_one_warning(read, warnings):
    facts = read(table(entry("1, A", domain="kOdd") + ",", entry("2, B", domain="kOdd")))
    assert [each.op.domain for each in facts.registrations] == ["kOdd", "kOdd"]
    assert [(line, "kOdd" in problem) for line, problem in warnings] == [(2, True)]


def test_a_given_backend_wins(read):
    facts = read(table(entry("1, A", provider="mine")), backend="gpu")
    assert (facts.registrations[0].backend, facts.backends_read) == ("gpu", ["gpu"])


@pytest.mark.parametrize(
    "text",
    [
        f"{OPEN_TABLE} BuildKernelCreateInfo<void>, nullptr, {entry('1, A')}}};",
        table(f"&::ort::BuildKernelCreateInfo < class ort::cuda::{name('1, A')} > ,"),
        table(entry("1, A").replace("Kernel", "Ker\\\nnel").replace(",", " /* , */ ,\n")),
        f"std::vector<BuildKernelCreateInfoFn> all{{{entry('1, A')}}};",
        f"std::array<BuildKernelCreateInfoFn, 1> all = {{{{{entry('1, A')}}}}}; f(x);",
        f"void f() {{ CHECK(registry.Register({entry('1, A')}(), flag)); g(); }}",
        f"{entry('1, A')},\n",
        f"template <> KernelCreateInfo\n ort::{entry('1, B')}() {{ }}\n" + table(entry("1, A")),
        f'auto text = R"x(\n#if 0\n{entry("1, B")})")x";\n' + table(entry("1, A")),
        f"f(\"{entry('1, B')} /*\", '\"', 1'000); // \\\n{entry('1, C')}\n" + table(entry("1, A")),
        f"#define ONNX_OPERATOR_KERNEL_CLASS_NAME(p, d, v, n) p##n\n{table(entry('1, A'))}",
        f"#define BEGIN {OPEN_TABLE}\n#define END }};\nBEGIN {entry('1, A')} END f(x);",
        f"#if X\n{OPEN_TABLE}\n#else\n{OPEN_TABLE}\n#endif\n{entry('1, A')}}}; f(x);",
        table(
            "BuildKernelCreateInfo<", "#if 0", name("1, B"), "#else", name("1, A"), "#endif", ">"
        ),
        f"#ifndef K_H\n#define K_H\n{table(entry('1, A'))}#endif  // K_H\n",
        "#define MAX 3\nclass Other { bool f() { return MAX < g(a > b); } };"
        + table(entry("1, A")),
    ],
)
def test_ways_to_write_one_entry(read, text):
    assert conditions(read(text)) == [("A", 1, [])]


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_lines_whatever_the_file_is_saved_as(read, ending):
    text = f"#define E(op) \\\n {entry('1, op')}\n/* caf? \n*/" + table("E(\nA),", "", "E(B)")
    data = b"\xef\xbb\xbf" + text.encode().replace(b"\n", ending).replace(b"?", b"\xe9")
    assert [(each.op.name, each.origin.line) for each in read(data).registrations] == [
        ("A", 5),
        ("B", 8),
    ]


def test_a_wrapper_can_be_given_as_a_define(read):
    assert ops(read(table("MINE(Relu)"), defines={"MINE(op)": entry("1, op")})) == ["Relu"]


def test_wrappers_of_several_entries_start_at_their_own_lines(read):
    text = f"#define TWO(op) {entry('1, op##1')}, {entry('1, op##2')},\n" + table(
        "TWO(A)", "TWO(B)"
    )
    found = [(each.op.name, each.origin.line) for each in read(text).registrations]
    assert found == [("A1", 3), ("A2", 3), ("B1", 4), ("B2", 4)]


def test_a_wrapper_with_two_open_definitions_gives_both(read):
    text = (
        f"#ifdef NEW\n#define K(op) {name('2, op')}\n#else\n#define K(op) {name('1, op')}\n#endif\n"
    ) + table("BuildKernelCreateInfo<K(A)>,", "#ifdef NEW", "BuildKernelCreateInfo<K(B)>", "#endif")
    facts = read(text)
    assert conditions(facts) == [
        ("A", 1, ["!defined(NEW)"]),
        ("A", 2, ["defined(NEW)"]),
        ("B", 2, ["defined(NEW)"]),
    ]
    places = {(c.conditional, c.branch) for each in facts.registrations for c in each.conditions}
    assert places == {(1, 0), (1, 1), (8, 0)}


def test_a_wrapper_that_one_build_lacks_is_read_for_the_others(read, warnings):
    facts = read(f"#if X\n#define E(op) {entry('1, op')}\n#endif\n" + table("E(A),", "E(B)"))
    assert conditions(facts) == [("A", 1, ["X"]), ("B", 1, ["X"])]
    assert [line for line, _ in warnings] == [5]


def test_classes_in_no_live_entry_are_unlisted(read):
    text = "\n".join(
        [
            f"#define K(op) {name('1, op')}",
            "class K(Listed); class K(Commented);",
            f"class {name('1, Dead')}; class K(Dead);",
            f"class {name('1, a, b, Joined', 'TWO_TYPED_')};",
            "#if 0\nclass K(NeverDeclared);\n#endif",
            table(
                entry("1,Listed") + ",",
                entry("1, a_b, Joined", "TYPED_") + ",",
                "// " + entry("1, Commented"),
                f"#if 0\n{entry('1, Dead')}\n#endif",
            ),
        ]
    )
    found = [each for each in read(text).registrations if each.kind == Registration.UNLISTED]
    assert [(each.op.name, each.origin.line) for each in found] == [("Commented", 2), ("Dead", 3)]


def test_a_table_that_is_not_compiled_still_names_its_backend(read):
    facts = read(f"#ifdef GPU\n{table(entry('1, A'))}#endif\n", undefines=frozenset(["GPU"]))
    assert (ops(facts), facts.backends_read) == ([], ["cuda"])


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        (table("BuildKernelCreateInfo<MINE(1, A)>"), 2, "'MINE' is not a known"),
        (table("BuildKernelCreateInfo<Mine>"), 2, "'Mine' is not a known"),
        (table(entry("1, A", "ODD_")), 2, "ODD_KERNEL_CLASS_NAME' is not a known"),
        (f"class {name('1, A', 'ODD_')};" + table(entry("1, A")), 1, "is not a known"),
        (table(entry("1, A") + ",", "MINE(1, B),"), 3, "MINE(1, B)"),
        (table("MORE_KERNELS"), 2, "MORE_KERNELS"),
        (f"Fn all[] = {{\nMINE(1),\n{entry('1, A')}}};", 2, "MINE(1)"),
        ("#define E(x) MINE(x)\n" + table("E(1)"), 3, "MINE(1)"),
        (table(entry("1, 2, A")), 2, "takes 4 arguments, but is given 5"),
        (table(entry("1, , A", "TYPED_")), 2, "an empty one"),
        ("#define E(a, b) a\n" + table("E(1)"), 3, "E takes 2 arguments"),
        (table(entry("kSince, A")), 2, "'kSince' is not a version"),
        (table(entry("9, 7, A", "VERSIONED_")), 2, "ends before it starts"),
        (table(entry('1, "A"')), 2, "not the name of an op"),
        (table(entry("1, A", provider="mine")), 2, "the provider 'mine'"),
        (table("BuildKernelCreateInfo<", "#if X", name("1, A"), "#endif", ">"), 2, "cuts it"),
        (table("/* " + entry("1, A")), 2, "comment never ends"),
        (table("#if X", entry("1, A")), 2, "no #endif"),
        (table("BuildKernelCreateInfo<void>"), 0, "which backend"),
        (f"class {name('1, A')};\n// {table(entry('1, A')).replace(chr(10), ' ')}", 0, "no table"),
        (table(entry("1, A")).encode("utf-16"), 0, "not UTF-8"),
    ],
)
def test_bad_input(read, text, line, problem):
    with pytest.raises(InputError) as raised:
        read(text)
    assert raised.value.place.endswith(f"kernels.cc:{line}" if line else "kernels.cc")
    assert problem in raised.value.problem
    assert raised.value.remedy


@pytest.mark.parametrize("odd", [0, 1, 77, 299])
def test_a_long_table_keeps_each_line_around_an_entry_that_needs_expanding(read, odd):
    lines = [entry(f"{'SINCE' if n == odd else n + 1}, Op{n}") + "," for n in range(300)]
    lines[150] = lines[150].replace("kOnnxDomain", "kOnnx\\\nDomain")
    facts = read(f"#define SINCE {odd + 1}\n" + table(*lines))
    assert [(r.op.name, r.versions.start, r.origin.line) for r in facts.registrations] == [
        (f"Op{n}", n + 1, n + 3 if n <= 150 else n + 4) for n in range(300)
    ]


def test_a_condition_is_weighed_again_once_its_macro_has_changed(read):
    def guarded(op):
        return "#if WANTED", entry(f"1, {op}") + ",", "#endif"

    text = table(
        *("#define WANTED 1", *guarded("Add"), '#pragma push_macro("WANTED")'),
        *("#undef WANTED", *guarded("Mul"), '#pragma pop_macro("WANTED")', *guarded("Sub")),
    )
    assert ops(read(text)) == ["Add", "Sub"]
