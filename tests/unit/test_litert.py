"""LiteRT and tflite-micro: the schema, the resolvers and the models."""

import contextlib
import json
import os
import pathlib
import re
import sys
import tracemalloc

import pytest

from opcov.families.litert.models import records
from opcov.plugin import InputError, Source
from tests.support import reader_options
from tests.unit.tflite_models import model

SCHEMA = """namespace tflite;
enum BuiltinOperator : int32 {
  ADD = 0, CONV_2D = 3, MUL = 18, CUSTOM = 32, DELEGATE = 51, ABS = 101,
  PLACEHOLDER_FOR_GREATER_OP_CODES = 127, REDUCE_WINDOW = 205 (deprecated),
}"""
LITERT = """
BuiltinOpResolver::BuiltinOpResolver() {
  AddBuiltin(BuiltinOperator_ADD, Register_ADD(), /* min_version */ 1, /* max_version */ 4);
  AddBuiltin(BuiltinOperator_CONV_2D, Register_CONV_2D(), 2, 3);
  AddBuiltin(tflite::BuiltinOperator_ABS, Register_ABS());
  // AddBuiltin(BuiltinOperator_MUL, Register_MUL());
  AddCustom("Mfcc", custom::Register_MFCC());
}"""
MICRO = """
template <unsigned int tOpCount>
class MicroMutableOpResolver : public MicroOpResolver {
  TfLiteStatus AddCustom(const char* name, const TFLMRegistration* registration) { return kOk; }
  TfLiteStatus AddAbs(const TFLMRegistration& registration = Register_ABS()) {
    return AddBuiltin(BuiltinOperator_ABS, registration, ParseAbs);
  }
  TfLiteStatus AddConv2D() { return AddBuiltin(BuiltinOperator_CONV_2D, Conv(), ParseConv2D); }
  TfLiteStatus AddWindow() { return AddCustom("SignalWindow", Register_WINDOW()); }
  TfLiteStatus AddBuiltin(tflite::BuiltinOperator op, const TFLMRegistration& r, Parser p) {}
};"""
BOTH = "--declared=schema.fbs", "--kernels=register.cc", "--kernels=micro.h"


@pytest.fixture(autouse=True)
def _files(opcov):
    for name, text in (("schema.fbs", SCHEMA), ("register.cc", LITERT), ("micro.h", MICRO)):
        opcov.write(name, text)


@pytest.fixture
def check(opcov):
    def check(content, *flags, inputs=BOTH):
        opcov.ok("report", *inputs, "--output=r.json")
        return opcov("check", opcov.write("m.tflite", content), "--report=r.json", *flags)

    return check


def column(cells, backend):
    return {
        op: f"{cell['state']} {cell['versions']}".strip()
        for (op, own), cell in cells.items()
        if own == backend
    }


def uses(path):
    return records.read(Source(pathlib.Path(path), path), reader_options()).records[0].uses


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("schema.fbs", SCHEMA),
        ("schema.fbs", "\ufeff" + SCHEMA.replace("\n", "\r\n")),
        (
            "builtin_ops.h",
            "typedef enum { kTfLiteBuiltinAdd = 0, kTfLiteBuiltinConv2d = 3, kTfLiteBuiltinMul=18,"
            "kTfLiteBuiltinCustom = 32, kTfLiteBuiltinAbs = 101, kTfLiteBuiltinReduceWindow = 205,"
            "} TfLiteBuiltinOperator;",
        ),
        (
            "schema_generated.h",
            "enum BuiltinOperator : int32_t { BuiltinOperator_ADD = 0, BuiltinOperator_CONV_2D = 3,"
            "BuiltinOperator_MUL = 18, BuiltinOperator_ABS = 101,"
            "BuiltinOperator_REDUCE_WINDOW = 205, BuiltinOperator_MIN = BuiltinOperator_ADD };",
        ),
        (
            "schema_py_generated.py",
            "class BuiltinOperator(object):\n ADD = 0\n CONV_2D = 3\n MUL = 18\n CUSTOM = 32\n"
            " ABS = 101\n REDUCE_WINDOW = 205\n",
        ),
    ],
)
def test_each_form_of_the_schema_declares_the_same_ops(opcov, name, text):
    report = json.loads(opcov.ok("report", "--declared", opcov.write(name, text), "--format=json"))
    names = [row["op"]["name"] for row in report["rows"]]
    assert names == ["ABS", "ADD", "CONV_2D", "MUL", "REDUCE_WINDOW"]
    assert not report["conventions"].get("op_numbers")


