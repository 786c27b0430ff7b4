"""The gates miss no loss, and call nothing a gain that is not one."""

import copy
import json
import pathlib

import hypothesis
import pytest
from hypothesis import strategies as st

from tests.unit.samples import aborted, events, junit, model, summary

EMPTY = {"ops": "op,versions\nAdd,1\nMul,7 13\n", "kernels": "op\nAdd\n"}
FILES = {
    "ops": "--declared=ops.csv",
    "kernels": "--kernels=cpu=kernels.csv",
    "other": "--kernels=other.csv",
    "waivers": "--waivers=waivers.csv",
    "xml": "--results=cpu=xml.xml",
    "events": "--results=cpu=events.json",
    "table": "--results=cpu=table.csv",
    "passing": "--passing=cpu=passing.txt",
    "failing": "--failing=cpu=failing.txt",
}


def compare(opcov, old, new, *flags, as_first_release=False):
    """Returns the exit code and the diff, having checked that the ratchet agrees."""
    for name, files in (("old", old), ("new", new)):
        inputs = {FILES[key]: text for key, text in (EMPTY | files).items() if text}
        for flag, text in inputs.items():
            opcov.write(flag.rpartition("=")[2], text)
        opcov.ok("report", *inputs, *flags, "--open-end=all-later", f"--output={name}.json")
    if as_first_release:
        report = json.loads(pathlib.Path("old.json").read_bytes())
        for cell in (cell for row in report["rows"] for cell in row["cells"]):
            del cell["passed_ids"], cell["unpassed_ids"]
        opcov.write("old.json", json.dumps(report))
    ended = opcov("diff", "old.json", "new.json")
    opcov.ok("ratchet", "old.json", "--baseline=base.json", "--update")
    ratchet = opcov("ratchet", "new.json", "--baseline=base.json")
    assert (ratchet.code, ended.out in ratchet.out) == (ended.code, True)
    assert ("these gains" in ratchet.out) == (ended.code == 0 and "### Gained" in ended.out)
    return ended.code, ended.out


def cases(endings):
    """Each letter is a case of Add that passes, fails, is skipped or is absent."""
    named = ([f"t{n}__op__Add" for n, e in enumerate(endings) if e == kind] for kind in "pfs")
    return {"xml": junit(*named)}


@pytest.mark.parametrize("as_first_release", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "heading"),
    [
        ("pppf", "pfff", "Lost"),
        ("pppf", "psss", "Lost"),
        ("pp", "ps", "Lost"),
        ("ppp", "p--", "Other changes"),
        ("ppp", "pppf", "Other changes"),
        ("pf", "p-", "Other changes"),
        ("pf", "ps", "Other changes"),
        ("pf", "pp", "Gained"),
    ],
)
def test_cases(opcov, old, new, heading, as_first_release):
    code, page = compare(opcov, cases(old), cases(new), as_first_release=as_first_release)
    assert (code, page.count("###"), f"### {heading}" in page) == (heading == "Lost", 1, True)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("pf", "fp", 1), ("pp-", "fpp", 1), ("p-", "ppf", 0)],
)
def test_what_counts_alone_cannot_tell(opcov, old, new, code):
    found, page = compare(opcov, cases(old), cases(new))
    assert (found, "lost the pass of t0" in page, "### Gained" in page) == (code, code, False)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("pp-", "p-f", 1),
        ("pp-", "p-s", 1),
        ("pp--", "--pf", 1),
        # Neither a new pass, nor a failure that was mended, hides it.
        ("pp--", "p-pf", 1),
        ("ppf-", "p-pf", 1),
        # Every name changes, and the counts stay.
        ("ppf---", "---ppf", 0),
        ("pps---", "---pps", 0),
        # A pass is deleted, and a failure is renamed.
        ("ppf-", "p--f", 0),
    ],
)
def test_a_pass_that_may_fail_under_a_new_name(opcov, old, new, code):
    found, page = compare(opcov, cases(old), cases(new))
    assert (found, "may be its new name" in page, "the pass of" in page) == (code, code, False)


@pytest.mark.parametrize(("failing", "code"), [("//t:s__b", 1), ("", 0)])
def test_a_row_of_tests_that_may_fail_under_a_new_name(opcov, failing, code):
    new = {"passing": "//t:s__kept", "failing": failing}
    assert compare(opcov, {"passing": "//t:s__kept\n//t:s__a"}, new)[0] == code


