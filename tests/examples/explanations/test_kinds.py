"""The sentences for the kinds of cell that no example has, and for one opset or one type."""

import pytest

from opcov.compare.baseline import baseline
from opcov.families.onnx import ONNX
from opcov.merge.report import merge
from opcov.merge.rows import Rows
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Settings
from tests.examples.explanations import facts

ADD = {"domain": "ai.onnx", "name": "Add"}
LABEL = "//t:s__op__Add__backend__cpu"
PARTIAL = [{"name": "k.cc", "role": "kernels", "backends": ["cpu"], "partial": True}]


def kernel(start=None, end=None, *types, **more):
    versions = {"versions": {"start": start, "end": end}} if start else {}
    slots = [{"slots": [{"types": [name]}]} for name in types]
    return {"op": ADD, "backend": "cpu", "types": slots, **versions, **more}


def ran(*groups, claims=False):
    """Each group is an outcome, a count, an opset and some types."""
    cases = [
        {"outcome": outcome, "keys": {"op": "Add", "opset": str(at), "types": ",".join(types)}}
        for outcome, count, at, *types in groups
        for _ in range(count)
    ]
    table = {"backend": "cpu", "claims": claims, "origin": {"file": "r.csv"}}
    return {"results": [{**table, "cases": cases}]}


def report(*kernels, schemas=(1, 7, 13), settings=None, read=True, **more):
    schemas = [{"since": each} if isinstance(each, int) else each for each in schemas]
    given = Facts(
        declarations=[{"op": ADD, "schemas": schemas}],
        registrations=kernels,
        backends_read=["cpu"] * read,
        **more,
    )
    return merge(Rows(given, Settings(backends=[{"name": "cpu"}], **settings or {})), [ONNX])


def said(made, opset=None, element_type=None):
    facts.check(made)
    data = facts.matrix(made)
    return ": ".join(facts.sentence(data, data["rows"][0], 0, opset, element_type))


@pytest.mark.parametrize(
    ("made", "start"),
    [
        (report(kernel()), "registered: It has a kernel, and it has no test; a test would"),
        (report(kernel(composite=True)), "registered: It works only through other ops"),
        (report(kernel(run_time=True)), "registered: The backend has a builder for it, which may"),
        (
            report(kernel(fallback="default")),
            "registered: The backend falls back to the kernel of another device (default)",
        ),
        (report(kernel(kind="BUILTIN")), "registered: The backend handles it with no kernel"),
        (
            report(kernel(conditions=[{"text": "A"}])),
            "registered: It has a kernel, only under a preprocessor condition",
        ),
        (report(kernel(1, 12)), "registered: Its kernels stop at opset 12"),
        (
            report(kernel(1, 1), schemas=[1, 2], conventions=[{"versions_per_op": True}]),
            "registered: Its kernels stop at version 1",
        ),
        (
            report(kernel(), tests=[{"label": LABEL, "skipped": True}]),
            "registered: It has a kernel, and its one test was skipped or gave no result; a run",
        ),
        (
            report(results=[{"label": LABEL, "outcome": "NO_RESULT", "unavailable": True}]),
            "missing: The backend registers no kernel for it",
        ),
        (
            report(kernel(1, 6), settings={"opsets": {"": 9}}),
            "missing: Its kernels cover only opsets 1-6; a kernel at opset 9 would",
        ),
        (report(kernel(8, matching="BY_SCHEMA")), "missing: Its kernels fit none of its schemas"),
        (
            report(**ran(("FAILED", 3, 0))),
            "missing: The backend registers no kernel for it, and all 3 of its cases failed",
        ),
        (report(read=False), "unknown: No input lists the backend's kernels, and it has no test"),
        (
            report(inputs=PARTIAL),
            "unknown: No registration of it was found, but not all of the backend's were read "
            "(k.cc has only some of its registrations)",
        ),
        (
            report(schemas=[{"since": 1, "function": True}]),
            "unknown: It has no kernel, but it is a function",
        ),
        (report(**ran(("PASSED", 2, 0))), "passing: Both of its cases passed, with no kernel"),
        (
            report(kernel(), **ran(("PASSED", 2, 0), ("FLAKY", 1, 0))),
            "flaky: All 3 of its cases passed, 1 of them only on a retry",
        ),
        (
            report(kernel(), **ran(("PASSED", 2, 7, "float"), ("FAILED", 2, 13, "half"))),
            "partial: 2 of its 4 cases failed, namely those with float16 and from "
            "opset 13 on; it will be passing once those are fixed.",
        ),
        (
            report(kernel(), tests=[{"label": LABEL, "expected_to_fail": True}]),
            "failing: Its one test is expected to fail",
        ),
        (
            report(read=False, **ran(("PASSED", 4, 0), claims=True)),
            "claimed: The backend claims to support all 4 of its cases, and no output was checked",
        ),
        (
            report(read=False, **ran(("PASSED", 4, 0), ("FAILED", 2, 0), claims=True)),
            "partial: The backend refuses 2 of its 6 cases, and claims to support the rest",
        ),
        (
            report(read=False, **ran(("FAILED", 2, 0), claims=True)),
            "failing: The backend refuses both of its cases",
        ),
        (report(waivers=[{"op": "*", "reason": "No need"}]), "waived: It is waived (“No need”)"),
        (
            report(inputs=PARTIAL, settings={"layout": "api"}),
            "unknown: No use of it was found, but not all of the binding was read",
        ),
    ],
    ids=lambda value: value[:50] if isinstance(value, str) else "",
)
def test_a_whole_cell(made, start):
    assert said(made).startswith(start)


