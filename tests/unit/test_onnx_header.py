"""The reader of ONNX's operator set headers."""

import pathlib

import pytest

from opcov.families.onnx import header
from opcov.model.errors import InputError
from opcov.model.source import Source
from tests.support import reader_options

CLASS = "class ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "sets.h"
        path.write_bytes(text.encode())
        facts = header.read(Source(path, "sets.h"), reader_options(**options))
        return [
            (each.op.domain, each.op.name, [s.since for s in each.schemas], each.origin.line)
            for each in facts.declarations
        ]

    return read


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_declarations(read, ending):
    lines = [
        f"\ufeff{CLASS}(Onnx, 13, Abs);",
        f"{CLASS} (Onnx,",
        "    6, Abs);",
        f"// {CLASS}(Onnx, 1, Commented);",
        "#if 0",
        f"{CLASS}(Onnx, 1, Dead);",
        "#elif defined(ONNX_ML)",
        f"{CLASS}(OnnxML, 1, Scaler); {CLASS}(OnnxML, 1, Scaler);",
        "#endif",
        "fn(GetOpSchema<ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Onnx, 1, Used)>());",
    ]
    assert read(ending.join(lines)) == [
        ("ai.onnx", "Abs", [6, 13], 1),
        ("ai.onnx.ml", "Scaler", [1], 8),
    ]


@pytest.mark.parametrize(
    ("op", "domain"), [("Adam", "ai.onnx.preview.training"), ("FlexAttention", "ai.onnx.preview")]
)
def test_the_preview_header_holds_two_domains(read, op, domain):
    text = f"class ONNX_PREVIEW_OPERATOR_SET_SCHEMA_CLASS_NAME(1, {op});"
    assert read(text) == [(domain, op, [1], 1)]


@pytest.mark.parametrize(("given", "domain"), [("", "Mine"), ("com.example", "com.example")])
def test_an_unknown_operator_set(read, given, domain):
    assert read(f"{CLASS}(Mine, 1, A);", domain=given) == [(domain, "A", [1], 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"/* {CLASS}(Onnx, 1, A); */", "sets.h: the header declares no op"),
        (f"\n{CLASS}(Onnx, x, A);", "sets.h:2: 'x' is not a version"),
        (f"{CLASS}(Onnx, 1);", "sets.h:1: cannot read the arguments"),
        (f"{CLASS}(Onnx, (1), A);", "sets.h:1: cannot read the arguments"),
        ("class ONNX_ODD_OPERATOR_SET_SCHEMA_CLASS_NAME(1, A);", "not a known schema class"),
    ],
)
def test_bad_input(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_onnx_headers_agree_with_its_registry():
    onnx = pytest.importorskip("onnx")
    found = set()
    for name in ("operator_sets.h", "operator_sets_ml.h"):
        source = Source(pathlib.Path(onnx.__file__).parent / "defs" / name, name)
        for each in header.read(source, reader_options()).declarations:
            found |= {(each.op.domain, each.op.name, schema.since) for schema in each.schemas}
    assert found == {
        (schema.domain or "ai.onnx", schema.name, schema.since_version)
        for schema in onnx.defs.get_all_schemas_with_history()
        if schema.domain in ("", "ai.onnx.ml")
    }


def test_a_folder_may_hold_headers_that_declare_no_op(opcov):
    opcov.write("defs/operator_sets.h", f"{CLASS}(Onnx, 6, Abs);\n")
    opcov.write("defs/schema.h", f"#define SCHEMA(op, set, n) \\\n  {CLASS}(set, n, op);\n")
    opcov.write("defs/training.h", f"/*\n{CLASS}(OnnxTraining, 1, Adam);\n*/\nclass OpSet {{}};\n")
    opcov.write("k.csv", "op,backend\nAbs,cpu\n")
    assert list(opcov.cells("--declared=defs", "--kernels=k.csv")) == [("Abs", "cpu")]


def test_an_export_macro_before_the_name(read):
    exported = CLASS.replace("class", "class ONNX_API")
    assert read(f"{exported}(Onnx, 6, Abs);") == [("ai.onnx", "Abs", [6], 1)]


def test_a_wrapper_that_declares_is_not_passed_over(read):
    with pytest.raises(InputError, match=r"sets\.h:3: DECL declares a schema"):
        read(f"#define DECL(op) {CLASS}(Onnx, 1, op)\n{CLASS}(Onnx, 6, Abs);\nDECL(Relu);")