def test_two_schemas_that_differ_are_not_merged(opcov):
    opcov.write("s/new.fbs", SCHEMA)
    opcov.write("s/old.fbs", "enum BuiltinOperator : byte { ADD = 0 }")
    assert "Exclude one of the files" in opcov.error("report", "--declared=s")


def test_an_op_needs_a_plain_number(opcov):
    opcov.write("s.h", "typedef enum {\nkTfLiteBuiltinAdd = kBase + 1 } TfLiteBuiltinOperator;")
    assert "s.h:2: the value of 'ADD'" in opcov.error("report", "--declared=s.h")


def test_both_resolvers(opcov):
    cells = opcov.cells(*BOTH)
    assert column(cells, "litert") == {
        "ABS": "registered 1",
        "ADD": "registered 1-4",
        "CONV_2D": "registered 2-3",
        "MUL": "missing",
        "REDUCE_WINDOW": "missing",
        "Mfcc": "registered 1",
        "SignalWindow": "missing",
    }
    micro = column(cells, "tflite-micro")
    assert [op for op in micro if micro[op] != "missing"] == ["ABS", "CONV_2D", "SignalWindow"]
    assert set(micro.values()) == {"registered", "missing"}
    assert not any(cell["notes"] for cell in cells.values())


@pytest.mark.parametrize("flags", [[], ["--macro=tflite"]])
def test_a_parser_is_no_version(opcov, flags):
    opcov.write("k.cc", "AddBuiltin(BuiltinOperator_ABS, Register_ABS(), ParseAbs);")
    assert column(opcov.cells("--kernels=x=k.cc", *flags), "x") == {"ABS": "registered"}
    opcov.write("k.cc", "AddBuiltin(BuiltinOperator_ABS, Register_ABS(), kVersion);")
    assert "k.cc:1: 'kVersion' is not a version" in opcov.error("report", "--kernels=k.cc", *flags)
    found = opcov.cells("--kernels=x=k.cc", "--define=kVersion=2", *flags)
    assert column(found, "x") == {"ABS": "registered 2"}


@pytest.mark.parametrize("flags", [[], ["--macro=tflite"]])
def test_a_custom_op_is_no_finding(opcov, flags):
    report = json.loads(opcov.ok("report", *BOTH, *flags, "--format=json"))
    assert [r["op"]["name"] for r in report["rows"] if r.get("custom")] == ["Mfcc", "SignalWindow"]
    assert not report.get("findings")
    opcov.write("register.cc", LITERT + "AddBuiltin(BuiltinOperator_GONE, Gone());")
    report = json.loads(opcov.ok("report", *BOTH, *flags, "--format=json"))
    assert [(f["kind"], f["op"]["name"]) for f in report["findings"]] == [("undeclared", "GONE")]


def test_a_custom_op_with_no_name_puts_only_custom_ops_in_doubt(opcov, check, caplog):
    opcov.write("micro.h", MICRO + "\nAddCustom(tflite::GetName(), registration);")
    micro = column(opcov.cells(*BOTH), "tflite-micro")
    assert (micro["ADD"], micro["Mfcc"]) == ("missing", "unknown")
    assert "micro.h:12: the name of this custom op" in caplog.text
    assert check(model("npu"), "--backend=tflite-micro").code == 3
    defined = *BOTH, '--define=GetName()="npu"'
    assert column(opcov.cells(*defined), "tflite-micro")["npu"] == "registered"


def test_a_builtin_with_no_name_puts_all_in_doubt(opcov, check):
    opcov.write("register.cc", LITERT + "for (auto op : more) AddBuiltin(op, Find(op));")
    assert column(opcov.cells(*BOTH), "litert")["MUL"] == "unknown"
    assert check(model("MUL"), "--backend=litert").code == 3


