"""`opcov check` on what decides whether a model loads, and on ONNX Runtime's own ways."""

import json
import os
import pathlib
import sys

import pytest

from opcov.families.onnx import onnx_model_pb2 as onnx
from tests.unit.kernel_tables import entry, table
from tests.unit.onnx_models import graph, model, node, number, ort_model

TYPES = ["float", "float16", "double", "uint32", "bool", "float6e2m3"]


def declared(op, inputs="T", output="T", domain="ai.onnx", function=False, **constraints):
    names = sorted({*inputs.split(), output})
    schema = {
        "since": 1,
        "function": function,
        "inputs": [{"name": f"in{n}", "type": name} for n, name in enumerate(inputs.split())],
        "outputs": [{"name": "out", "type": output}],
        "type_constraints": [{"constraint": n, "types": constraints.get(n, TYPES)} for n in names],
    }
    newest = [{**schema, "since": 13}] * (op == "Newest")
    return {"op": {"domain": domain, "name": op}, "schemas": [schema, *newest]}


DECLARED = [
    *map(declared, ("Abs", "Conv", "LSTM", "Newest", "Pad", "Relu")),
    declared("Mish", function=True),
    declared("Cast", "T1", "T2"),
    declared("If", "B", "V"),
    declared("MatMul", "T T"),
    declared("Shape", "T", "S"),
    declared("BiasGelu", domain="com.microsoft"),
    declared("DictVectorizer", "T1", "T2", domain="ai.onnx.ml", T1=["map(int64, float)"]),
]
KERNELS = ["Relu,ai.onnx,1,T=float", f"Cast,ai.onnx,1,T1={'|'.join(TYPES)}", "If,,1,", "Shape,,1,"]
BIAS_GELU = "BiasGelu,com.microsoft,1,T=float"


@pytest.fixture
def check(opcov):
    """Checks a model against a backend, which is ONNX Runtime's if it has `BIAS_GELU`."""

    def run(content, *kernels, traits=(), backend="cpu", name="m.onnx", flags=(), report=()):
        opcov.write("ops.json", json.dumps({"declarations": DECLARED, "traits": traits}))
        opcov.write("k.csv", "\n".join(["op,domain,start,types", *KERNELS, *kernels]))
        inputs = report or [f"--kernels={backend}=k.csv", "--open-end=this-schema"]
        opcov.ok("report", "--declared=ops.json", *inputs, "--output=r.json")
        return opcov("check", opcov.write(name, content), "--report=r.json", *flags)

    return run


def changed(content, **fields):
    whole = onnx.Model.FromString(content)
    whole.MergeFrom(onnx.Model(**fields))
    return whole.SerializeToString()


RELU = model(node("Relu"))
LIMITS = [
    {"backend": "cpu", "name": "ir_version", "value": "9"},
    {"backend": "cpu", "name": "opset:ai.onnx.ml", "value": "5"},
]
ML_9 = {"opset_import": [{"domain": "ai.onnx.ml", "version": 9}]}


@pytest.mark.parametrize(
    ("fields", "traits", "code", "reason"),
    [
        ({"ir_version": 9}, LIMITS, 0, "will run"),
        ({"ir_version": 10}, LIMITS, 1, "it has IR version 10, and the runtime loads up to 9"),
        ({"ir_version": 15}, [], 3, "it has IR version 15, and the declarations stop at 14"),
        ({"ir_version": 11}, [{"name": "declared_ir_version", "value": "10"}], 3, "stop at 10"),
        (ML_9, LIMITS, 1, "it imports opset 9 of ai.onnx.ml, and the runtime loads up to 5"),
        (ML_9, [], 3, "it imports opset 9 of ai.onnx.ml, and the declarations stop at 1"),
    ],
)
def test_versions(check, fields, traits, code, reason):
    ended = check(changed(RELU, **fields), traits=traits)
    assert (ended.code, reason in ended.out) == (code, True)


def test_one_constraint_has_one_type(check):
    ended = check(model(node("MatMul", "x d"), inputs="x:float d:double"), "MatMul,,1,")
    assert ended.code == 1
    assert "in0 and in1 must have one type" in ended.out


def with_weights(location):
    entries = [{"key": "location", "value": location}]
    weights = {"name": "w", "data_type": 1, "data_location": 1, "external_data": entries}
    return changed(model(node("Relu", "w")), graph={"initializer": [weights]})


@pytest.mark.parametrize(
    ("location", "flags", "reason"),
    [
        ("w.bin", [], "will run"),
        ("absent.bin", [], "'absent.bin', which is not there"),
        ("absent.bin", ["--no-weights"], "will run"),
        ("../w.bin", ["--no-weights"], "which is outside the model's folder"),
        ("link.bin", [], "which links to outside the model's folder"),
        ("", [], "which is no file's name"),
    ],
)
def test_external_weights(check, opcov, location, flags, reason):
    opcov.write("zoo/w.bin", b"")
    pathlib.Path("zoo/link.bin").symlink_to("../" + opcov.write("w.bin", b""))
    assert reason in check(with_weights(location), name="zoo/m.onnx", flags=flags).out


