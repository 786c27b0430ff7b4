"""A cell's versions by its types, and the shares for one of each."""

import json
import pathlib

import pytest

from tests.browser.matrix import merged, sections, states
from tests.unit.onnx_models import model, node


def schema(since, inputs="", outputs="", **constraints):
    """A parameter is `name:type`, with a `?` before it if it is optional."""
    parameters = {
        key: [
            {"name": name.lstrip("?"), "type": type_, "optional": name[0] == "?"}
            for name, type_ in (each.split(":") for each in own.split())
        ]
        for key, own in (("inputs", inputs), ("outputs", outputs))
    }
    listed = [
        {"constraint": name, "types": [f"tensor({each})" for each in types.split()]}
        for name, types in constraints.items()
    ]
    return {"since": since, "type_constraints": listed, **parameters}


SCHEMAS = {
    "Add": [schema(7, T="float float16")],
    "Gather": [schema(at, T="float float16 int64 string", Tind="int32 int64") for at in (1, 13)],
    "IsInf": [schema(10, T1="float double"), schema(20, T1="float double float16")],
    "Resize": [schema(10, T="float int64", Tsize="int64")],
}


def declared(schemas):
    ops = [{"op": {"domain": "ai.onnx", "name": op}, "schemas": own} for op, own in schemas.items()]
    return json.dumps({"declarations": ops})


FILES = {
    "ops.json": declared(SCHEMAS),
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


@pytest.mark.parametrize("traits", [{"computes:float16": "float"}, {"runtime": "onnxruntime"}])
def test_a_type_that_the_runtime_computes_between_casts(report, show, size, traits):
    report.backends[0].traits.update(traits)
    page = show(report, "#type=float16&opset=17&op=Add", **size)
    assert page.text("#why") == (
        "No kernel takes this type, but the runtime computes it in float, between casts."
    )
    assert states(page)["Add"] == "runs"


def test_a_place_or_an_option_is_not_the_data(opcov, show):
    wide = "float double"
    schemas = {
        "Dropout": [schema(1, "data:T ?ratio:U", "y:T", T=wide, U=wide)],
        "OneHot": [schema(1, "indices:U values:T", "y:T", T=wide, U=wide)],
        "Split": [schema(1, "x:T", "y:S", T=wide, S=wide)],
    }
    files = {
        "ops.json": declared(schemas),
        "k.csv": "op,types\nDropout,T=float\nOneHot,T=float\n"
        'Split,"T=float, S=seq(tensor(float))|seq(tensor(double))"',
        "r.csv": "op,name,types,outcome\nDropout,a,T=float;U=double,passed\n"
        "OneHot,b,T=float;U=double,passed\nOneHot,c,double;float,passed",
    }
    report = merged(opcov, files, "--declared=ops.json", "--kernels=c=k.csv", "--results=c=r.csv")
    assert states(show(report, "#type=double")) == dict.fromkeys(schemas, "missing")


def test_casts_are_no_promise_against_the_evidence(opcov, show):
    both = "float float16"
    schemas = dict.fromkeys(("Abs", "Erf", "Neg"), (schema(1, "x:T", "y:T", T=both),))
    files = {
        "ops.json": declared(schemas | {"RandomNormal": [schema(1, "", "y:T", T=both)]}),
        "k.csv": "op,types\nAbs,T=float\nErf,T=float\nNeg,T=float\nRandomNormal,T=float",
        "p.csv": "name,backend,domain,op,opset,types,outcome,reason,attributes\n"
        "a,c,ai.onnx,Erf,1,T=float16,refused,no,\nb,c,ai.onnx,Neg,1,T=float,failed,wrong,",
    }
    report = merged(opcov, files, "--declared=ops.json", "--kernels=c=k.csv", "--results=c=p.csv")
    report.backends[0].traits["computes:float16"] = "float"
    expected = {"Abs": "runs", "Erf": "missing", "Neg": "unknown", "RandomNormal": "missing"}
    for view in ("#type=float16", "#type=float16&opset=1"):
        assert states(show(report, view)) == expected


def test_several_models_with_the_worst_verdict_first(opcov, browser):
    gather = schema(1, "data:T indices:I", "y:T", T="float int64", I="int32 int64")
    files = {
        "ops.json": declared({"Gather": [gather], "Erf": [schema(1), schema(99)]}),
        "k.csv": "op,backend\nGather,npu\nErf,cpu\n",
        "m/a.onnx": model(node("Gather", "x i"), inputs="x i:int64"),
        "m/b.onnx": model(node("Erf")),
        "m/c.onnx": "junk",
    }
    for name, content in files.items():
        opcov.write(name, content)
    opcov.ok("report", "--declared=ops.json", "--kernels=k.csv", "--output=r.json")
    flags = "--report=r.json --backend=npu --fallback=cpu --output=m.html"
    assert opcov("check", "m", *flags.split()).code == 2
    browser.open(pathlib.Path("m.html").resolve().as_uri())
    assert browser.text("h1") == "3 models"
    assert browser.texts("#verdicts h2")[0] == "✕bad input m/c.onnx"
    # Only the indices of Gather have a known type.
    assert browser.texts("#body [role=row]") == [
        "Erf ai.onnx · opset 13 · float ✓will run with a fallback",
        "Gather ai.onnx · opset 13 ✓will run with a caveat",
    ]
