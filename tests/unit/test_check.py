"""`opcov check`, on small models and a small operator set."""

import json
import pathlib

import pytest

from opcov.families.onnx import ONNX
from opcov.model.types import Spelling
from tests.unit.onnx_models import function, graph, model, node, number

ANY = "float double float16 int32 int64 bool"


def schema(since, signature="T>T", steps=None, **constraints):
    """Reads a signature such as `T T1>T`, in which `V*` is any number of any types."""
    inputs, outputs = (
        [
            {"name": f"p{n}", "type": t.strip("*"), "variadic": "*" in t, "heterogeneous": "*" in t}
            for n, t in enumerate(side.split())
        ]
        for side in signature.split(">")
    )
    return {
        "since": since,
        "inputs": inputs,
        "outputs": outputs,
        "type_constraints": [
            {"constraint": name, "types": constraints.get(name, ANY).split()}
            for name in sorted({each["type"] for each in inputs + outputs})
        ],
        "function": steps is not None,
        "expansions": [{"opset": since, "steps": steps, "type_attributes": {"stash_type": 1}}]
        if steps
        else [],
    }


def step(op, sometimes=False):
    return {"op": {"name": op}, "inputs": ["T"], "outputs": ["T"], "sometimes": sometimes}


SCHEMAS = {
    "Abs": [schema(1)],
    "Cast": [schema(1, "T1>T2")],
    "Constant": [schema(1, ">T")],
    "ConstantOfShape": [schema(9, "T1>T2", T1="int64")],
    "Exp": [schema(1, T="float double")],
    "If": [schema(1, "B>V*", B="bool")],
    "Loop": [schema(1, "I B V*>V*", I="int64", B="bool")],
    "Pow": [schema(1, "T T1>T")],
    "Relu": [schema(1), schema(6), schema(14)],
    "Where": [schema(9, "B T T>T", B="bool")],
    "Dated": [schema(1, steps=[step("Relu")])],
    "Twice": [schema(6, steps=[step("Relu"), step("Abs")])],
    "Maybe": [schema(6, steps=[step("Relu"), step("Abs", sometimes=True)])],
    "Retired": [schema(6, steps=[step("Relu")]) | {"deprecated": True}],
    "Opaque": [schema(1, steps=[])],
    "Circular": [schema(1, steps=[step("Circular")])],
}
UNPROBED = "  caveat: this rests on registrations, as no probe ran such nodes"
RELU = "Relu,6,,T=float"
CAST = f"Cast,1,,(T1={ANY.replace(' ', '|')})"


@pytest.fixture
def check(opcov):
    """Checks a model against kernels: rows of `op,start,end,types`, or C++ entries."""

    def run(content, *kernels, cpp="", report=(), flags=(), declared=None):
        dump = [{"op": {"domain": "ai.onnx", "name": n}, "schemas": s} for n, s in SCHEMAS.items()]
        declared = declared or opcov.write("ops.json", json.dumps({"declarations": dump}))
        table = "\n".join(["op,start,end,types", *kernels])
        source = opcov.write("k.cc", cpp) if cpp else opcov.write("k.csv", table)
        opcov.ok(
            "report",
            f"--declared={declared}",
            f"--kernels=cpu={source}",
            "--open-end=this-schema",
            "--output=r.json",
            *report,
        )
        return opcov("check", opcov.write("m.onnx", content), "--report=r.json", *flags)

    return run


def cpp(*entries):
    lines = [
        entry
        if entry.startswith("#")
        else "BuildKernelCreateInfo<ONNX_OPERATOR_TYPED_KERNEL_CLASS_NAME("
        f"kCpuExecutionProvider, kOnnxDomain, {entry})>,"
        for entry in entries
    ]
    return "\n".join(["static const BuildKernelCreateInfoFn table[] = {", *lines, "};"])


def test_a_model_that_runs(check):
    ended = check(model(node("Relu")), RELU)
    assert (ended.code, ended.out) == (0, f"m.onnx on cpu: will run\n{UNPROBED}\n")


def test_each_blocking_node_is_named(check):
    ended = check(
        model(node("Abs", name="first"), node("Relu", "y", "z"), node("Abs", "z", "w")), RELU
    )
    assert ended.code == 1
    assert ended.out.splitlines() == [
        "m.onnx on cpu: will not run",
        "  blocked: Abs at opset 13: no kernel",
        "    node 'first'",
        "    node #2 (output 'w')",
    ]


