"""Findings, each with its place and its remedy."""

import itertools
import json

import pytest

from tests.unit.samples import kernels


def lint(opcov, schemas, *entries):
    opcov.write("ops.csv", f"op,versions\nConv,{schemas}\n")
    opcov.write("k.cc", kernels(*entries))
    ended = opcov("lint", "--declared=ops.csv", "--kernels=k.cc")
    assert ended.code == bool(ended.out), ended.err
    return ended.out.splitlines()


def test_a_newer_schema_outdates_an_open_range(opcov):
    assert lint(opcov, "1 11 22", "1, 10, Conv", "11, Conv") == [
        "k.cc:3: open-range: Conv 11+ has no end, but it does not cover the newer schema 22. "
        "End it at 21, and add a kernel for 22 if that is to run."
    ]


@pytest.mark.parametrize("schemas", ["11 12 13", ""])
def test_a_later_kernel_outdates_an_open_range(opcov, schemas):
    first, second = lint(opcov, schemas, *(f"{start}, float, Conv" for start in (11, 12, 13)))
    assert first.startswith("k.cc:2: open-range:")
    assert first.endswith("End it at 11.")
    assert second.startswith("k.cc:3: open-range:")
    assert second.endswith("End it at 12.")


def test_an_overlap_cites_both_lines(opcov):
    assert lint(opcov, "1 11", "1, 11, float, Conv", "11, float, Conv") == [
        "k.cc:2: overlap: Conv 1-11 on float overlaps Conv 11+ on float at k.cc:3. End it at 10."
    ]


@pytest.mark.parametrize(
    "entries",
    [
        ("11, float, Conv", "11, double, Conv"),
        ("11, float, int64_t, Conv", "11, int64_t, float, Conv"),
    ],
)
def test_different_types_do_not_overlap(opcov, entries):
    assert lint(opcov, "1 11", *entries) == []


def test_sets_of_types_overlap_where_they_meet(opcov):
    opcov.write("k.csv", "op,start,end,types\nAdd,1,9,T=float|half\nAdd,5,9,T=MLFloat16|int8\n")
    assert ": overlap: " in opcov("lint", "--kernels=x=k.csv").out


def test_two_branches_of_one_conditional_never_overlap(opcov):
    head, entry, tail = kernels("1, Conv").splitlines(keepends=True)
    opcov.write("k.cc", f"{head}#if A\n{entry}#else\n{entry}#endif\n{tail}")
    assert opcov.ok("lint", "--kernels=k.cc") == ""
    opcov.write("k.cc", f"{head}#if A\n{entry}#endif\n#if B\n{entry}#endif\n{tail}")
    assert ": overlap: " in opcov("lint", "--kernels=k.cc").out


def test_a_gap(opcov):
    assert lint(opcov, "7 9 13", "7, 8, Conv", "13, Conv") == [
        "k.cc:3: gap: no kernel of Conv covers 9-12. Register one for 9-12, or widen a neighbour."
    ]


def test_order_does_not_matter(opcov):
    pages = set()
    for entries in itertools.permutations(["13, Conv", "1, 10, Conv", "11, 12, Conv"]):
        assert lint(opcov, "1 11 13", *entries) == []
        pages.add(opcov.ok("report", "--declared=ops.csv", "--kernels=k.cc"))
    assert len(pages) == 1


def test_a_class_that_is_not_in_the_table(opcov):
    declared = (
        "class ONNX_OPERATOR_KERNEL_CLASS_NAME(kCpuExecutionProvider, kOnnxDomain, 1, Mul);\n"
    )
    inputs = ["--kernels", opcov.write("k.cc", declared + kernels("1, Add"))]
    assert opcov.cells(*inputs)["Mul", "cpu"]["state"] == "missing"
    assert opcov("lint", *inputs).out.startswith("k.cc:1: unlisted: ")
    assert opcov.ok("lint", *inputs, "--kernels", opcov.write("b.cc", kernels("1, Mul"))) == ""


@pytest.mark.parametrize("declared", ["Gelu,ai.onnx\n", "Gelu,ai.onnx\nGelu,com.microsoft\n"])
def test_one_name_in_two_domains(opcov, declared):
    opcov.write("ops.csv", "op,domain\n" + declared)
    opcov.write("k.cc", kernels("20, Gelu", "kMSDomain:1, Gelu"))
    inputs = "--declared=ops.csv", "--kernels=k.cc"
    assert opcov.ok("lint", *inputs) == ""
    assert opcov.ok("report", *inputs, "--format=csv").count(",Gelu,cpu,registered,") == 2


def test_an_undeclared_op(opcov):
    [line] = lint(opcov, "1", "1, Conv", "1, Cnov")
    assert line.startswith("k.cc:3: undeclared: cpu registers Cnov, which is not declared.")