def listed(observed):
    """Three tests of Add are in a passing list, and the results show some of them to pass."""
    ended = [summary(f"//t:{name}__op__Add", "PASSED") for name in observed]
    labels = "\n".join(f"//t:{name}__op__Add" for name in "abc")
    return {"passing": labels, "events": events(*ended) if ended else ""}


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        *(("abc", "ab", 1), ("ab", "a", 1), ("abc", "", 1), ("a", "", 1)),
        # As many are observed as before, but not the same ones.
        *(("ab", "ac", 1), ("a", "bc", 1)),
        *(("", "a", 0), ("", "abc", 0), ("a", "ab", 0), ("ab", "ab", 0)),
    ],
)
def test_an_observed_pass_that_is_now_only_expected(opcov, old, new, code):
    found, page = compare(opcov, listed(old), listed(new))
    assert (found, "observed pass" in page) == (code, code)


def test_a_failing_test_that_was_never_reported_hides_no_lost_observation(opcov):
    failing = {"failing": "//t:never__op__Add"}
    assert compare(opcov, listed("abc") | failing, listed("ab") | failing)[0] == 1
    assert compare(opcov, listed("ab") | failing, listed("abc") | failing)[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "code"), [("abc", "ab", 1), ("a", "", 1), ("a", "a", 0), ("a", "ab", 0)]
)
def test_a_baseline_that_does_not_say_what_was_unreported(opcov, old, new, code):
    compare(opcov, listed(old), listed(new))
    stored = json.loads(pathlib.Path("base.json").read_bytes())
    for cell in (cell for row in stored["rows"] for cell in row["cells"]):
        cell.pop("unreported", None)
        cell.pop("unreported_ids", None)
    opcov.write("base.json", json.dumps(stored))
    assert opcov("ratchet", "new.json", "--baseline=base.json").code == code


def test_a_test_that_moves_to_the_failing_suite(opcov):
    old = {"passing": "//t:a__op__Add\n//t:b__op__Add"}
    new = {"passing": "//t:b__op__Add\n//t:c__op__Add", "failing": "//t:a_failing__op__Add"}
    assert compare(opcov, old, new)[0] == 1


@pytest.mark.parametrize(("xml", "code"), [(junit(["a"], ["b"]), 1), (junit(["a"], [], ["b"]), 0)])
def test_a_targets_verdict_is_compared_with_its_cases(opcov, xml, code):
    old = {"passing": "//t:a__op__Add\n//t:b__op__Add"}
    new = old | {"xml": xml.replace("<testsuite ", '<testsuite name="t/a__op__Add" ')}
    assert compare(opcov, old, new)[0] == code
    timed_out = old | {"events": events(summary("//t:a__op__Add", "TIMEOUT"))}
    assert compare(opcov, new, timed_out)[0] == 1


def test_a_deleted_declaration(opcov):
    code, page = compare(opcov, cases("p"), cases("p") | {"ops": "op\nMul\n"})
    assert (code, "lost its declaration" in page) == (1, True)


def test_a_new_op_excuses_no_closed_range(opcov):
    new = {"ops": EMPTY["ops"] + "New,14\n", "kernels": "op,start,end\nMul,7,13\n"}
    code, page = compare(opcov, {"kernels": "op,start,end\nMul,7,\n"}, new)
    assert (code, "lost versions 14+" in page) == (1, True)


@pytest.mark.parametrize(("op", "heading"), [("Add", "Lost"), ("Mul", "Other changes")])
def test_a_new_waiver(opcov, op, heading):
    code, page = compare(opcov, {}, {"waivers": f"op,reason\n{op},later\n"})
    assert (code, page.count("###"), f"### {heading}" in page) == (heading == "Lost", 1, True)


