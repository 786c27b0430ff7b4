"""ONNX: its conventions, its declarations and its models."""

from opcov.plugin import (
    DEFINES,
    DOMAIN,
    DOMAIN_CONSTANTS,
    UNDEFINES,
    Conventions,
    Format,
    Unsupported,
    lazy,
)

DEFAULT_DOMAIN = "ai.onnx"

# In the order of their numbers in a model.
ELEMENT_TYPES = (
    "undefined float uint8 int8 uint16 int16 int32 int64 string bool float16 double uint32 uint64 "
    "complex64 complex128 bfloat16 float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz uint4 "
    "int4 float4e2m1 float8e8m0 uint2 int2"
).split()

_DOCS = "https://onnx.ai/onnx/operators/onnx_{}_{{op}}.html"
_CHANGELOG = "https://github.com/onnx/onnx/blob/main/docs/Changelog{}{{op}}-{{version}}"

ONNX = Conventions(
    families=["onnx"],
    domains=["ai.onnx*", "com.microsoft*"],
    default_domain=DEFAULT_DOMAIN,
    op_links={
        DEFAULT_DOMAIN: _DOCS.format(""),
        "ai.onnx.ml": _DOCS.format("aionnxml"),
        "ai.onnx.preview": _DOCS.format("aionnxpreview"),
        "ai.onnx.preview.training": _DOCS.format("aionnxpreviewtraining"),
    },
    schema_links={
        DEFAULT_DOMAIN: _CHANGELOG.format(".md#"),
        "ai.onnx.ml": _CHANGELOG.format("-ml.md#ai.onnx.ml."),
        "ai.onnx.preview": _CHANGELOG.format(".md#ai.onnx.preview."),
        "ai.onnx.preview.training": _CHANGELOG.format(".md#ai.onnx.preview.training."),
    },
    constants=["Constant"],
    element_types=ELEMENT_TYPES,
    # ONNX Runtime's C++ types.
    type_spellings={
        "mlfloat16": "float16",
        "int4x2": "int4",
        "uint4x2": "uint4",
        "int2x4": "int2",
        "uint2x4": "uint2",
        "float4e2m1x2": "float4e2m1",
    },
    type_wrapper="tensor",
)

CONVENTIONS = [ONNX]

MODEL = Format(
    "onnx",
    ["records"],
    [".onnx"],
    lazy("opcov.families.onnx.records"),
    lazy("opcov.families.onnx.records", "recognizes"),
    doc="An ONNX model",
)

FORMATS = [
    Format(
        "onnx-header",
        ["declared"],
        [".h", ".hpp"],
        lazy("opcov.families.onnx.header"),
        lazy("opcov.families.onnx.header", "recognizes"),
        [DOMAIN, DEFINES, UNDEFINES, DOMAIN_CONSTANTS],
        doc="ONNX's `operator_sets.h`, `operator_sets_ml.h` or `operator_sets_preview.h`",
    ),
    Format(
        "schema-dump",
        ["declared"],
        [".json"],
        lazy("opcov.families.onnx.schema_dump"),
        lazy("opcov.families.onnx.schema_dump", "recognizes"),
        [DOMAIN],
        doc="Versions, functions and type constraints, from a live registry",
        lacks="the key `declarations`",
    ),
    MODEL,
]

# The formats that `opcov check` takes, each with what returns its `ModelRules`.
MODELS = [(MODEL, lazy("opcov.families.onnx.uses", "rules"))]

DUMPS = {
    "onnx": {
        "schemas.json": lazy("opcov.families.onnx.dump", "schemas"),
        "models": lazy("opcov.families.onnx.dump", "models"),
    }
}

UNSUPPORTED = [
    Unsupported(
        "an ONNX model as text",
        ["records"],
        [".onnxtxt", ".onnxtext", ".onnxjson"],
        "Load it with `onnx.load`, and save it as .onnx.",
        rb"\s*[<{]?\s*\"?ir_?[vV]ersion\"?\s*:",
    )
]