@pytest.mark.parametrize(
    "text",
    [
        "tflite::MicroMutableOpResolver<2> ops; ops.AddConv2D(); ops.AddWindow(); list.AddItem();",
        '#include "tensorflow/lite/micro/a.h"\nr()->AddConv2D(Int8());\n'
        "TF_LITE_ENSURE_STATUS(op_resolver->AddWindow());\n#if 0\nop_resolver->AddAbs();\n#endif",
        '#include "tensorflow/lite/micro/a.h"\nMyResolver::MyResolver() {AddConv2D();AddWindow();}',
    ],
)
def test_a_program_has_the_ops_that_it_adds(opcov, text):
    program = column(opcov.cells(*BOTH, "--kernels", opcov.write("main.cc", text)), "program")
    assert [op for op in program if program[op] != "missing"] == ["CONV_2D", "SignalWindow"]


def test_calls_that_a_macro_pastes_together_are_not_taken_for_absent(opcov):
    opcov.write(
        "main.cc", "#define A(x) r.Add##x()\nMicroMutableOpResolver<2> r; r.AddMul(); A(Abs);"
    )
    assert opcov.cells(*BOTH, "--kernels=main.cc")["ABS", "program"]["state"] == "unknown"


def test_a_method_that_nothing_explains_is_reported(opcov, check):
    opcov.write("main.cc", "MicroMutableOpResolver<2> ops;\nops.AddAbs();\nops.AddWindow();")
    assert "nothing says which op AddWindow adds" in opcov.ok("report", "--kernels=main.cc")
    assert check(model("SignalWindow"), inputs=["--kernels=main.cc"]).code == 3
    assert check(model("MUL"), inputs=["--kernels=main.cc"]).code == 1


def test_a_record_has_the_ops_of_every_subgraph_at_their_versions(opcov):
    content = model("ADD:2", "ADD", "Mfcc", inner=["GELU:3"], unused=["MUL"], type_="int8")
    found = uses(opcov.write("m.tflite", content))
    assert [(use.op.name, use.opset, use.custom, use.nested) for use in found] == [
        ("ADD", 1, False, False),
        ("ADD", 2, False, False),
        ("Mfcc", 1, True, False),
        ("GELU", 3, False, True),
    ]
    assert all(use.types == ["int8"] for use in found)
    signed = uses(opcov.write("m.tflite", model("ADD", inner=["MUL"], signed=True)))
    assert not any(use.nested for use in signed)


@pytest.mark.parametrize("name", ["m.TFLITE", "m.bin", "m.onnx"])
def test_a_model_is_known_by_its_content(opcov, name):
    assert list(opcov.cells("--records", opcov.write(name, model("ADD")))) == [("ADD", "records")]


def test_check_names_a_model_that_has_another_format_s_extension(opcov):
    opcov.ok("report", *BOTH, "--output=r.json")
    opcov.write("m.onnx", model("ADD"))
    assert "Name it *.tflite" in opcov.error("check", "m.onnx", "--report=r.json")


def test_the_schema_names_the_numbers_of_a_later_release_or_a_fork(opcov, check):
    opcov.write("new.cc", "AddBuiltin(BuiltinOperator_CONV_4D, Conv());")
    content = model("300", "MUL")
    assert "BUILTIN_300 at version 1: no kernel, but it may be CONV_4D" in (
        check(content, inputs=["--kernels=new.cc"]).out
    )
    opcov.write(
        "s.h",
        "typedef enum { kTfLiteBuiltinOwn = 18, kTfLiteBuiltinCustom = 299, kTfLiteBuiltinConv4d }"
        " TfLiteBuiltinOperator;",
    )
    found = opcov.cells("--declared=s.h", "--records=m.tflite")
    assert column(found, "records") == {"CONV_4D": "recorded", "OWN": "recorded"}
    assert (
        check(model("300"), inputs=["--declared=s.h", "--kernels=new.cc"]).out.count(
            "CONV_4D at version 1: it has the types"
        )
        == 1
    )


