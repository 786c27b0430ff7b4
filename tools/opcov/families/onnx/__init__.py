"""ONNX: its conventions, its declarations and its models."""

from opcov.plugin import (
    COMPUTES_TRAIT,
    DEFINES,
    DOMAIN,
    DOMAIN_CONSTANTS,
    UNDEFINES,
    Conventions,
    Facts,
    Family,
    Format,
    Settings,
    Unsupported,
    lazy,
)
from opcov.plugin.probes import Prober
from opcov.plugin.starting import Starter

DEFAULT_DOMAIN = "ai.onnx"
VENDOR_DOMAIN = "com.microsoft"
# ONNX Runtime had ops of these names in its own domain before ONNX did, with other inputs.
NAMESAKES = frozenset(
    "Attention CausalConvWithState LinearAttention RotaryEmbedding SwiGLU".split()
)

# In the order of their numbers in a model.
ELEMENT_TYPES = (
    "undefined float uint8 int8 uint16 int16 int32 int64 string bool float16 double uint32 uint64 "
    "complex64 complex128 bfloat16 float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz uint4 "
    "int4 float4e2m1 float8e8m0 uint2 int2 float6e2m3 float6e3m2"
).split()

# The ops that are functions, by the first opset that has a body, for declarations that do not say.
FUNCTIONS_AS_OF = 29
_FUNCTIONS = {
    9: "MeanVarianceNormalization",
    11: "DynamicQuantizeLinear Range",
    12: "Celu GreaterOrEqual LessOrEqual NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss",
    13: "Clip LogSoftmax Softmax",
    14: "HardSwish",
    15: "Bernoulli CastLike",
    16: "LeakyRelu PRelu",
    17: "BlackmanWindow HammingWindow HannWindow LayerNormalization SequenceMap",
    18: "CenterCropPad Elu GroupNormalization HardSigmoid Mish ReduceL1 ReduceL2 ReduceLogSum "
    "ReduceLogSumExp ReduceSumSquare Relu Selu Shrink Softplus Softsign ThresholdedRelu",
    20: "AffineGrid Gelu",
    23: "Attention RMSNormalization RotaryEmbedding",
    24: "Swish",
    27: "CausalConvWithState LinearAttention",
    28: "DepthToSpace SpaceToDepth SwiGLU",
    29: "GeGLU Gemm GroupedMatMul LogCumSumExp Pack Unpack",
}
FUNCTION_SINCE = {
    **{(DEFAULT_DOMAIN, name): n for n, names in _FUNCTIONS.items() for name in names.split()},
    ("ai.onnx.preview", "FlexAttention"): 1,
    **{(VENDOR_DOMAIN, name): 1 for name in ("FastGelu", "Gelu", "QuickGelu")},
}

# The traits of a backend that `check` reads. That of an opset ends in its domain.
RUNTIME_TRAIT = "runtime"
UNREAD_EXTENSIONS_TRAIT = "unread_extensions"
IR_TRAIT = "ir_version"
DECLARED_IR_TRAIT = "declared_ir_version"
OPSET_TRAIT = "opset:"
# ONNX Runtime has this on the CPU, with the value `float`.
CASTS_TRAIT = f"{COMPUTES_TRAIT}float16"

_DOCS = "https://onnx.ai/onnx/operators/onnx_{}_{{op}}.html"
_CHANGELOG = "https://github.com/onnx/onnx/blob/main/docs/Changelog{}{{op}}-{{version}}"
_PROBING = "opcov.families.onnx.probing.session"

ONNX = Conventions(
    families=["onnx"],
    domains=["ai.onnx*", "com.microsoft*"],
    default_domain=DEFAULT_DOMAIN,
    probe_export="opcov probe onnx --export",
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
    places=["indices", "depth", "roi", "grid"],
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


MODEL = Format(
    "onnx",
    ["records"],
    [".onnx"],
    lazy("opcov.families.onnx.models.records"),
    lazy("opcov.families.onnx.models.records", "recognizes"),
    doc="An ONNX model",
)

ORT_MODEL = Format(
    "ort",
    ["records"],
    [".ort"],
    lazy("opcov.families.onnx.models.records"),
    lazy("opcov.families.onnx.models.ort_file", "recognizes"),
    doc="A model in ONNX Runtime's own format",
)


def _finish(facts: Facts, _: Settings) -> None:
    standard = (each.op.name for each in facts.declarations if each.op.domain == DEFAULT_DOMAIN)
    if doubtful := NAMESAKES.intersection(standard):
        lazy("opcov.families.onnx.namesakes", "doubt")(facts, doubtful)


FAMILY = Family(
    formats=[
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
            lazy("opcov.families.onnx.dump"),
            lazy("opcov.families.onnx.dump", "recognizes"),
            [DOMAIN],
            doc="Versions, functions and type constraints, from a live registry",
            lacks="the key `declarations`",
        ),
        MODEL,
        ORT_MODEL,
    ],
    unsupported=[
        Unsupported(
            "an ONNX model as text",
            ["records"],
            [".onnxtxt", ".onnxtext", ".onnxjson"],
            "Load it with `onnx.load`, and save it as .onnx.",
            rb"\s*[<{]?\s*\"?ir_?[vV]ersion\"?\s*:",
        )
    ],
    conventions=[ONNX],
    finishers=[_finish],
    models=dict.fromkeys((MODEL, ORT_MODEL), lazy("opcov.families.onnx.checking.uses", "rules")),
    dumps={
        "onnx": {
            "schemas.json": lazy("opcov.families.onnx.dump", "schemas"),
            "models": lazy("opcov.families.onnx.dump", "models"),
        }
    },
    probers={
        "onnx": Prober(
            "backend",
            ["attributes"],
            *(lazy(_PROBING, name) for name in ("Session", "prepare", "export")),
        )
    },
    devices=["cpu", "cuda"],
    starter=Starter(op_lists={"onnx": lazy("opcov.families.onnx.op_names", "op_list")}),
)


def cast_traits(runtime: str, backend: str) -> dict[str, str]:
    """Returns the traits for the types that a backend computes in others."""
    return {CASTS_TRAIT: "float"} if (runtime, backend.casefold()) == ("onnxruntime", "cpu") else {}