@pytest.mark.parametrize(
    ("content", "code", "reason"),
    [
        (model(node("Relu"), opset=14), 1, "opset out of range: the kernels cover 6-13"),
        (model(node("Where"), opset=8), 1, "the op exists from opset 9"),
        (model(node("Relu"), inputs="x:int32"), 1, "it has T=int32, and the kernels take float"),
        (model(node("Relu"), inputs="x:float16"), 1, "type combination"),
        (model(node("Relu"), inputs="x:string"), 1, "schema does not allow tensor(string)"),
        (model(node("Relu"), inputs="x"), 3, "not stated and cannot be inferred"),
        (model(node("Relu"), inputs="x", outputs="y:float"), 0, "will run"),
        (model(node("Relu"), opset=15), 3, "the declarations stop at opset 14"),
        (model(node("local:New")), 3, "does not declare this op"),
        (model(node("other:New")), 3, "imports no opset of other"),
        (model(node("Constant", "")), 3, "list it as built in"),
        (model(node("local:New"), node("Abs")), 1, "no kernel"),
    ],
)
def test_reasons(check, content, code, reason):
    ended = check(content, RELU)
    assert ended.code == code
    assert reason in ended.out


def test_an_unknown_type_is_no_matter_if_every_type_has_a_kernel(check):
    assert check(model(node("Exp"), inputs="x"), "Exp,1,,T=float", "Exp,1,,T=double").code == 0


def test_combinations_stay_whole(check):
    kernels = 'Pow,1,,"T=float, T1=int64"', 'Pow,1,,"T=int64, T1=float"'
    assert check(model(node("Pow", "x e"), inputs="x:float e:int64"), *kernels).code == 0
    assert check(model(node("Pow", "x x")), *kernels).code == 1


def test_float16_may_be_cast_by_a_backend_that_can(check):
    ended = check(model(node("Relu"), inputs="x:float16"), RELU, CAST)
    assert ended.code == 3
    assert "may cast it to float" in ended.out


def test_a_kernel_without_types_runs_with_a_caveat(check):
    ended = check(model(node("Relu"), inputs="x"), "Relu,,,")
    assert ended.code == 0
    assert "caveat: Relu: its registration names no types" in ended.out


@pytest.mark.parametrize(
    ("producer", "code"),
    [
        (node("Cast", "x", "v", to=number("float")), 0),
        (node("Cast", "x", "v", to=number("int32")), 1),
        (node("Constant", "", "v", value={"t": {"data_type": number("float")}}), 0),
        (node("Constant", "", "v", value={"t": {"data_type": number("double")}}), 1),
        (node("Constant", "", "v", value_floats={}), 0),
        (node("Constant", "", "v", value_int=1), 1),
        (node("ConstantOfShape", "n", "v"), 0),
        (node("ConstantOfShape", "n", "v", value={"t": {"data_type": number("int64")}}), 1),
        (node("If", "c", "v", then_branch=graph(node("Abs", "x", "t"), outputs="t")), 0),
        (node("If", "c", "v", then_branch=graph(node("Abs", "n", "t"), outputs="t")), 1),
        (node("Loop", "n c n x", "u v", body=graph(inputs="i c a b", outputs="c a b")), 0),
        (node("Loop", "n c x n", "u v", body=graph(inputs="i c a b", outputs="c a b")), 1),
    ],
)
def test_types_are_inferred(check, producer, code):
    content = model(
        producer, node("Abs", "v", "w"), node("Relu", "w"), inputs="x:float n:int64 c:bool"
    )
    others = [f"{op},,," for op in ("Abs", "Cast", "ConstantOfShape", "If", "Loop")]
    assert check(content, RELU, *others, report=["--builtin=cpu=Constant"]).code == code


def test_a_subgraph_input_hides_the_outer_value_of_its_name(check):
    content = model(node("local:Map", "", "z", body=graph(node("Relu"), inputs="x")))
    assert "Relu at opset 13: a type is not stated" in check(content, RELU).out


def test_a_node_is_placed_in_its_subgraph_and_function(check):
    branch = node("If", name="choose", else_branch=graph(node("Abs", name="deep")))
    content = model(node("local:F"), inputs="x:bool", functions=[function("F", branch)])
    out = check(content, "If,,,").out
    assert "node 'deep' in 'else_branch' of node 'choose' in function local:F\n" in out