def test_a_case_counts_at_the_opsets_of_its_schema():
    made = report(kernel(7), **ran(("PASSED", 2, 9), ("FAILED", 1, 14)))
    assert said(made, 6) == (
        "missing: Its kernels cover only opsets 7+, and no test with a result is known to be "
        "of this opset; a kernel at this opset would make it registered."
    )
    assert said(made, 12).startswith("passing: Both of its cases at this opset passed")
    assert said(made, 13).startswith("failing: Its one case at this opset failed")


def test_a_case_of_no_known_opset_counts_only_where_there_is_one_schema():
    tests = {"tests": [{"label": LABEL}]}
    assert said(report(kernel(), schemas=[3], **tests), 5).startswith("passing")
    assert said(report(kernel(), **tests), 5).startswith(
        "registered: It has a kernel at this opset, and no test with a result is known to be of"
    )


def test_an_op_that_passes_with_no_kernel_is_missing_at_no_opset_and_for_no_type():
    made = report(**ran(("PASSED", 2, 13, "float")))
    assert said(made, 13).startswith("passing")
    for part in (7, None), (None, "int8"), (13, "int8"):
        assert said(made, *part).startswith("unknown: It passes elsewhere with no kernel")


def test_a_type_has_the_state_of_its_own_kernels_and_cases():
    made = report(
        kernel(1, 12, "float", "int8"),
        kernel(13, None, "float", "seq(tensor(float16))"),
        **ran(("PASSED", 2, 13, "float"), ("FAILED", 1, 14, "half")),
    )
    assert said(made, None, "float").startswith("passing: Both of its cases for this type passed")
    assert said(made, None, "float16").startswith("failing: Its one case for this type failed")
    assert "Its kernels for this type stop at opset 12" in said(made, None, "int8")
    assert said(made, None, "bool").startswith("missing: It has kernels, but none for this type")
    states = [
        [said(made, opset, name).partition(":")[0] for name in ("float", "float16", "int8")]
        for opset in (7, 13)
    ]
    assert states == [["registered", "missing", "registered"], ["passing", "failing", "missing"]]


def test_a_type_is_unknown_where_a_registration_does_not_say():
    doubt = "unknown: Its registration does not say whether it takes this type"
    assert said(report(kernel()), None, "float").startswith(doubt)
    assert said(report(kernel(1, None, "float", types_unknown="?")), None, "int8").startswith(doubt)
    mixed = report(kernel(1, 6), kernel(7, None, "float"))
    assert said(mixed, 6, "int8").startswith(doubt)
    assert said(mixed, 7, "int8").startswith("missing")

    constraints = [
        {"constraint": "T", "types": ["tensor(float)", "tensor(double)"]},
        {"constraint": "T2", "types": ["tensor(int8)", "tensor(int64)"]},
    ]
    made = report(kernel(1, None, "float"), schemas=[{"since": 1, "type_constraints": constraints}])
    assert said(made, None, "int64").startswith(doubt)
    assert said(made, None, "double").startswith("missing")


def test_a_baseline_is_explained_by_what_it_keeps():
    kept = baseline(report(kernel(), waivers=[{"op": "*", "reason": "No need"}]))
    data = facts.matrix(kept)
    assert facts.sentence(data, data["rows"][0], 0, 7, "float") == (
        "waived",
        "It is waived, so it is in no percentage; without the waiver it would count.",
    )