def test_a_model_and_its_weights_can_both_be_links_into_a_cache(check, opcov):
    check(with_weights("w.bin"), name="blobs/1")
    pathlib.Path("m.onnx").symlink_to("blobs/1")
    pathlib.Path("w.bin").symlink_to(opcov.write("blobs/2", b""))
    opcov.ok("check", "m.onnx", "--report=r.json")


HALF = model(node("com.microsoft:BiasGelu"), inputs="x:float16")


@pytest.mark.parametrize(("backend", "code"), [("cpu", 0), ("cuda", 1)])
def test_only_the_cpu_provider_widens_float16(check, backend, code):
    assert check(HALF, BIAS_GELU, backend=backend).code == code


@pytest.mark.parametrize(
    ("made", "codes"),
    [
        (node("Pad"), [0, 0]),
        (node("Pad", mode={"s": b"reflect"}), [0, 0]),
        (node("Pad", mode={"s": b"wrap"}), [0, 3]),
        (node("Pad", mode={"s": b"mirror"}), [3, 3]),
        (node("LSTM", layout=0, hidden_size=7), [0, 0]),
        (node("LSTM", layout=1), [3, 3]),
    ],
)
def test_a_kernel_may_lack_an_unusual_mode(check, made, codes):
    kernels = BIAS_GELU, "Pad,,1,T=float", "LSTM,,1,T=float"
    assert [check(model(made), *kernels, backend=name).code for name in ("cpu", "npu")] == codes


def test_only_the_node_with_the_mode_is_in_doubt(check):
    nodes = node("LSTM", "x", "v", "first"), node("LSTM", "v", "y", "second", layout=1)
    assert check(model(*nodes), "LSTM,,1,T=float").out.splitlines()[1:] == [
        "  unknown: LSTM at opset 13: it has layout=1, and nothing says that its kernel takes that",
        "    node 'second'",
    ]


def test_the_casts_of_an_extension_are_at_the_models_opset(check):
    lines = check(HALF, BIAS_GELU, flags=["--format=config"]).out.splitlines()
    assert lines[1:] == ["ai.onnx;13;Cast", "com.microsoft;1;BiasGelu"]


def test_a_config_says_which_bodies_it_lacks(check, caplog):
    assert check(model(node("Mish")), flags=["--format=config"]).code == 3
    assert check(model(node("Mish")), flags=["--format=config", "--allow-unknown"]).code == 0
    assert "the config lacks what Mish would be expanded to" in caplog.text


@pytest.mark.parametrize(("kernels", "code"), [([BIAS_GELU], 1), ([], 3)])
def test_only_onnxruntime_is_known_to_lack_an_undeclared_op(check, kernels, code):
    assert check(model(node("local:Foo")), *kernels).code == code


@pytest.mark.parametrize(("to", "code"), [(27, 0), (28, 1), (99, 3)])
def test_new_element_types(check, to, code):
    assert check(model(node("Cast", to=to))).code == code


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        (node("Cast", "x", "c", to=number("bool")), 1),
        (node("Shape", "x", "c"), 3),
        (node("Cast", "w", "c", to=number("bool")), 3),
    ],
)
def test_a_branch_may_be_dropped_if_its_condition_may_be_constant(check, condition, code):
    content = model(condition, node("If", "c", then_branch=graph(node("Abs", "x", "t"))))
    content = changed(content, graph={"initializer": [{"name": "w", "data_type": 1}]})
    assert check(content).code == code


def test_the_reasons_of_failing_tests_are_shown(check, opcov):
    results = '<testsuite><testcase name="t__op__Relu"><failure/></testcase></testsuite>'
    inputs = ["--kernels=cpu=k.csv", "--open-end=this-schema", "--results=cpu=r.xml"]
    opcov.write("r.xml", results)
    check(RELU, report=inputs)
    report = json.loads(pathlib.Path("r.json").read_text())
    [cell] = next(row["cells"] for row in report["rows"] if row["op"]["name"] == "Relu")
    cell["tests"][0]["cases"] = [{"name": "t", "outcome": "FAILED", "reason": 1}]
    opcov.write("r.json", json.dumps(report | {"reasons": ["off by 8e-5"]}))
    ended = opcov("check", "m.onnx", "--report=r.json")
    assert ended.code == 3
    assert "it has a kernel, yet 1 of its 1 tests fail" in ended.out
    assert "'off by 8e-5'" in ended.out