def test_each_call_brings_its_own_types_and_attributes(check):
    cast = function(
        "F",
        node("Cast", "x", "t", to={"ref_attr_name": "kind"}),
        node("Relu", "t"),
        attribute_proto=[{"name": "kind", "i": number("float")}],
    )
    calls = [node("local:F"), node("local:F", "x", "z", kind=number("int32"))]
    assert check(model(calls[0], functions=[cast]), RELU, CAST).code == 0
    assert check(model(*calls, functions=[cast]), RELU, CAST).code == 1


@pytest.mark.parametrize(
    ("use", "kernels", "code", "reason"),
    [
        (node("Twice"), ["Abs,1,,float"], 0, "caveat: Twice: it relies on the runtime to expand"),
        (node("Twice"), [], 1, "as a function it expands to Abs: no kernel"),
        (node("Twice"), ["Abs,1,,double"], 1, "expands to Abs: type combination"),
        (node("Twice"), ["Twice,6,,float"], 0, "will run"),
        (node("Twice"), ["Twice,6,,double", "Abs,1,,float"], 0, "relies on the runtime"),
        (node("Dated"), [], 3, "body is for opset 1, and Relu has changed since"),
        (node("Twice", stash_type=11), ["Abs,1,,float"], 3, "cannot be inferred"),
        (node("Maybe"), [], 3, "only some forms"),
        (node("Opaque"), [], 3, "the report lacks its body"),
        (node("Circular"), [], 3, "uses the op itself"),
    ],
)
def test_a_function_is_judged_by_its_body(check, use, kernels, code, reason):
    ended = check(model(use), RELU, *kernels)
    assert ended.code == code
    assert reason in ended.out


@pytest.mark.parametrize(
    ("use", "entries", "code"),
    [
        (node("Relu", "h"), ["6, MLFloat16, Relu"], 0),
        (node("Relu", "x"), ["6, MLFloat16, Relu"], 1),
        (node("Where", "c x x"), ["9, float, Where"], 0),
        (node("Where", "c x x"), ["9, bool, Where"], 1),
        (node("Pow", "x x"), ["1, float, Pow"], 0),
        # The slot could be the base or the exponent.
        (node("Pow", "x h"), ["1, float, Pow"], 3),
        (node("Pow", "x h"), ["1, float_MLFloat16, Pow"], 3),
        (node("Pow", "x h"), ["1, float_MLFloat16, Pow", "1, MLFloat16_float, Pow"], 0),
        (node("Pow", "x x"), ["1, float_MLFloat16, Pow", "1, MLFloat16_float, Pow"], 1),
        (node("Relu", "x"), ["6, Exotic, Relu"], 3),
    ],
)
def test_unnamed_slots(check, use, entries, code):
    content = model(use, inputs="x:float h:float16 c:bool")
    rows = ["{2},{0},,{1}".format(*entry.split(", ")) for entry in entries]
    assert check(content, *rows).code == code
    # In C++, a kernel can take more types than it is named for.
    assert check(content, cpp=cpp(*entries)).code == (3 if code else 0)


def test_fused_names():
    assert Spelling(ONNX).unfuse("int64_t_float_uint8_t") == ["int64_t", "float", "uint8_t"]
    assert Spelling(ONNX).unfuse("my_type") == ["my_type"]


def test_an_unsettled_condition(check):
    table = cpp("#ifdef WIDE", "6, double, Relu", "#endif", "6, float, Relu")
    ended = check(model(node("Relu"), inputs="x:double"), cpp=table)
    assert ended.code == 3
    assert "unsettled #if: defined(WIDE)" in ended.out
    assert check(model(node("Relu")), cpp=table).code == 0


@pytest.mark.parametrize(("output", "code"), [("y:float", 0), ("y", 3)])
def test_declarations_without_constraints_need_stated_types(check, opcov, output, code):
    names = opcov.write("ops.txt", "Relu\n")
    assert check(model(node("Relu"), outputs=output), RELU, declared=names).code == code


def test_a_report_for_one_opset(check):
    assert check(model(node("Relu")), RELU, report=["--opset=13"]).code == 0
    ended = check(model(node("Relu"), opset=12), RELU, report=["--opset=13"])
    assert ended.code == 3
    assert "made for opset 13 alone" in ended.out


