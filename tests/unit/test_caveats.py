"""Whatever qualifies a percentage reaches the pages, the badge and the gates."""

import json
import pathlib
import re

import pytest

from tests.unit.samples import events, junit, model, summary

GREEN = "#1a7f37"
BOTH = ["a__op__Add", "a__op__Mul"]


def save(opcov, *flags, name="r"):
    opcov.ok(
        "report",
        "--declared",
        opcov.write("ops.txt", "Add\nMul\n"),
        *flags,
        "--output",
        f"{name}.json",
    )


def badge(opcov):
    """Returns the text and the colour of each share."""
    image = opcov.ok("render", "r.json", "--format=svg")
    return [pair[::-1] for pair in re.findall(r'fill="(#\w+)"/>\n<text[^>]*>([^<]*)', image)][1:]


def meets(opcov, measure, least):
    return {0: True, 1: False}[opcov("minimum", "r.json", f"--{measure}=cpu={least}").code]


def results(opcov, xml):
    return "--results=cpu=" + opcov.write("r.xml", xml)


def with_case(element):
    return junit(BOTH).replace("</testsuite>", f"{element}</testsuite>")


def from_source(opcov, text, *flags, name="r"):
    save(
        opcov,
        "--kernels=cpu=" + opcov.write("k.cc", text),
        "--macro=K(op, type)",
        *flags,
        name=name,
    )


def test_a_whole_run_has_no_caveat(opcov):
    save(opcov, results(opcov, junit(BOTH)))
    assert (badge(opcov)[1], meets(opcov, "passing", 100)) == (("100.0% passing", GREEN), True)


def test_failures_that_join_no_op(opcov):
    save(opcov, results(opcov, junit(BOTH, ["a__op__Nope", "unrelated"])))
    text, colour = badge(opcov)[1]
    assert (text, colour == GREEN) == ("100.0% passing (2 failures not placed)", False)
    assert not meets(opcov, "passing", 100) and not meets(opcov, "passing", 50)
    assert "2 failing cases" in opcov.ok("render", "r.json", "--layout=summary")
    assert "2 failing cases" in opcov.ok("diff", "r.json", "r.json")


def test_a_pass_that_may_now_fail_in_no_cell(opcov):
    save(opcov, results(opcov, junit([*BOTH, "b__op__Add"])), name="old")
    save(opcov, results(opcov, junit(BOTH, ["b_of_add"])))
    ended = opcov("diff", "old.json", "r.json")
    assert (ended.code, "may be its new name" in ended.out) == (1, True)


@pytest.mark.parametrize(
    ("element", "is_whole"),
    [
        ('<testcase time="0"/>', False),
        ('<testcase name="b"><error message="collection failure"/></testcase>', False),
        ('<testcase name="b"><skipped message="collection skipped"/></testcase>', True),
    ],
)
def test_a_run_with_a_gap(opcov, element, is_whole):
    save(opcov, results(opcov, with_case(element)))
    text, colour = badge(opcov)[1]
    assert meets(opcov, "passing", 50) == (colour == GREEN) == is_whole
    assert ("incomplete run" in text) != is_whole


def test_a_listed_test_that_the_results_lack(opcov):
    listed = opcov.write("p.txt", "//t:a__op__Add\n//t:a__op__Mul\n")
    ended = opcov.write("e.json", events(summary("//t:a__op__Add", "PASSED")))
    save(opcov, f"--passing=cpu={listed}", f"--results=cpu={ended}")
    text, colour = badge(opcov)[1]
    assert (text, colour == GREEN) == ("100.0% passing (1 test unreported)", False)
    assert meets(opcov, "passing", 50) and not meets(opcov, "passing", 51)


def test_a_failing_record_of_several_ops(opcov):
    opcov.write("m/both.onnx", model("Add", "Mul"))
    save(opcov, "--records=m", results(opcov, junit(BOTH, ["both"])))
    assert badge(opcov)[1][0] == "100.0% passing (1 failing record)"
    assert meets(opcov, "passing", 50) and not meets(opcov, "passing", 100)


def test_claims_of_support(opcov):
    save(opcov, results(opcov, junit(BOTH)), name="old")
    report = json.loads(pathlib.Path("old.json").read_bytes())
    report["backends"][0]["claims"] = True
    report["rows"][0]["cells"][0]["tests"][0]["claims"] = True
    opcov.write("r.json", json.dumps(report))
    assert [text for text, _ in badge(opcov)[1:]] == ["50.0% claimed", "50.0% passing"]
    assert meets(opcov, "passing", 50) and not meets(opcov, "passing", 51)

    opcov.ok("ratchet", "r.json", "--baseline=base.json", "--update")
    assert "no change" in opcov.ok("ratchet", "r.json", "--baseline=base.json")
    for new in ("r.json", "base.json"):
        ended = opcov("diff", "old.json", new)
        assert "1 regression" in ended.out and "now only claimed" in ended.out