def test_stale_waivers(opcov):
    opcov.write("ops.txt", "Add\nMul\n")
    opcov.write("p.txt", "//t:s__op__Add")
    opcov.write("w.csv", "op,reason\nAdd,fixed since\nMul,needed\nGone,removed since\n")
    found = opcov("lint", "--declared=ops.txt", "--passing=x=p.txt", "--waivers=w.csv").out
    assert [line.split(": ")[:2] for line in found.splitlines()] == [
        ["w.csv:2", "stale-waiver"],
        ["w.csv:4", "stale-waiver"],
    ]


def test_users_choose_what_fails_and_the_page_shows_it_all(opcov):
    lint(opcov, "7 9 13", "7, 8, Conv", "13, Conv")
    inputs = "--declared=ops.csv", "--kernels=k.cc"
    codes = [opcov("lint", *inputs, f"--fail-on={k}").code for k in ("overlap", "overlap,gap", "x")]
    assert codes == [0, 1, 2]
    assert "| cpu | no kernel of Conv covers 9-12 |" in opcov.ok("report", *inputs)


def test_a_waiver_of_a_later_op_is_not_stale_at_an_earlier_opset(opcov):
    opcov.write("ops.csv", "op,versions\nAdd,1\nGelu,20\n")
    opcov.write("w.csv", "op,reason\nGelu,not yet\n")
    assert not opcov.ok(
        "lint", "--declared=ops.csv", "--waivers=w.csv", "--backend=x", "--opset=13"
    )


@pytest.mark.parametrize("schemas", ["6 13", ""])
@pytest.mark.parametrize(
    ("entries", "kind"),
    [
        (["6, 12, Conv"], "closed-range"),
        (["6, 12, Conv", "13, 13, Conv"], "closed-range"),
        (["6, 13, Conv", "13, float, Conv"], "overlap"),
        (["6, 13, float, Conv", "13, double, Conv"], "overlap"),
        (["6, 12, float, Conv", "13, 13, float, Conv", "13, double, Conv"], "overlap"),
        (["6, float, Conv", "13, double, Conv"], "open-range"),
        (["6, float, Conv", "6, double, Conv", "6, int, Conv", "13, float, Conv"], "open-range"),
    ],
)
def test_what_onnx_runtimes_validator_refuses_is_one_finding(opcov, schemas, entries, kind):
    assert [line.split(": ")[1] for line in lint(opcov, schemas, *entries)] == [kind]


def test_a_range_that_ends_early_though_no_opset_is_lost(opcov):
    assert lint(opcov, "6 13", "6, 10, Conv", "13, Conv") == [
        "k.cc:2: closed-range: Conv 6-10 ends at 10, but the next kernel starts at 13. "
        "End it at 12."
    ]


@pytest.mark.parametrize("others", [[], ["6, 12, Conv"], ["6, 12, Conv", "19, Conv"]])
def test_a_kernel_that_fits_no_schema(opcov, others):
    [line] = lint(opcov, "6 13 19" if len(others) > 1 else "6 13", "14, Conv", *others)
    assert line.startswith("k.cc:2: no-schema: Conv 14+ matches no node")


def test_the_gap_behind_an_open_range_is_the_same_problem(opcov):
    [line] = lint(opcov, "1 11 22", "1, Conv", "22, Conv")
    assert "open-range: Conv 1+ has no end, but it does not cover the newer schema 11" in line


@pytest.mark.parametrize("entries", [["9, 10, Conv"], ["9, Conv"], ["9, 10, Conv", "21, Conv"]])
def test_a_deprecated_schema_needs_no_kernel(opcov, entries):
    own = [{"since": 9}, {"since": 11, "deprecated": True}, *[{"since": 21}] * (len(entries) - 1)]
    declared = {"declarations": [{"op": {"domain": "ai.onnx", "name": "Conv"}, "schemas": own}]}
    opcov.write("ops.json", json.dumps(declared))
    opcov.write("k.cc", kernels(*entries))
    assert opcov.ok("lint", "--declared=ops.json", "--kernels=k.cc") == ""


def test_a_clean_cell_hides_no_overlap_in_one_that_differs_only_in_types(opcov):
    rows = [
        f"Add,{backend},1,5,{name}"
        for backend, pair in (("a", "x y"), ("b", "x x;y"))
        for name in pair.split()
    ]
    opcov.write("k.csv", "\n".join(["op,backend,start,end,types", *rows]))
    assert [
        line.split(": ")[:2]
        for line in opcov("lint", "--kernels=k.csv").out.splitlines()
        if "overlap" in line
    ] == [["k.csv:4", "overlap"]]
