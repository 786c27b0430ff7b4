"""`opcov reduce`: which kernels a config keeps, and which needs it says have none."""

import json
import pathlib

import pytest

from opcov import kernels
from tests.unit.kernel_tables import entry, schemas, table

COMMAND = ("reduce", "--config=ops.config", "--kernels=k.cc", "--output=out.cc")


@pytest.fixture
def kept(opcov):
    """Returns the numbers of the entries that stay."""

    def kept(config, entries, *flags, **schema_starts):
        opcov.write("ops.config", config)
        opcov.write("k.cc", table(*entries))
        declared = (
            ["--declared", opcov.write("ops.h", schemas(**schema_starts))] if schema_starts else []
        )
        opcov.ok(*COMMAND, *declared, *flags)
        lines = pathlib.Path("out.cc").read_text().splitlines()[2:-1]
        assert [line.strip(" /,") for line in lines] == list(entries)
        return [number for number, line in enumerate(lines) if "//" not in line]

    return kept


def typed(op, *types, **rest):
    return [entry(op, types=each.split(), **rest) for each in types]


CONV = [entry("Conv", 1, 10), entry("Conv", 11), entry("Conv", 22), entry("Abs", 6)]


@pytest.mark.parametrize(
    ("config", "numbers"),
    [
        ("ai.onnx;10;Conv", [0]),
        ("ai.onnx;10,11;Conv", [0, 1]),
        (";10;Conv\nai.onnx;10;Abs", [0, 3]),
        ("ai.onnx;7,8;Abs\nai.onnx;8;Tan\nai.onnx;12;Conv", [1, 3]),
        ("\ufeff# ops\r\n\r\n AI.ONNX ; 7 , 8 ; Conv , Abs , ; # two\r\n", [0, 3]),
        ("com.microsoft;10;Conv", []),
        ("# nothing", []),
        ("!no_ops_specified_means_all_ops_are_required", [0, 1, 2, 3]),
        ("!no_ops_specified_means_all_ops_are_required\nai.onnx;6;Abs", [3]),
    ],
)
def test_by_op_and_opset(kept, config, numbers):
    assert kept(config, CONV) == numbers


def test_an_open_kernel_stays_unless_declarations_show_that_it_is_outdated(kept):
    assert kept("ai.onnx;22;Conv", CONV) == [1, 2]
    assert kept("ai.onnx;22;Conv", CONV, Conv=[1, 11, 22]) == [2]


def test_declarations_decide_nothing_about_opsets_that_they_do_not_know(kept):
    assert kept("ai.onnx;22;Conv", CONV, Conv=[1, 11]) == [1, 2]
    assert kept("ai.onnx;1;Norm", [entry("Norm", 1, 16), entry("Norm", 17)], Norm=[17]) == [0]


def test_a_closed_kernel_serves_the_whole_of_a_declared_schema(kept):
    assert kept("ai.onnx;12;Conv", [entry("Conv", 1, 10)], Conv=[1, 13]) == [0]


def test_an_unknown_domain_could_be_the_required_one(kept):
    entries = [entry("A", domain="kMine"), entry("B", domain="kMine")]
    assert kept("com.other;1;A", entries) == [0]
    assert kept("com.other;1;A", entries, "--domain-constant=kMine=com.mine") == []


@pytest.mark.parametrize(
    ("op", "details", "types", "numbers"),
    [
        ("Abs", {"inputs": {"0": ["float"]}}, ["float", "double", "", "Odd"], [0, 2, 3]),
        (
            "Abs",
            {"inputs": {"0": ["std::string", "double"]}},
            ["string", "double_t", "bool"],
            [0, 1],
        ),
        ("Abs", {"outputs": {"0": ["float"]}}, ["float", "double"], [0, 1]),
        ("Where", {"inputs": {"0": ["bool"], "1": ["float"]}}, ["float", "bool"], [0]),
        ("GatherND", {"inputs": {"0": ["float"]}}, ["int64_t"], [0]),
        (
            "QuantizeLinear",
            {"inputs": {"0": ["float"]}, "outputs": {"0": ["uint8_t"]}},
            ["uint8_t", "int8_t", "uint8_t float", "uint8_t MLFloat16", "uint8_t_float"],
            [0, 2, 4],
        ),
        (
            "OneHot",
            {"custom": [["int64_t", "std::string", "float"], ["float", "float", "int64_t"]]},
            ["int64_t_string_float", "float_float_float", "float_float_int64_t"],
            [0, 2],
        ),
        ("Mixed", {"inputs": {"0": ["int8_t"]}}, ["float int8_t"], [0]),
    ],
)
def test_by_type(kept, op, details, types, numbers):
    assert kept(f"ai.onnx;1;Neg,{op}{json.dumps(details)} ,Tan", typed(op, *types)) == numbers