def suites(opcov, backend, failing, passing=()):
    return [
        f"--{flag}="
        + opcov.write(
            f"{flag}.txt", "".join(f"//t:{flag}__op__{op}__backend__{backend}\n" for op in ops)
        )
        for flag, ops in (("failing", failing), ("passing", passing))
        if ops
    ]


@pytest.mark.parametrize(
    ("kernel", "passing", "code", "reason"),
    [
        ("Relu,,,float", [], 3, "a kernel, yet 1 of its 1 tests fail (//t:failing__op__Relu"),
        ("Relu,,,float", ["Relu"], 0, "caveat: Relu: 1 of its 2 tests fail"),
        (RELU, [], 3, "for want of a kernel at the newest opset"),
    ],
)
def test_failing_tests(check, opcov, kernel, passing, code, reason):
    ended = check(model(node("Relu")), kernel, report=suites(opcov, "cpu", ["Relu"], passing))
    assert ended.code == code
    assert reason in ended.out


def test_choosing_backends(check, opcov):
    def run(*flags):
        return check(
            model(node("Relu")), RELU, report=suites(opcov, "npu", [], ["Relu"]), flags=flags
        )

    assert (run().code, run("--backend=CPU").code, run("--allow-unknown").code) == (3, 0, 0)
    assert run("--backend=npu").out.splitlines() == [
        "m.onnx on npu: cannot tell",
        "  unknown: this backend's registrations were not read",
    ]
    assert "It has: cpu, npu" in run("--backend=gpu").err


def test_ranking_counts_the_models_that_one_op_alone_blocks(check, opcov):
    opcov.write("zoo/a.onnx", model(node("Abs"), node("Exp")))
    opcov.write("zoo/b/model.ONNX", model(node("Twice")))
    opcov.write("zoo/.cache/c.onnx", b"not a model")
    check(model(node("Relu")), RELU)
    ended = opcov("check", "zoo", "m.onnx", "zoo/a.onnx", "--report=r.json", "--format=ranking")
    assert ended.code == 1
    assert ended.out.splitlines() == [
        "cpu: 2 of 3 models will not run",
        "  unblocks  blocks  op",
        "         1       2  Abs",
        "         0       1  Exp",
    ]


def test_config(check, opcov):
    check(model(node("Twice"), node("local:New")), RELU)
    old = opcov.write("old.onnx", model(node("Exp"), opset=6))
    opcov.ok("check", "m.onnx", old, "--report=r.json", "--format=config", "--output=ops.config")
    assert pathlib.Path("ops.config").read_text().splitlines()[1:] == [
        "ai.onnx;6;Exp",
        "ai.onnx;13;Abs,Relu,Twice",
        "local;1;New",
    ]


def test_a_name_cannot_add_to_the_config(check):
    ended = check(model(node("A,B\n!x")), RELU, flags=["--format=config"])
    assert (ended.code, ended.out) == (2, "")


def test_names_stay_text(check):
    out = check(model(node("A\x1b[2J\n\u202e", name="\x9b\r")), RELU).out
    assert r"A\x1b[2J\n\u202e at opset 13" in out
    assert out.replace("\n", "").isprintable()


def test_names_that_are_not_utf8(check):
    content = model(node("Abs", name="@@"), node("Abs", "x", "%%")).replace(b"@@", b"\xff\xfe")
    ended = check(content.replace(b"%%", b"\xff\xfd"), RELU)
    assert ended.code == 1
    assert "node '\ufffd\ufffd'" in ended.out


def test_bad_input(check, opcov):
    assert "not an ONNX model" in check(b"version https://git-lfs", RELU).err
    assert "cannot read the file" in opcov.error("check", "absent.onnx", "--report=r.json")
    pathlib.Path("empty").mkdir()
    assert " .onnx" in opcov.error("check", "empty", "--report=r.json")
    opcov.ok("report", "--records", opcov.write("m.onnx", model(node("Abs"))), "--output=r.json")
    assert "has no backend" in opcov.error("check", "m.onnx", "--report=r.json")


@pytest.mark.parametrize(("inputs", "code"), [("x:float", 3), ("x:double", 1)])
def test_with_no_schema_a_slot_may_be_that_of_an_absent_value(check, opcov, inputs, code):
    content = model(node("MaxPool"), inputs=inputs, outputs=inputs.replace("x", "y"))
    kernel, names = 'MaxPool,1,,"T=float, I=int64"', opcov.write("ops.txt", "MaxPool\n")
    assert check(content, kernel, declared=names).code == code