def test_a_new_op_that_lowers_a_percentage_is_no_gain(opcov):
    new = {"ops": EMPTY["ops"] + "New,1\n", "kernels": "op\nAdd\nNew\n"}
    assert "1 gain" in compare(opcov, {}, new)[1]
    assert "0 gains" in compare(opcov, cases("p"), cases("p") | new)[1]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("", "int8", "types may be lost"),
        ("int8", "", "its types are no longer named"),
        ("T=float, I=int32", "I=int32, T=float", "no change"),
        ("T1=float", "T2=float", "the constraint T1 is now T2"),
        ("T=float, I=int32", "T=float, Tind=int32", "the constraint I is now Tind"),
    ],
)
def test_types_that_may_be_lost(opcov, old, new, said):
    code, page = compare(opcov, *({"kernels": f'op,types\nAdd,"{each}"\n'} for each in (old, new)))
    assert (code, said in page, "### Gained" in page) == (0, True, False)


def test_a_backend_in_another_letter_case(opcov):
    sides = ({"kernels": "", "other": f"op,backend\nAdd,{name}\n"} for name in ("cpu", "CPU"))
    assert "no change" in compare(opcov, *sides)[1]


def skipped(xml, why):
    return {"xml": xml.replace("<skipped/>", f'<skipped message="{why}"/>')}


BOTH = junit(["t__op__Add_cpu", "t__op__Add_cuda"]).replace("t__op__Add", "add")
NO_CUDA = junit(["add_cpu"], skipped=["add_cuda"])


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (
            {"passing": "//t:a__op__Add"},
            {"events": events(aborted("//t:a__op__Add", "SKIPPED"))},
            0,
        ),
        (cases("pp"), skipped(cases("ps")["xml"], "needs an NPU"), 0),
        # A backend that is left with no result at all must be said to be skipped.
        (cases("p"), skipped(cases("s")["xml"], "needs an NPU"), 1),
        (cases("p"), skipped(cases("s")["xml"], "flaky"), 1),
        (cases("pp"), skipped(cases("sf")["xml"], "needs an NPU"), 1),
        ({"xml": BOTH}, skipped(NO_CUDA, "Backend doesn't support device CUDA"), 1),
        ({"xml": BOTH}, skipped(NO_CUDA, "matched exclude pattern"), 1),
    ],
)
def test_a_test_that_this_host_cannot_run(opcov, old, new, code):
    opcov.write("m/add.onnx", model("Add"))
    assert compare(opcov, old, old | new, "--records=m", "--unavailable=needs an")[0] == code


def test_an_op_that_gets_failing_cases_of_its_own_loses_nothing(opcov):
    opcov.write("m/both.onnx", model("Add", "Mul"))
    opcov.write("m/add.onnx", model("Add"))
    old, new = {"xml": junit(["both"])}, {"xml": junit(["both"], ["add"])}
    assert compare(opcov, old, new, "--records=m", as_first_release=True)[0] == 0


OPS, TYPES, OPSETS = ["Abs", "Add", "Mul"], ["float", "int8", "half"], range(1, 5)
_KERNELS = st.sets(st.tuples(*map(st.sampled_from, (OPS, OPSETS, TYPES))), max_size=12)
_CASES = st.dictionaries(st.tuples(st.sampled_from(OPS), st.integers(0, 4)), st.sampled_from("pfs"))
_PROJECTS = st.fixed_dictionaries({"kernels": _KERNELS, "cases": _CASES})


def files_of(project, as_table):
    kernels = "".join(f"{op},{at},{at},{type_}\n" for op, at, type_ in sorted(project["kernels"]))
    files = {
        "ops": "op,versions\nKept,1\n" + "".join(f"{op},1\n" for op in project["ops"]),
        "kernels": f"op,start,end,types\nKept,1,,\n{kernels}",
    }
    ended = project["cases"].items()
    if as_table:
        words = {"p": "pass", "f": "fail", "s": "skip"}
        rows = "".join(f"{op},{n},{words[ending]}\n" for (op, n), ending in ended)
        return files | {"table": f"op,name,outcome\nKept,0,pass\n{rows}"}
    named = ([f"t{n}__op__{op}" for (op, n), e in ended if e == kind] for kind in "pfs")
    return files | {"xml": junit(*named) if ended else ""}