def test_types_add_up_across_opsets_and_a_line_with_none_asks_for_all(kept):
    entries = [
        *typed("Abs", "float", "bool", "double", end=4),
        *typed("Abs", "float", "double", start=5),
    ]
    line = 'ai.onnx;%d;Abs{"inputs": {"0": ["%s"]}}\n'
    assert kept(line % (1, "bool") + line % (5, "float"), entries) == [0, 1, 3]
    assert kept(line % (1, "float") + "ai.onnx;5;Abs", entries) == [0, 1, 2, 3, 4]


def test_an_ops_own_types_spare_the_integers_that_it_always_needs(kept):
    entries = [
        *typed("Add", "float", "double", "int32_t", "int64_t", start=14),
        *typed("DequantizeLinear", "int8_t", "int32_t", "int16_t"),
    ]
    types = '{"inputs": {"0": ["float"]}}'
    assert kept(f"ai.onnx;14;Add{types},DequantizeLinear{types}", entries) == [0, 2, 3, 4, 5]


def test_an_op_whose_types_upstream_ignores_keeps_them_all(kept, caplog):
    assert kept('ai.onnx;1;Tan{"inputs": {"0": ["float"]}}', typed("Tan", "double")) == [0]
    assert "ops.config:1: Tan keeps all its types" in caplog.text


@pytest.mark.parametrize(
    "config",
    ['ai.onnx;1;Abs{"inputs": {"0": ["float"]}}', "ai.onnx;1;Abs\n!globally_allowed_types;float"],
)
def test_types_can_be_ignored(kept, config):
    assert kept(config, typed("Abs", "float", "double"), "--ignore-types") == [0, 1]


ADDED = """
    Id{kOnnxDomain, "Abs", 1},
    // @@region_begin(extended_minimal_build_required_kernels)@@
    Id{kOnnxDomain, "Transpose", 13},
#if !defined(DISABLE_CONTRIB_OPS)
    Id{kMSDomain, "Pool", 1},
#endif
    // @@region_end(extended_minimal_build_required_kernels)@@
"""


@pytest.mark.parametrize(
    ("config", "numbers"),
    [
        ("", [1, 2]),
        ("!globally_allowed_types;float\nai.onnx;1;Abs,Transpose", [0, 1, 2]),
        ('ai.onnx;1;Transpose{"inputs": {"0": ["float"]}}', [0, 1, 2]),
    ],
)
def test_an_extended_minimal_build_keeps_what_optimizers_add(kept, opcov, config, numbers):
    entries = [
        *typed("Transpose", "double", end=12),
        *typed("Transpose", "double", start=13),
        *typed("Pool", "int8_t", domain="kMSDomain"),
        *typed("Abs", "double"),
    ]
    assert kept(config, entries, "--extended-minimal", opcov.write("added.h", ADDED)) == numbers


OVERRIDES = (
    "a\r\n// @@insertion_point_begin(allowed_types)@@\r\n%s"
    "// @@insertion_point_end(allowed_types)@@\r\nb\r\n"
)
ARGUMENT = "ORT_SPECIFY_OP_KERNEL_ARG_ALLOWED_TYPES(kOnnxDomain, Cast, %s);\r\n"


@pytest.mark.parametrize(
    ("config", "lines"),
    [
        (
            "ai.onnx;1;Abs\n!globally_allowed_types;uint8_t,half,std::string,Float8E5M2",
            "ORT_SPECIFY_OP_KERNEL_GLOBAL_ALLOWED_TYPES"
            "(Float8E5M2, MLFloat16, std::string, uint8_t);\r\n",
        ),
        (
            'ai.onnx;9;Cast{"inputs": {"0": ["int64_t"]}, "outputs": {"0": ["bool"]}}\n'
            'ai.onnx;13;Cast{"inputs": {"0": ["float"]}, "outputs": {"0": ["bool"]}},Abs',
            ARGUMENT % "Input, 0, float, int64_t" + ARGUMENT % "Output, 0, bool",
        ),
        ('ai.onnx;9;Cast{"inputs": {"0": ["float"]}}\nai.onnx;13;Cast', ""),
    ],
)
def test_type_control_overrides(opcov, config, lines):
    opcov.write("ops.config", config)
    opcov.write("t.inc", (OVERRIDES % ("old\r\n" if lines else "")).encode())
    opcov.ok("reduce", "--config=ops.config", "--type-control=t.inc", "--output=out.inc")
    assert pathlib.Path("out.inc").read_bytes() == (OVERRIDES % lines).encode()


