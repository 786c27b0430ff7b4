"""Models that are hard to judge, against whether the installed onnxruntime creates a session."""

import json
import os
import subprocess

import onnx
import onnxruntime as ort
import pytest
from onnx import TensorProto, helper, parser

from tests.onnx_backends.locate import locate

RUNS, BLOCKED, UNSURE = "will run", "will not run", "cannot tell"
MS = ', "com.microsoft": 1'


def model(inputs, body, opset=21, imports="", ir_version=10, output="float"):
    made = parser.parse_model(
        f'<ir_version: {ir_version}, opset_import: ["": {opset}{imports}]>'
        f"g ({inputs}) => ({output}[?] y) {{ {body} }}"
    )
    made.graph.output[0].type.tensor_type.ClearField("shape")
    return made


def half(body, inputs="float16[2] x", **rest):
    return model(inputs, body, output="float16", **rest)


def external(location, length=8, used="w"):
    made = model("float[2] x", f"y = Add(x, {used})")
    weights = made.graph.initializer.add(name="w", data_type=TensorProto.FLOAT, dims=[length // 4])
    weights.data_location = TensorProto.EXTERNAL
    weights.external_data.add(key="location", value=location)
    weights.external_data.add(key="length", value=str(length))
    return made


def sparse_constant():
    made = model("float[2] x", "c = Constant<value_float = 1.0>() y = Add(x, c)")
    values = helper.make_tensor("v", TensorProto.FLOAT, [1], [1])
    sparse = helper.make_sparse_tensor(values, helper.make_tensor("i", 7, [1], [0]), [2])
    made.graph.node[0].attribute[0].CopyFrom(helper.make_attribute("sparse_value", sparse))
    made.graph.value_info.append(helper.make_sparse_tensor_value_info("c", TensorProto.FLOAT, [2]))
    return made


BRANCHES = """y = If(c) <
    then_branch = t () => (float[2] a) { a = Abs(x) },
    else_branch = e () => (float[2] b) { n = Abs(w) b = Cast<to = 1>(n) }>"""

# Each model, with the verdict that it must get.
CASES = {
    "concat": (half("y = Concat<axis = 0>(x, z)", "float16[2] x, float[2] z"), BLOCKED),
    "max": (model("float[2] x, double[2] z", "y = Max(x, z)"), BLOCKED),
    "clip": (model("float[2] x, int64 z", "y = Clip(x, z)"), BLOCKED),
    "cast_to_other": (model("float[2] x", "y = Cast<to = 7>(x)"), BLOCKED),
    "ir_version": (model("float[2] x", "y = Relu(x)", ir_version=15), BLOCKED),
    "unused_import": (model("float[2] x", "y = Relu(x)", imports=', "ai.onnx.ml": 9'), BLOCKED),
    "foreign_import": (model("float[2] x", "y = Relu(x)", imports=', "acme": 9'), RUNS),
    "weights": (external("w.bin"), RUNS),
    "weights_absent": (external("absent.bin"), BLOCKED),
    "weights_unused": (external("absent.bin", used="x"), RUNS),
    "weights_outside": (external("../w.bin"), BLOCKED),
    "weights_short": (external("w.bin", length=16), BLOCKED),
    "float16": (half("y = Sin(x)"), RUNS),
    "float16_own_op": (half("y = com.microsoft.BiasGelu(x, x)", imports=MS), RUNS),
    "float16_output": (half("y = RandomNormal<dtype = 10, shape = [2]>()"), BLOCKED),
    "own_op": (model("float[2] x", "y = com.microsoft.Gelu(x)", imports=MS), RUNS),
    "own_op_unimported": (model("float[2] x", "y = com.microsoft.Gelu(x)"), RUNS),
    "own_op_of_gpus": (model("float[2] x", "y = com.microsoft.Rfft(x)", imports=MS), BLOCKED),
    "surplus_input": (model("float[2] x", "y = com.microsoft.Gelu(x, x)", imports=MS), BLOCKED),
    "custom_op": (model("float[2] x", "y = acme.Foo(x)", imports=', "acme": 1'), BLOCKED),
    "early_op": (model("float[2] x", "y = LayerNormalization(x, x)", opset=12), RUNS),
    "function": (model("float[2] x", "y = HardSwish(x)"), RUNS),
    "function_blocked": (model("float[2] x", "y = Bernoulli(x)", opset=22), BLOCKED),
    "unsorted": (model("float[2] x", "y = Cast<to = 1>(b) b = Relu(a) a = Abs(x)"), RUNS),
    "labels": (
        model(
            "string[2] x",
            'n = ai.onnx.ml.LabelEncoder<keys_strings = ["a"], values_int64s = [1]>(x)'
            "a = Abs(n) y = Cast<to = 1>(a)",
            imports=', "ai.onnx.ml": 2',
        ),
        RUNS,
    ),
    "sparse_constant": (sparse_constant(), RUNS),
    "dropout": (model("bfloat16[2] x", "d = Dropout(x) y = Cast<to = 1>(d)"), UNSURE),
    "identity": (model("int4[2] x", "d = Identity(x) y = Cast<to = 1>(d)"), UNSURE),
    "live_branch": (model("float[2] x, bfloat16[2] w, bool c", BRANCHES), BLOCKED),
    "dead_branch": (
        model("float[2] x, bfloat16[2] w", "c = Constant<value = bool {1}>()" + BRANCHES),
        UNSURE,
    ),
}


CROP = 'coordinate_transformation_mode = "tf_crop_and_resize"'
# The runtime has a kernel for each, or casts for one. With each, what the verdict must say.
UNDELIVERED = {
    "gather": (
        model("string[2,2] x, int64[1] i", "y = Gather(x, i)", 13, output="string"),
        "wrong",
    ),
    "constant": (
        model(
            "int64[1] x", "c = ConstantOfShape<value = float8e4m3fn[1] {1}>(x) y = Cast<to = 1>(c)"
        ),
        "Unsupported value attribute",
    ),
    "matmul": (half("y = MatMul(x, x)", "float16[2,2] x", opset=5), "InsertedPrecisionFreeCast"),
    "lstm": (
        model(
            "double[1,1,1] x, double[1,4,1] w",
            "y = LSTM<hidden_size = 1>(x, w, w)",
            output="double",
        ),
        "does not support double",
    ),
    "resize": (
        model("float[2,2] x, double[4] r, float[2] s", f"y = Resize<{CROP}>(x, r, s)", 19),
        "type mismatch",
    ),
    "attribute": (model("float[2] x", "y = Relu<odd = 1>(x)"), "-1), Error Unrecognized attribute"),
    "shapes": (model("float[2,3] x", "y = MatMul(x, x)"), "the runtime does not load it"),
}


def create_session(path, save_as=None):
    options = ort.SessionOptions()
    options.log_severity_level = 4
    options.optimized_model_filepath = str(save_as or "")
    try:
        ort.InferenceSession(path, options, ["CPUExecutionProvider"], enable_fallback=False)
    except Exception:  # Its errors have no common base.
        return False
    return True


def opcov(folder, *arguments, piped=None):
    command = [*locate([os.environ["OPCOV"]]), *arguments]
    return subprocess.run(command, cwd=folder, input=piped, capture_output=True, check=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    (folder / "models").mkdir()
    for name, (made, _) in CASES.items():
        (folder / f"models/{name}.onnx").write_bytes(made.SerializeToString())
    (folder / "undelivered").mkdir()
    for name, (made, _) in UNDELIVERED.items():
        (folder / f"undelivered/{name}.onnx").write_bytes(made.SerializeToString())
    for weights in ("w.bin", "models/w.bin"):
        (folder / weights).write_bytes(bytes(8))
    assert create_session(folder / "models/float16.onnx", folder / "models/converted.ort")
    return folder


@pytest.fixture(scope="module", params=["with no report", "from dumps"])
def verdicts(request, folder):
    report = []
    if request.param == "from dumps":
        [schemas] = locate([os.environ["ONNX_SCHEMAS"]])
        opcov(folder, "dump", "onnxruntime", "--output-dir=dump").check_returncode()
        inputs = "--declared", schemas, "dump/schemas.json", "--kernels=dump/kernels.csv"
        opcov(folder, "report", *inputs, "--output=report.pb").check_returncode()
        report = ["--report=report.pb"]
    ended = opcov(folder, "check", "models", "--format=json", *report)
    assert ended.returncode == 1, ended.stderr
    assert (f"onnxruntime {ort.__version__}".encode() in ended.stderr) == (not report)
    return {each["model"]: each for each in json.loads(ended.stdout)}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_is_what_onnxruntime_does(folder, verdicts, name):
    path, expected = f"models/{name}.onnx", CASES[name][1]
    assert create_session(folder / path) == (expected != BLOCKED)
    assert verdicts[path]["verdict"] == expected, verdicts[path]["reasons"]


def test_with_no_report_a_registration_is_not_taken_at_its_word(folder):
    ended = opcov(folder, "check", "undelivered", "--format=json")
    found = {each["model"]: each for each in json.loads(ended.stdout)}
    for name, (_, reason) in UNDELIVERED.items():
        own = found[f"undelivered/{name}.onnx"]
        assert own["verdict"] != RUNS and reason in " ".join(own["reasons"]), own


def test_a_wrong_probe_does_not_block_a_node_of_other_shapes(tmp_path):
    made = model("string[2] x, int64[1] i", "y = Gather(x, i)", 13, output="string")
    onnx.save(made, path := tmp_path / "m.onnx")
    assert list(ort.InferenceSession(path).run(None, {"x": ["a", "b"], "i": [1]})[0]) == ["b"]
    assert opcov(tmp_path, "check", "m.onnx").returncode == 3


def test_a_model_that_the_runtime_cannot_open_by_its_path_is_not_blocked(tmp_path):
    made = model("float[2] x", "y = Relu(x)").SerializeToString()
    ended = opcov(tmp_path, "check", "/dev/stdin", piped=made)
    assert ended.returncode == 0 and b"whether it loads is not known" in ended.stdout


def test_a_model_with_gigabytes_of_weights_is_loaded(tmp_path):
    made = model("float[1,32768] x", "y = MatMul(x, w)")
    weights = made.graph.initializer.add(name="w", data_type=TensorProto.FLOAT, dims=[2**15] * 2)
    weights.data_location = TensorProto.EXTERNAL
    weights.external_data.add(key="location", value="w.bin")
    (tmp_path / "m.onnx").write_bytes(made.SerializeToString())
    with (tmp_path / "w.bin").open("wb") as file:
        file.truncate(2**32)
    assert opcov(tmp_path, "check", "m.onnx").stdout == b"m.onnx on cpu: will run\n"


def test_a_model_in_its_own_format(verdicts):
    assert verdicts["models/converted.ort"]["verdict"] == RUNS


def test_the_dump_of_onnx_says_which_ir_version_it_knows():
    [schemas] = locate([os.environ["ONNX_SCHEMAS"]])
    [trait] = json.loads(schemas.read_bytes())["traits"]
    assert int(trait["value"]) == onnx.IR_VERSION