@hypothesis.given(_PROJECTS, _PROJECTS, st.booleans(), st.data())
@hypothesis.settings(max_examples=60, suppress_health_check=list(hypothesis.HealthCheck))
def test_any_single_loss_fails_both_gates_whatever_is_gained(opcov, old, more, as_table, data):
    old["ops"] = OPS
    losses = [(kind, each) for each in sorted(old["kernels"]) for kind in ("type", "version", "op")]
    losses += [(to, key) for key, ending in old["cases"].items() if ending == "p" for to in "fs"]
    hypothesis.assume(losses)
    kind, lost = data.draw(st.sampled_from(losses))

    new = copy.deepcopy(old)
    new["kernels"] |= more["kernels"]
    new["cases"] |= dict.fromkeys(more["cases"], "p")
    new["ops"] = [*OPS, *data.draw(st.sets(st.just("New")))]
    assert compare(opcov, files_of(old, as_table), files_of(new, as_table))[0] == 0
    if kind == "op":
        new["ops"].remove(lost[0])
    elif kind in ("type", "version"):
        width = 3 if kind == "type" else 2
        new["kernels"] = {each for each in new["kernels"] if each[:width] != lost[:width]}
    else:
        new["cases"][lost] = kind
    assert compare(opcov, files_of(old, as_table), files_of(new, as_table))[0] == 1


def test_rows_with_no_names(opcov):
    old, new = (
        {"table": "op,outcome\n" + "".join(f"Add,{w}\n" for w in words.split())}
        for words in ("ok ok ok no", "ok no no no")
    )
    assert compare(opcov, old, new)[0] == 1


def test_a_device_that_is_said_to_be_skipped(opcov):
    opcov.write("m/add.onnx", model("Add"))
    new = skipped(NO_CUDA, "Backend doesn't support device CUDA")
    assert compare(opcov, {"xml": BOTH}, new, "--records=m", "--skipped-backend=cuda")[0] == 0


def test_a_row_that_this_host_cannot_run(opcov):
    old, new = (
        {"table": f"op,name,outcome,reason\nAdd,b,ok,\nAdd,a,{row}\n"}
        for row in ("ok,", "skip,no GPU")
    )
    assert [compare(opcov, old, new, *flags)[0] for flags in ([], ["--unavailable=GPU"])] == [1, 0]


@pytest.mark.parametrize(
    ("element", "cause"),
    [
        ('<testcase time="0"/>', "the run was interrupted"),
        ('<testcase name="b"><error message="collection failure"/></testcase>', "be collected"),
        ('<testcase name="b"><skipped message="collection skipped"/></testcase>', "were skipped"),
    ],
)
def test_a_case_that_a_broken_run_lacks_was_not_deleted(opcov, element, cause):
    new = {"xml": cases("p")["xml"].replace("</testsuite>", f"{element}</testsuite>")}
    code, page = compare(opcov, cases("pp"), new)
    assert (code, cause in page) == (1, True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["0[f32]", "1[f16]"], ["0[i8]", "1[f32]", "2[f16]"]),
        (["0[0x7f000001]", "1[0x7f000002]"], ["0[0x7e000001]", "1[0x7e000002]"]),
    ],
)
def test_a_googletest_case_is_known_again(opcov, old, new):
    old, (*passing, broken) = ([f"t__op__Add/{each}" for each in side] for side in (old, new))
    assert compare(opcov, {"xml": junit(old)}, {"xml": junit(passing, [broken])})[0] == 1


def test_a_new_pass_hides_no_retry(opcov):
    xml = cases("ppp")["xml"].replace('t0__op__Add"/>', 't0__op__Add"><rerun/></testcase>')
    code, page = compare(opcov, cases("pp"), {"xml": xml})
    assert (code, "the pass of t0" in page) == (1, True)
    assert compare(opcov, {"xml": xml}, cases("fpp"))[0] == 1
    assert "1 gain" in compare(opcov, {"xml": xml}, cases("ppp"))[1]


@pytest.mark.parametrize(
    ("then", "now"),
    [
        # It counted both devices for the file's backend.
        (junit(["add[0]"], ["add[1]"]), junit(["add_cuda"], ["add_cpu"])),
        # It took the parameters for a part of the op.
        (junit(["t__op__Add[f16]__n__1"]), junit(["t__op__Add[f16]"])),
    ],
)
def test_what_the_first_release_misread_is_no_loss(opcov, then, now):
    opcov.write("m/add.onnx", model("Add"))
    assert compare(opcov, {"xml": then}, {"xml": now}, "--records=m", as_first_release=True)[0] == 0