@pytest.mark.parametrize(
    ("declared", "op", "opset", "code"),
    [
        ("op\nAbs\nMish\n", "Mish", 18, 3),
        ("op\nAbs\nRelu\n", "Relu", 18, 3),
        ("op\nAbs\nRelu\n", "Relu", 17, 1),
        ("op\nAbs\nAdd\n", "Add", 18, 1),
        ("op,function\nAbs,yes\nMish,no\n", "Mish", 18, 1),
        ("op,domain,function\nAbs,ai.onnx\nMish,ai.onnx\nFn,acme,yes\n", "Mish", 18, 3),
    ],
)
def test_onnxs_functions_need_no_mark_unless_others_have_one(
    check, opcov, declared, op, opset, code
):
    names = opcov.write("ops.csv", declared)
    assert check(model(node(op), opset=opset), "Abs,1,,", declared=names).code == code


@pytest.mark.parametrize("types", ["real32", "T=real32", "T=DT_FLOAT|double", "T=tensor(r32)"])
@pytest.mark.parametrize("listed", [False, True])
def test_a_type_in_a_spelling_that_is_not_known_blocks_nothing(check, opcov, types, listed):
    names = opcov.write("ops.txt", "Abs\n") if listed else None
    content = model(node("Abs"), outputs="y:float")
    assert check(content, f"Abs,1,,{types}", declared=names).code == 3


def test_a_deprecated_function_may_still_be_expanded(check):
    ended = check(model(node("Retired"), opset=6), RELU)
    assert (ended.code, "deprecated" in ended.out) == (3, True)


def test_each_model_of_a_folder_gets_its_verdict(check, opcov):
    check(model(node("Relu")), RELU)
    opcov.write("zoo/a.onnx", b"")
    opcov.write("zoo/b.onnx", model(node("Relu")))
    ended = opcov("check", "zoo", "--report=r.json")
    assert ended.code == 2
    assert ended.out.splitlines() == [
        "zoo/a.onnx on cpu: bad input",
        "  this is not an ONNX model: it has no graph",
        "zoo/b.onnx on cpu: will run",
        UNPROBED,
        "2 models on cpu: 1 will run, 0 will not run, 0 cannot tell, 1 bad input",
    ]
    assert "zoo/a.onnx: this is not an ONNX model" in ended.err
    assert opcov("check", "zoo", "--report=r.json", "--format=config").out == ""


def test_json(check, opcov):
    check(model(node("Abs", name="first")), RELU)
    ended = opcov("check", "m.onnx", opcov.write("z.onnx", b""), "--report=r.json", "--format=json")
    blocked, bad = json.loads(ended.out)
    assert blocked == {
        "model": "m.onnx",
        "backend": "cpu",
        "verdict": "will not run",
        "reasons": ["blocked: Abs at opset 13: no kernel"],
        "details": [
            {
                "kind": "blocked",
                "ops": [{"domain": "ai.onnx", "name": "Abs"}],
                "opset": 13,
                "reason": "no kernel",
                "nodes": ["node 'first'"],
            }
        ],
    }
    assert (ended.code, bad["verdict"]) == (2, "bad input")
    assert "it has no graph" in bad["reasons"][0]


def test_an_exclude_that_matches_nothing_is_named(check, caplog):
    check(model(), RELU, flags=["--exclude=old/*"])
    assert "--exclude old/*: it matches nothing" in caplog.text


def test_nodes_that_fall_back_are_named(check, opcov):
    gpu = "--kernels=gpu=" + opcov.write("gpu.csv", "op,start,end,types\nAbs,1,,float\n")

    def run(*nodes):
        return check(model(*nodes), RELU, report=[gpu], flags=["--backend=gpu", "--fallback=cpu"])

    ended = run(node("Abs"), node("Relu", "y", "z", name="last"))
    assert ended.code == 0
    assert ended.out.splitlines() == [
        "m.onnx on gpu: will run",
        "  fallback: Relu at opset 13: falls back to cpu: no kernel",
        "    node 'last'",
        UNPROBED,
    ]
    assert run(node("Exp")).code == 1