def test_several_files_keep_their_paths(opcov, caplog):
    opcov.write("ops.config", "ai.onnx;1;Abs,Neg")
    files = [opcov.write(f"{op}/k.cc", table(entry(op), entry("Tan"))) for op in ("Abs", "Neg")]
    opcov.ok("reduce", "--config=ops.config", "--kernels", *files, "--output-dir=out")
    for op in ("Abs", "Neg"):
        assert pathlib.Path("out", op, "k.cc").read_text() == table(entry(op), "// " + entry("Tan"))
    assert not caplog.text


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        ("--kernels=k.cc --type-control=k.cc --output-dir=out", "given twice"),
        ("--kernels k.cc t.inc --output=out", "Use --output-dir"),
        ("--kernels=../k.cc --output-dir=out", "outside the working directory"),
        ("--kernels=k.cc --type-control=t.inc --output-dir=out", "t.inc: the file has no line"),
        ("--kernels=k.cc --extended-minimal=t.inc --output=out", "t.inc: the file lists no op"),
        ("--kernels=k.cc --extended-minimal=added.h --output=out", "added.h:6: the domain kNew"),
        ("--output=out", "no file to reduce"),
    ],
)
def test_bad_files_write_nothing(opcov, flags, problem):
    opcov.write("ops.config", "ai.onnx;1;Abs")
    opcov.write("k.cc", table(entry("Abs")))
    opcov.write("t.inc", "int x;")
    opcov.write("added.h", ADDED.replace("kMSDomain", "kNew"))
    assert problem in opcov.error("reduce", "--config=ops.config", *flags.split())
    assert not pathlib.Path("out").exists()


def test_globally_allowed_types_spare_the_integers_of_shape_arithmetic(kept):
    entries = [
        *typed("Abs", "float", "int64_t", "float int8_t", "float bool"),
        *typed("Add", "double", "int64_t"),
    ]
    config = "!globally_allowed_types;float, int8_t\n"
    assert kept(config + "ai.onnx;1;Abs,Add", entries) == [0, 2, 5]
    assert kept(config + "!no_ops_specified_means_all_ops_are_required", entries) == [0, 2, 5]


def test_each_need_with_no_kernel_is_named(kept, opcov, caplog):
    config = (
        'ai.onnx;5;Abs,Tan{},Neg{"inputs": {"0": ["float", "bool"]}}\ncom.microsoft;1;Gelu,Fused'
    )
    other = opcov.write("contrib.cc", table(entry("Gelu", domain="kMSDomain")))
    kept(config, [entry("Abs", 6), *typed("Neg", "float")], "--other-kernels", other)
    assert [message.splitlines()[0] for message in caplog.messages] == [
        "ops.config:1: Abs at opset 5 has no kernel",
        "ops.config:1: Tan at opset 5 has no kernel",
        "ops.config:1: Neg at opset 5 has no kernel for bool",
        "ops.config:2: com.microsoft:Fused at opset 1 has no kernel",
    ]


def test_a_vendors_kernel_may_be_named_for_another_input(kept, caplog):
    config = 'com.microsoft;1;QLinearAdd{"inputs": {"0": ["int32_t"]}}'
    assert kept(config, typed("QLinearAdd", "float", domain="kMSDomain")) == [0]
    assert "so its others stay" in caplog.text


def test_every_other_byte_stays(opcov):
    dead = f"#ifdef OFF\n{table(entry('B'))}#endif"
    data = b"\xef\xbb\xbf// caf\xe9\r\n" + (table(entry("B")) + dead).encode().replace(
        b"\n", b"\r\n"
    )
    opcov.write("k.cc", data)
    opcov.write("ops.config", "")
    opcov.ok(*COMMAND, "--undefine=OFF")
    written = entry("B").encode()
    assert pathlib.Path("out.cc").read_bytes() == data.replace(written, b"// " + written, 1)
    assert sum(isinstance(piece, kernels.Entry) for piece in kernels.split("out.cc")) == 1


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("ai.onnx;Add", "not of the form"),
        ("ai.onnx;x;Add", "'x' is not a version"),
        ("ai.onnx;1;Add Sub", "comma is missing after Add"),
        ("ai.onnx;1;{}", "op's name"),
        ('ai.onnx;1;Add{"inputs": {"0": ["float"]}', "not valid JSON"),
        ('ai.onnx;1;Add{"input": {}}', "cannot read 'input'"),
        ('ai.onnx;1;Add{"inputs": {"x": ["float"]}}', "not an index"),
        ('ai.onnx;1;Add{"inputs": {"0": "float"}}', "not a list of types"),
        ('ai.onnx;1;Add{"inputs": {"0": ["flaot"]}}', "'flaot' is not an element type"),
        (
            'ai.onnx;1;Add{"inputs": {"0": ["float"]}}\n!globally_allowed_types;float',
            "its own types",
        ),
        ("!globally_allowed;float", "directive"),
    ],
)
def test_a_bad_config(opcov, line, problem):
    opcov.write("k.cc", table(entry("Add")))
    opcov.write("ops.config", f"# ops\n{line}")
    message = opcov.error(*COMMAND)
    assert message.startswith("ops.config:2: ")
    assert problem in message
    assert not pathlib.Path("out.cc").exists()
