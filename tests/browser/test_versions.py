"""A cell's versions by its types, and the shares for one of each."""

import json

import pytest

from tests.browser.matrix import merged, sections, states


def schema(since, **constraints):
    listed = [
        {"constraint": name, "types": [f"tensor({each})" for each in types.split()]}
        for name, types in constraints.items()
    ]
    return {"since": since, "type_constraints": listed}


SCHEMAS = {
    "Add": [schema(7, T="float float16")],
    "Gather": [schema(at, T="float float16 int64 string", Tind="int32 int64") for at in (1, 13)],
    "IsInf": [schema(10, T1="float double"), schema(20, T1="float double float16")],
    "Resize": [schema(10, T="float int64", Tsize="int64")],
}
FILES = {
    "ops.json": json.dumps(
        {
            "declarations": [
                {"op": {"domain": "ai.onnx", "name": name}, "schemas": own}
                for name, own in SCHEMAS.items()
            ]
        }
    ),
    "k.csv": """op,start,types
Add,7,T=float
Gather,1,"T=float|float16|string, Tind=int32|int64"
IsInf,10,T1=float
Resize,10,"T=float, Tsize=int64"
""",
    "r.csv": "op,name,types,opset,outcome\nResize,up,float;int64,10,passed\n",
    "p.csv": """name,backend,domain,op,opset,types,outcome,reason,attributes
a,cpu,ai.onnx,Gather,1,T=float;Tind=int64,passed,,
b,cpu,ai.onnx,Gather,13,T=float;Tind=int64,passed,,
c,cpu,ai.onnx,Gather,13,T=float16;Tind=int64,refused,no such kernel,
d,cpu,ai.onnx,Gather,13,T=string;Tind=int64,failed,empty strings,
""",
}


@pytest.fixture
def report(opcov):
    flags = "--declared=ops.json --kernels=cpu=k.csv --open-end=all-later --results=cpu=r.csv"
    return merged(opcov, FILES, *flags.split(), "--results=cpu=p.csv")


def test_each_version_and_type_has_its_mark(report, show, size):
    page = show(report, "#op=Gather", **size)
    marks = "[...e.querySelectorAll('[role=img]')].map(mark => mark.ariaLabel).join()"
    assert page.texts("#by-version th[scope=col]") == ["Type", "1-12", "13+"]
    types = page.texts("#by-version tbody th")
    assert dict(zip(types, page.each("#by-version tbody tr", marks), strict=True)) == {
        "float": "verified,verified",
        "float16": "claimed,refused",
        "int64": "no kernel,no kernel",
        "string": "claimed,wrong",
    }
    assert page.one("#by-version thead th:first-child", "getComputedStyle(e).position") == "sticky"
    assert sections(page)["Combinations"][0] == (
        "✕wrong T=string, Tind=int64 at opset 13 empty strings "
        "opcov probe onnx --export 'Gather-13 T=string Tind=int64' --output-dir probe"
    )


def test_the_shares_are_of_the_type_and_the_opset(report, show, size):
    page = show(report, "#type=float16&opset=17", **size)
    assert states(page) == {"Add": "missing", "Gather": "failing", "IsInf": "not applicable"}
    # Add has one combination with float16, and Gather two.
    assert page.texts(".card dd") == ["50.0% 1 of 2", "0.0% 0 of 2", "0.0% 0 of 3"]
    page = show(report, "#type=float&opset=9", **size)
    assert page.texts(".card dd") == ["100.0% 2 of 2", "50.0% 1 of 2", "33.3% 1 of 3"]


def test_an_index_or_a_size_is_not_the_data(report, show, size):
    assert states(show(report, "#type=int64", **size)) == {"Gather": "missing", "Resize": "missing"}


def test_a_type_that_the_runtime_computes_between_casts(report, show, size):
    report.backends[0].traits["computes:float16"] = "float"
    page = show(report, "#type=float16&opset=17&op=Add", **size)
    assert page.text("#why") == (
        "No kernel takes this type, but the runtime computes it in float, between casts."
    )
    assert states(page)["Add"] == "runs"
