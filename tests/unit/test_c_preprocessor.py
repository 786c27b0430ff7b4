"""Conditionals and macro expansion."""

import pytest

from opcov.model.errors import InputError
from opcov.model.source import Source
from opcov.syntax.c import expansion
from opcov.syntax.c.lexing import Code, CodeError, unmask
from opcov.syntax.c.preprocessor import LiveCode, Preprocessor


@pytest.fixture
def run(tmp_path):
    """Returns each expansion of the live code, with the branches that it is in."""

    def run(text, defines=None, undefines=()):
        path = tmp_path / "a.cc"
        path.write_text(text)
        preprocessor = Preprocessor(Code(Source(path, "a.cc")), defines or {}, undefines)
        return sorted(
            (" ".join(unmask(variant.text).split()), [b[:3] for b in variant.context.branches])
            for span, region in preprocessor.regions()
            if region.strip() and not span.directive
            for variant in preprocessor.macros.expand(region, span.context)
        )

    return run


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 == 7 && 7 - 2 - 1 == 4", True),
        ("-7 / 2 == -3 && -7 % 2 == -1 && ~0 == -1", True),
        ("0x10 + 010 + 0b11 + 1'000UL == 1027", True),
        ("(1 << 4 | 1) > 17 or not true", False),
        ("0 ? 1 : 0 ? 1 : 0", False),
        ("YES && defined YES && defined ( YES ) && TEN >= 10", True),
        ("NO || defined(NO) || NO + 1 != 1", False),
        ("OPEN || YES", True),
        ("OPEN > 3 && NO", False),
        ("defined(OPEN) && !defined(OPEN)", False),
        ("OPEN && !defined(OPEN)", False),
        ("0 && 1 / 0", False),
        ("OPEN > 3", None),
        ("-1 < 0u", None),
        ("__has_include(<a/b.h>) && YES", None),
        ("OPEN ? 1 : 0", None),
    ],
)
def test_expressions(run, expression, value):
    found = run(f"#if {expression}\nx\n#endif", {"YES": "", "TEN": "10"}, ["NO"])
    expected = {True: [("x", [])], False: [], None: [("x", [(expression, 1, 0)])]}
    assert found == expected[value]


def test_each_branch_says_all_that_must_hold(run):
    text = "#ifndef A\na\n#elif 0\n#elif B || C\n# ifdef D\nb\n# endif\n#else\nc\n#endif"
    assert run(text) == [
        ("a", [("!defined(A)", 1, 0)]),
        ("b", [("defined(A) && (B || C)", 1, 2), ("defined(D)", 5, 0)]),
        ("c", [("defined(A) && !(B || C)", 1, 3)]),
    ]


def test_an_outer_condition_settles_an_inner_one(run):
    text = "#ifdef A\n#if defined(A)\na\n#else\nb\n#endif\n#endif"
    assert run(text) == [("a", [("defined(A)", 1, 0)])]


def test_dead_code_is_not_read(run):
    assert run("#if 0\ndon't\n#if ((\n#define\n#endif\n#elif 1\na\n#elif ((\n#endif") == [("a", [])]


def test_a_default_value_is_not_an_include_guard(run):
    text = "#ifndef V\n#define V 2\n#endif\n#if V > 1\na\n#endif"
    assert run(text) == [("a", [("V > 1", 4, 0)])]


def test_a_definition_survives_where_it_is_not_replaced(run):
    text = "#define V 1\n#ifdef A\n#undef V\n#define V 2\n#endif\nV"
    assert run(text) == [("1", [("!defined(A)", 2, 1)]), ("2", [("defined(A)", 2, 0)])]


@pytest.mark.parametrize(
    ("definitions", "use", "expansion"),
    [
        (["F(a, b) b a"], "F((1, 2), ',')", "',' (1, 2)"),
        (["F (a) a"], "F", "(a) a"),
        (["F(a) a"], "F + F (1)x", "F + 1 x"),
        (["F() 1"], "F( )", "1"),
        (["V 1", "CAT(a, b) a ## b", "X(a, b) CAT(a, b)"], "CAT(V, V) X(V, V)", "VV 11"),
        (["S(a) #a", 'T(a) "a"'], "S(com.example) T(1)", '"com.example" "a"'),
        (["F(a, ...) a(__VA_ARGS__)"], "F(g, 1, 2) F(g)", "g(1, 2) g()"),
        (["F(rest...) g(0, ## rest)"], "F() F(1)", "g(0) g(0,1)"),
        (["F(...) g(0 __VA_OPT__(,) __VA_ARGS__)"], "F() F(1)", "g(0 ) g(0 , 1)"),
        (["A B", "B(x) [x]"], "A(1)", "[1]"),
        (["EACH(f) f(1) f(2)", "G(x) <x>"], "EACH(G)", "<1> <2>"),
        (["A A B", "B A", "I(x) x"], "I(I(A))", "A A"),
        (["F(x) x F"], "F(1)(2)", "1 F(2)"),
        (["A 1 /*\n*/ 2"], "A", "1 2"),
    ],
)
def test_expansion(run, definitions, use, expansion):
    assert run("".join(f"#define {each}\n" for each in definitions) + use) == [(expansion, [])]


def lines(template, count):
    return "".join(template.format(n=n, next=n + 1) for n in range(count))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("#endif", "has no #if"),
        ("#if 1\n#else\n#elif 1\n#endif", "follows an #else"),
        ("#if 1 +\n#endif", "cannot read the condition"),
        ("#if " + "9" * 5000 + "\n#endif", "cannot read the condition"),
        ("#ifdef\n#endif", "names no macro"),
        ("#define F(a\n", "cannot read the definition"),
        ("#define F(a) a\nF(1", "not closed"),
        ("#if 1\n" * 201, "limit of 200"),
        ("#if " + "(" * 5000 + "\n#endif", "200 levels"),
        ("#if " + "1+" * 6000 + "1\n#endif", "10,000 tokens"),
        ("#if 0\n" + lines("#elif defined(A{n})\n", 300) + "#endif", "256 open branches"),
        ("#if " + lines("defined(A{n}) || ", 500) + "0\n#endif", "400 names"),
        (lines("#define A{n} A{next}\n", 5000) + "A0", "limit of 100"),
        ("#define F(a) a\n" + "F(" * 200 + ")" * 200, "limit of 100"),
        (lines("#define A{n} A{next} A{next}\n", 60) + "A0", "expand past"),
        (lines("#define A{n}() A{next}()A{next}()\n", 60) + "#define A60()\nA0()", "expand past"),
        ("#define F(a) a a a a\n" + "F(" * 40 + "x" + ")" * 40, "expand past"),
        (lines("#if C{n}\n#define A{n} 1\n#endif\n", 20) + lines("A{n} ", 20), "256 meanings"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_input_and_limits(run, monkeypatch, text, problem):
    monkeypatch.setattr(expansion, "BASE_BUDGET", 2**20)
    with pytest.raises((InputError, CodeError)) as raised:
        run(text)
    assert problem in raised.value.problem


def test_a_text_can_be_expanded_as_at_any_earlier_place(tmp_path):
    text = "a\n#define N 1\nb\n#undef N\nc\n#define N 2\nd"
    (tmp_path / "a.cc").write_text(text)
    live = LiveCode(Preprocessor(Code(Source(tmp_path / "a.cc", "a.cc")), {}, ()))
    found = {at: live.expand("N", live.text.index(at))[0].text for at in "dbca"}
    assert found == {"a": "N", "b": "1", "c": "N", "d": "2"}