def test_weights_are_not_read(opcov):
    os.truncate(opcov.write("m.tflite", model("ADD", weights=bytes(2**23))), 2**23 + 2**29)
    uses("m.tflite")
    tracemalloc.start()
    found, (_, peak) = uses("m.tflite"), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [use.op.name for use in found] == ["ADD"]
    assert peak < 2**20


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "lacks TFL3 at byte 4"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\x1c\0\0\0TFL3\0\0", "corrupt or cut short"),
        (model("ADD", weights=bytes(400))[:-100], "corrupt or cut short"),
        (model("ADD", appended=2**33), "corrupt or cut short"),
        (model(), "has no subgraph"),
        (model("ADD", tensor=2), "node 0 of subgraph 0 has a tensor that the model lacks"),
        (model("ADD:-1"), "the version -1"),
        (model("x" * 1001), "over 1000 bytes"),
        (model("ADD", repeat=500), "more items than the file has bytes"),
        (model("ADD", repeat=1001), "the limit of 1,000,000 nodes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_model_is_a_clear_error(opcov, check, content, problem):
    assert problem in check(content).err
    message = opcov.error("report", "--records=m.tflite")
    assert message.startswith("m.tflite: ")
    assert problem in message


def test_no_damage_gives_another_exception():
    whole, source = model("ADD:2", "Own", inner=["MUL"]), Source(pathlib.Path("m"), "m")
    for at in range(len(whole)):
        for byte in (b"\0", b"\x7f", b"\xff"):
            with contextlib.suppress(InputError):
                records.read(source.holding(whole[:at] + byte + whole[at + 1 :]), reader_options())
        with pytest.raises(InputError):
            records.read(source.holding(whole[:at]), reader_options())


def test_without_the_library(opcov, monkeypatch):
    opcov.write("m.tflite", model("ADD"))
    monkeypatch.setitem(sys.modules, "flatbuffers", None)
    assert "pip install flatbuffers" in opcov.error("report", "--records=m.tflite")


@pytest.mark.parametrize(
    ("content", "backend", "code", "words"),
    [
        (model("ADD:4", "ABS"), "litert", 0, "will run"),
        (model("ADD:5"), "litert", 1, "ADD at version 5: version out of range: the kernels cover"),
        (model("CONV_2D"), "litert", 1, "the kernels cover 2-3"),
        (model("CONV_2D:9"), "tflite-micro", 0, "will run"),
        (model("ADD", inner=["MUL"]), "litert", 1, "node 0 of subgraph 1, which makes 'y'"),
        (model("GELU"), "litert", 1, "GELU at version 1: no kernel"),
        (model("300"), "litert", 1, "BUILTIN_300 at version 1: no kernel"),
        (model("Own"), "litert", 1, "no kernel for this custom op"),
        (model("FlexErf"), "litert", 1, "the Flex delegate"),
        (model("ABS", unused=["MUL"]), "litert", 1, "it lists MUL at version 1, though no node"),
        (model("ABS", unused=["MUL"]), "tflite-micro", 0, "will run"),
        (model("ABS", unused=["Own"]), "litert", 0, "will run"),
        (model("ABS", version=2), "litert", 1, "its schema has version 2"),
        (model("ABS", axis=1), "litert", 0, "will run"),
        (model("ABS", axis=4), "litert", 1, "has rank 4, and is quantized along axis 4"),
        (model("ABS", axis=4), "tflite-micro", 0, "will run"),
        (model("ABS", type_="string"), "litert", 3, "it has the types string > string"),
        (model("ADD", type_="complex64"), "litert", 3, "nothing says that its kernel takes"),
        (model("ABS", type_="int8", scaled=True), "tflite-micro", 0, "will run"),
        (model("ABS", type_="int8"), "tflite-micro", 3, "it has the types int8 > int8"),
        (model("ADD", type_="uint8", scaled=True), "litert", 0, "will run"),
        (model("ABS", type_="uint8", scaled=True), "tflite-micro", 3, "quint8 > quint8"),
        (model("Mfcc"), "litert", 3, "nothing says that its kernel takes"),
        (model("ABS", in_place=True), "litert", 1, "an input is also its output"),
        (model("ABS", in_place=True), "tflite-micro", 0, "will run"),
        (model("ABS", appended=8) + bytes(5000), "litert", 0, "will run"),
        (model("ABS", appended=8) + bytes(5000), "tflite-micro", 1, "after the FlatBuffer"),
        (model("ABS", type_="string"), "tflite-micro", 1, "has no tensors of string"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_verdicts(check, content, backend, code, words):
    ended = check(content, "--backend", backend)
    assert ended.code == code
    assert words in ended.out


# The interpreters refuse each of these, for a check in the kernel's `Prepare`.
@pytest.mark.parametrize(
    ("op", "node", "backend", "words"),
    [
        ("CONCATENATION", {"options": {"_1": ("Int8", 1)}}, "litert", "activation_function=1"),
        ("SOFTMAX", {"shape": []}, "litert", "an input of rank 0"),
        ("L2_NORMALIZATION", {"shape": [1] * 5}, "tflite-micro", "an input of rank 5"),
        ("SOFTMAX", {"type_": "int8", "scaled": True}, "litert", "an output of scale 0.5"),
        ("ABS", {"type_": "int16", "scaled": True, "zero": 3}, "litert", "int16 with a zero point"),
        ("BATCH_MATMUL", {"shape": [2, 3]}, "litert", "inputs of the shapes [2, 3], [2, 3]"),
        ("PAD", {"type_": "int32"}, "tflite-micro", "no constant for input 1"),
    ],
)
def test_usual_types_are_not_enough(opcov, check, op, node, backend, words):
    last = "" if backend == "litert" else ", ParseIt"
    opcov.write("k.cc", f"AddBuiltin(BuiltinOperator_{op}, Register_{op}(){last});")
    ended = check(model(op, **node), inputs=["--kernels=k.cc"])
    assert ended.out.startswith(f"m.tflite on {backend}: cannot tell") and words in ended.out


def test_a_delegate_s_table_can_have_types_and_fall_back(opcov, check):
    inputs = *BOTH, "--kernels=npu=" + opcov.write("npu.csv", "op,types\nADD,int8\n")
    assert check(model("ADD", type_="int8"), "--backend=npu", inputs=inputs).code == 0
    assert "type combination" in check(model("ADD"), "--backend=npu", inputs=inputs).out
    ended = check(model("ADD"), "--backend=npu", "--fallback=litert", inputs=inputs)
    assert (ended.code, "falls back to litert" in ended.out) == (0, True)


def test_a_report_of_another_runtime_cannot_tell(opcov, check):
    opcov.write("k.csv", "op,domain\nLSTM,ai.onnx\n")
    assert check(model("LSTM"), inputs=["--kernels=cpu=k.csv"]).code == 3


def test_what_to_implement_next(opcov):
    opcov.ok("report", *BOTH, "--output=r.json")
    contents = model("MUL"), model("ABS", unused=["MUL"]), model("MUL", "ADD:9"), model("ABS")
    for number, content in enumerate(contents):
        opcov.write(f"models/{number}.tflite", content)
    ended = opcov("check", "models", "--report=r.json", "--backend=litert", "--format=ranking")
    assert [line.split() for line in ended.out.splitlines()[2:]] == [
        ["2", "3", "MUL"],
        ["0", "1", "ADD"],
    ]


def test_the_written_resolver_has_just_what_the_models_need(opcov, check, caplog):
    content = model("CONV_2D:5", "CONV_2D", inner=["SignalWindow", "Own\n"], unused=["ABS"])
    header = check(content, "--format=resolver").out
    assert re.findall(r"resolver\.(\w+)\(\)", header) == ["AddConv2D", "AddWindow"]
    assert "MicroMutableOpResolver<3>" in header
    assert '// It has room for AddCustom("Own\\n", ...).\n' in header
    assert "no method for the custom op Own" in caplog.text
    inputs = *BOTH, "--kernels", opcov.write("ops.h", header)
    assert check(model("CONV_2D"), "--backend=program", inputs=inputs).code == 0
    assert check(model("ABS"), "--backend=program", inputs=inputs).code == 1


def test_no_resolver_is_written_that_lacks_a_builtin(check):
    ended = check(model("ABS", "MUL"), "--format=resolver", "--output=ops.h")
    assert ended.code == 2
    assert "m.tflite: the report has no method of MicroMutableOpResolver for MUL" in ended.err
    assert not os.path.exists("ops.h")


@pytest.mark.parametrize(
    "start",
    [
        "ops::builtin::BuiltinOpResolver resolver;",
        "MutableOpResolver resolver; resolver.AddAll(Others());",
        "class Own : public BuiltinOpResolverWithoutDefaultDelegates {} resolver;",
    ],
)
def test_the_ops_of_another_resolver_are_unknown_until_it_is_given(opcov, start, caplog):
    own = opcov.write("own.cc", f'{start}\nresolver.AddCustom("Own", Register());')
    given = "--declared=schema.fbs", "--kernels", own
    assert column(opcov.cells(*given), "litert")["ADD"] == "unknown"
    assert "own.cc:1: the ops of " in caplog.text
    whole = column(opcov.cells(*given, "register.cc"), "litert")
    assert (whole["ADD"], whole["MUL"]) == ("registered 1-4", "missing")


def test_models_beside_kernels_need_no_tests(opcov):
    opcov.write("m.tflite", model("ADD"))
    assert "no test:" not in opcov.ok("report", *BOTH, "--records=m.tflite", "--fail-on=leftover")


@pytest.mark.parametrize("layout", ["matrix", "versions"])
def test_a_page_speaks_of_versions_and_not_of_opsets(opcov, layout):
    assert "opset" not in opcov.ok("report", *BOTH, f"--layout={layout}")


def test_a_comment_does_not_make_a_resolver_tflite_micro_s(opcov):
    opcov.write("register.cc", f"// Unlike MicroMutableOpResolver.{LITERT}")
    assert column(opcov.cells("--kernels=register.cc"), "litert")["ABS"] == "registered 1"


@pytest.mark.parametrize(("axes", "code"), [([1], 0), ([-2], 0), ([2], 1)])
def test_a_squeeze_needs_the_axis_that_it_removes(opcov, check, axes, code):
    opcov.write("k.cc", "AddBuiltin(BuiltinOperator_SQUEEZE, Register_SQUEEZE());")
    assert (
        check(model("SQUEEZE", squeezed=axes, shape=[1, 1]), inputs=["--kernels=k.cc"]).code == code
    )


def test_a_table_can_say_which_types_a_kernel_takes(opcov, check):
    inputs = *BOTH, "--kernels=litert=" + opcov.write("more.csv", "op,types\nMfcc,float\n")
    assert check(model("Mfcc"), "--backend=litert", inputs=inputs).code == 0
    assert check(model("Mfcc", type_="int32"), "--backend=litert", inputs=inputs).code == 3


def test_a_custom_op_and_a_builtin_of_one_name_are_two_ops(opcov, check):
    assert check(model("custom ABS"), "--backend=litert").code == 1
    opcov.write("register.cc", LITERT + 'AddCustom("MUL", Own());')
    assert check(model("MUL"), "--backend=litert").code == 1
    found = column(opcov.cells(*BOTH), "litert")
    assert (found["MUL"], found["MUL-custom"]) == ("missing", "registered 1")
    assert 'AddCustom("ABS", ...)' in check(model("custom ABS"), "--format=resolver").out


@pytest.fixture
def on_program(opcov, check):
    def on_program(text, *ops, **more):
        opcov.write("main.cc", f'#include "tensorflow/lite/micro/a.h"\n{text}')
        return check(model(*ops, **more), inputs=["--kernels=main.cc"]).code

    return on_program


THREE = "r.AddAbs(); r.AddMul(); r.AddAdd();"
TWO = "MicroMutableOpResolver<2> r;"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"{TWO} {THREE}", 1),
        (f"MicroMutableOpResolver<3> r; {THREE}", 0),
        (f"{TWO} r.AddAbs(); r.AddAbs(); r.AddAdd();", 0),
        (f"constexpr int kOps = 2; MicroMutableOpResolver<kOps> r; {THREE}", 1),
        (f"#define OPS 3\nMicroMutableOpResolver<OPS> r; {THREE}", 0),
        (f"MicroMutableOpResolver<kFromHeader> r; {THREE}", 3),
        (f"using Ops = tflite::MicroMutableOpResolver<2>; void f(Ops& r) {{ {THREE} }}", 1),
        (f"auto* r = new MicroMutableOpResolver<2>; {THREE.replace('.', '->')}", 1),
        (f'{TWO} r.AddCustom("Own", Own()); r.AddAbs(); r.AddAdd();', 1),
        (f"{TWO} if (x) r.AddAbs(); r.AddMul(); r.AddAdd();", 3),
        (f"{TWO} ok = ready && r.AddAdd();", 3),
        (f"{TWO} ready ? r.AddAdd() : 0;", 3),
        (f"{TWO} if (x) {{ f(); r.AddAdd(); }}", 3),
        (f"{TWO} if (x) f(); else r.AddAdd();", 3),
        (f"{TWO} for (int i = 0; i < n; ++i) {{ r.AddAdd(); }}", 3),
        (f"{TWO} if (r.AddAbs() != kOk) {{ return; }} if (r.AddAdd() != kOk) return;", 0),
        (f"if (first) {{ static {TWO} r.AddAdd(); }}", 0),
        (f"{TWO}\n#if (1)\nr.AddAdd();\n#else\n#endif", 0),
        (f'{TWO} r.AddAbs(); ui.AddAdd("ready");', 1),
        (f"{TWO} r.AddAbs(); Window ui; ui.AddAdd(message);", 1),
        (f"{TWO} r.AddAbs(); from_header.AddAdd();", 3),
        (f"{TWO} r.AddAdd(tflite::Register_ADD());", 0),
        (f"{TWO} r.AddAdd(tflite::Register_ADD_INT8());", 3),
        (f"{TWO} r.AddAdd(OwnKernel());", 3),
    ],
)
def test_an_op_counts_only_if_the_program_is_sure_to_add_it(on_program, text, code):
    assert on_program(text, "ADD") == code


def test_a_kernel_for_one_type_takes_that_type(on_program):
    text = f"{TWO} r.AddAdd(tflite::Register_ADD_INT8());"
    assert on_program(text, "ADD", type_="int8", scaled=True) == 0


def test_an_op_that_a_full_resolver_refuses_is_a_finding(opcov):
    opcov.write("main.cc", f"{TWO} {THREE}")
    inputs = "--declared=schema.fbs", "--kernels=main.cc"
    assert column(opcov.cells(*inputs), "program")["ADD"] == "missing"
    findings = json.loads(opcov.ok("report", *inputs, "--format=json"))["findings"]
    assert [(each["kind"], each["op"]["name"]) for each in findings] == [("unlisted", "ADD")]
    assert "no room left" in findings[0]["problem"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("MicroMutableOpResolver<2> a, b; a.AddAbs(); b.AddAdd();", 1),
        (f"void f() {{ {TWO} r.AddAbs(); }} void g() {{ {TWO} r.AddAdd(); }}", 1),
        ("void f(Resolver& a) { a.AddAbs(); } void g(Resolver& b) { b.AddAdd(); }", 3),
        (f"void f(Resolver& a) {{ a.AddAbs(); }} void g() {{ {TWO} f(r); r.AddAdd(); }}", 0),
        (f"{TWO} r.AddAbs(); r.AddAdd(); MicroMutableOpResolver<1> b; b.AddMul();", 0),
    ],
)
def test_each_resolver_is_judged_alone(on_program, text, code):
    assert on_program(text, "ABS") == 0
    assert on_program(text, "ABS", "ADD") == code


def test_so_are_those_of_two_files(opcov, check):
    files = opcov.write("a.cc", f"{TWO} r.AddAbs();"), opcov.write("b.cc", f"{TWO} r.AddAdd();")
    ended = check(model("ABS", "ADD"), inputs=["--kernels", *files])
    assert "no one resolver has all its ops: resolver 1 of a.cc (r) lacks ADD" in ended.out