def test_registrations_that_were_read_in_part(opcov):
    from_source(opcov, "K(Add, float)", "--partial")
    assert badge(opcov)[0][0] == "50.0% registered (partial input)"
    assert "may register more" in opcov.ok("minimum", "r.json", "--registered=cpu=50")


ADD, MUL, HALF = "K(Add, float)\n", "K(Mul, float)\n", "K(Mul, half)\n"


def under(condition, text, otherwise=""):
    return f"#if {condition}\n{text}#else\n{otherwise}#endif\n"


@pytest.mark.parametrize(
    ("mul", "flags", "is_conditional"),
    [
        (under("defined(A)", MUL), [], True),
        (under("defined(A)", MUL), ["--define=A"], False),
        (under("defined(A)", MUL) + HALF, [], False),
        (under("V > 3", MUL, HALF), [], False),
        (under("A && (B || !C)", MUL, HALF), [], False),
        (under("A || B", MUL) + under("!A", MUL), [], False),
        (under("A && B", MUL) + under("!A", MUL), [], True),
        (f"#if A\n{MUL}#elif B\n{MUL}#else\n{MUL}#endif\n", [], False),
        (f"#if A\n{MUL}#elif B\n#else\n{MUL}#endif\n", [], True),
    ],
)
def test_conditional_kernels_are_counted(opcov, mul, flags, is_conditional):
    from_source(opcov, ADD + mul, *flags)
    assert ("(1 conditional)" in badge(opcov)[0][0]) == is_conditional
    assert meets(opcov, "registered", 100) != is_conditional
    assert meets(opcov, "registered", 50)
    for layout in ("summary", "marks"):
        page = opcov.ok("render", "r.json", f"--layout={layout}")
        assert ("1 conditional op" in page) == is_conditional


@pytest.mark.parametrize(
    ("old", "new", "is_lost"),
    [
        (MUL, f"#ifdef BROKEN\n{MUL}#endif\n", True),
        (MUL + HALF, MUL + under("BROKEN", HALF), True),
        (under("A", MUL), under("A", under("BROKEN", MUL)), True),
        (under("A", MUL) + HALF, under("A", MUL + HALF), True),
        (MUL, under("A", MUL, HALF), True),
        (under("A || B", MUL), under("A", MUL), True),
        (under("A && B", MUL), under("B", under("A", MUL)), False),
        (MUL, under("A", MUL, MUL), False),
        (MUL, MUL + under("A", HALF), False),
        (f"#ifdef A\n{MUL}#endif\n", "\n\n" + under("defined A", MUL), False),
    ],
)
def test_a_kernel_that_is_moved_under_a_condition(opcov, old, new, is_lost):
    from_source(opcov, ADD + old, name="old")
    from_source(opcov, ADD + new)
    opcov.ok("ratchet", "old.json", "--baseline=base.json", "--update")
    diff, ratchet = (
        opcov("diff", "old.json", "r.json"),
        opcov("ratchet", "r.json", "--baseline=base.json"),
    )
    assert diff.code == ratchet.code == is_lost
    assert ("lost a kernel where" in diff.out) == is_lost
    for pair, change in ((["base.json", "r.json"], "lost"), (["r.json", "base.json"], "arrived")):
        assert (f",{change},condition," in opcov.ok("history", *pair, "--format=csv")) == is_lost


@pytest.mark.parametrize(
    ("new", "said"),
    [(under("A", MUL) + HALF, "no change"), (under("A", MUL) + under("B", HALF), "1 regression")],
)
def test_a_baseline_whose_kernels_do_not_have_their_conditions(opcov, new, said):
    from_source(opcov, ADD + under("A", MUL) + HALF)
    opcov.ok("ratchet", "r.json", "--baseline=base.json", "--update")
    stored = json.loads(pathlib.Path("base.json").read_bytes())
    for kernel in stored["rows"][1]["cells"][0]["registrations"]:
        kernel.pop("conditions", None)
    opcov.write("base.json", json.dumps(stored))
    from_source(opcov, ADD + new)
    assert said in opcov("ratchet", "r.json", "--baseline=base.json").out