DEFINITIONS = """
ONNX_CPU_OPERATOR_KERNEL(Conv, 1,
    KernelDefBuilder().TypeConstraint("T", DataTypeImpl::GetTensorType<float>()), Conv<float>);
ONNX_CPU_OPERATOR_TYPED_KERNEL(MatMul, 1, int32_t,
    KernelDefBuilder().TypeConstraint("T", BuildKernelDefConstraints<int32_t, uint32_t>()), M);
ONNX_CPU_OPERATOR_TYPED_ML_KERNEL(DictVectorizer, 1, int64_t_float,
    KernelDefBuilder().TypeConstraint("T1", DataTypeImpl::GetType<std::map<int64_t, float>>())
        .TypeConstraint("T2", DataTypeImpl::GetTensorType<float>()), D);
"""
MAP = {"map_type": {"key_type": 7, "value_type": {"tensor_type": {"elem_type": 1}}}}
VECTORIZER = changed(
    model(node("ai.onnx.ml:DictVectorizer", "m"), domains=["ai.onnx.ml"]),
    graph={"input": [{"name": "m", "type": MAP}]},
)


@pytest.mark.parametrize(
    ("content", "with_definitions", "with_the_table_alone"),
    [
        (model(node("MatMul", "x x"), inputs="x:uint32"), 0, 3),
        (VECTORIZER, 0, 3),
        (model(node("Conv"), inputs="x:double"), 1, 3),
        (model(node("Conv")), 0, 3),
    ],
    ids=["tag", "map", "untyped", "untyped float"],
)
def test_a_report_from_sources(check, opcov, content, with_definitions, with_the_table_alone):
    entries = (
        entry("Conv"),
        entry("MatMul", types=["int32_t"]),
        entry("DictVectorizer", types=["int64_t_float"], domain="kMLDomain"),
    )
    opcov.write("cpu/table.cc", table(*entries))
    assert check(content, report=["--kernels=cpu"]).code == with_the_table_alone
    opcov.write("cpu/kernels.cc", DEFINITIONS)
    assert check(content, report=["--kernels=cpu"]).code == with_definitions


def test_resolve_rules_do_not_say_which_types_run(check, opcov):
    opcov.write("cpu/op-resolve-rules.ts", "const RULES = [['Relu', '', '6+', relu]];")
    ended = check(RELU, report=["--kernels=cpu"])
    assert (ended.code, "resolve rules name no types" in ended.out) == (3, True)


@pytest.mark.parametrize(
    ("content", "kernels", "code", "reason"),
    [
        (ort_model("Relu"), [BIAS_GELU], 0, "will run"),
        (ort_model("Relu"), [], 3, "does not show this backend to be ONNX Runtime"),
        (ort_model("Relu", version="7"), [BIAS_GELU], 3, "version 7 of ONNX Runtime's own format"),
        # It is loaded as it is: nothing is cast, and nothing expanded.
        (ort_model("Relu", "float16"), [BIAS_GELU], 1, "it has T=float16"),
        (ort_model("Mish"), [BIAS_GELU], 1, "Mish at opset 13: no kernel"),
    ],
    ids=range(5),
)
def test_onnxruntimes_own_format(check, content, kernels, code, reason):
    ended = check(content, *kernels, name="m.ort")
    assert (ended.code, reason in ended.out) == (code, True)


def test_such_a_model_is_a_record_too(opcov):
    opcov.write("zoo/a.onnx", RELU)
    opcov.write("zoo/b.ort", ort_model("Abs"))
    assert {op for op, _ in opcov.cells("--records=zoo")} == {"Abs", "Relu"}


def test_no_damage_to_such_a_model_gives_a_traceback(check, opcov):
    whole = ort_model("Relu")
    check(whole, BIAS_GELU, name="m.ort")
    for at in range(len(whole)):
        opcov.write(f"zoo/cut{at}.ort", whole[:at])
        opcov.write(f"zoo/flipped{at}.ort", whole[:at] + b"\xff" + whole[at + 1 :])
    ended = opcov("check", "zoo", "--report=r.json", "--format=json")
    assert (ended.code, len(json.loads(ended.out))) == (2, 2 * len(whole))


@pytest.mark.parametrize("content", [RELU, ort_model("Relu")], ids=["onnx", "ort"])
def test_a_model_can_come_through_a_pipe(check, opcov, content):
    check(RELU, BIAS_GELU)
    reading, writing = os.pipe()
    os.write(writing, content)
    os.close(writing)
    opcov.ok("check", f"/dev/fd/{reading}", "--report=r.json")
    os.close(reading)


def test_with_no_report_and_no_runtime_it_says_what_to_do(opcov, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    message = opcov.error("check", opcov.write("m.onnx", RELU))
    assert "Give --report or --project, or run `pip install onnxruntime`." in message
