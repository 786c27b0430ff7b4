"""ONNX Runtime: its kernel tables, and its reduced builds."""

from opcov.families.onnx import DEFAULT_DOMAIN, MODEL, ORT_MODEL
from opcov.plugin import (
    C_SUFFIXES,
    DEFINES,
    DOMAIN_CONSTANTS,
    UNDEFINES,
    Family,
    Format,
    Option,
    Reducer,
    lazy,
)
from opcov.plugin.starting import Sign, Starter, Table

PRESET = Option(
    "preset",
    "Settles the build options of ONNX Runtime's sources as its default x86-64 build does, with "
    "every provider on. `defines` and `undefines` override it. A search for kernels is then for "
    "C++ alone, and one for declarations passes over plain lists.",
    "",
    choices=["onnxruntime"],
)

LINKER = "onnxruntime"
INCLUDES_LINKER, DOMAINS_LINKER = "onnxruntime-includes", "onnxruntime-domains"

KNOWN_DOMAINS = {
    "kOnnxDomain": DEFAULT_DOMAIN,
    "kOnnxDomainAlias": DEFAULT_DOMAIN,
    "ONNX_DOMAIN": DEFAULT_DOMAIN,
    "kMIGraphXDomain": DEFAULT_DOMAIN,
    "kMLDomain": "ai.onnx.ml",
    "kMSDomain": "com.microsoft",
    "kMSAutoMLDomain": "com.microsoft.automl",
    "kMSDmlDomain": "com.microsoft.dml",
    "kMSExperimentalDomain": "com.microsoft.experimental",
    "kMSFeaturizersDomain": "com.microsoft.mlfeaturizers",
    "kMSNchwcDomain": "com.microsoft.nchwc",
    "kMSInternalNHWCDomain": "com.ms.internal.nhwc",
    "kNGraphDomain": "com.intel.ai",
    "kPytorchAtenDomain": "org.pytorch.aten",
    "kVitisAIDomain": "com.xilinx",
    "kDynamicDomainByCreate": "xnnpack",
}

IGNORE_TYPES = Option("ignore_types", "Reduce by ops and opsets alone.", False)
ALL_ENTRIES = Option(
    "all_entries",
    "Also reduce the contrib entries that the runtime's own reducer always keeps.",
    False,
)
TYPE_CONTROL, EXTENDED_MINIMAL = "type-control", "extended-minimal"

_REDUCER = Reducer(
    lazy("opcov.families.onnxruntime.reducing.reducer", "reduce"),
    [IGNORE_TYPES, ALL_ENTRIES, DEFINES, UNDEFINES, DOMAIN_CONSTANTS],
    rewrites={
        TYPE_CONTROL: "op_kernel_type_control_overrides.inc, to fill in with the config's types"
    },
    reads={
        EXTENDED_MINIMAL: "layout_transformation_potentially_added_ops.h, to keep the ops that the "
        "optimizers of an extended minimal build can add"
    },
)

FAMILY = Family(
    formats=[
        Format(
            "cpp",
            ["kernels"],
            C_SUFFIXES,
            lazy("opcov.families.onnxruntime.reading.tree"),
            lazy("opcov.families.onnxruntime.reading.tree", "recognizes"),
            [DEFINES, UNDEFINES, DOMAIN_CONSTANTS, PRESET],
            doc="ONNX Runtime's kernels: their tables, definitions, helpers and op builders",
            only_with=PRESET,
        ),
        Format(
            "onnxruntime-schemas",
            ["declared"],
            [".cc", ".cpp"],
            lazy("opcov.families.onnxruntime.reading.tree", "read_schemas"),
            lazy("opcov.families.onnxruntime.reading.tree", "recognizes_schemas"),
            [DEFINES, UNDEFINES, DOMAIN_CONSTANTS, PRESET],
            doc="The schemas that ONNX Runtime's sources define",
            tree_with=PRESET,
        ),
    ],
    presets={
        "domain_constants": KNOWN_DOMAINS,
        # What the macros in its API structs declare, for headers that take them from another.
        "struct": {
            "ORT_API2_STATUS(member, ...)": "void (*member)()",
            "ORT_API_T(result, member, ...)": "void (*member)()",
            "ORT_CLASS_RELEASE(type)": "void (*Release##type)()",
        },
    },
    linkers={
        LINKER: lazy("opcov.families.onnxruntime.linking.linker", "link"),
        INCLUDES_LINKER: lazy("opcov.families.onnxruntime.linking.linker", "link_includes"),
        DOMAINS_LINKER: lazy("opcov.families.onnxruntime.linking.linker", "link_domains"),
    },
    installed=dict.fromkeys(
        (MODEL, ORT_MODEL), lazy("opcov.families.onnxruntime.dump", "installed")
    ),
    listings={"config": lazy("opcov.families.onnxruntime.reducing.required_ops", "config")},
    reducer=_REDUCER,
    dumps={
        "onnxruntime": {
            "schemas.json": lazy("opcov.families.onnxruntime.dump", "schemas"),
            "kernels.csv": lazy("opcov.families.onnxruntime.dump", "kernels"),
        }
    },
    starter=Starter(
        [
            Sign(
                r"_execution_provider\.cc$",
                b"BuildKernelCreateInfo",
                lambda paths: [
                    Table(
                        "kernels", {"srcs": [paths[0].partition("/")[0]], "preset": "onnxruntime"}
                    )
                ],
                "onnx",
            )
        ]
    ),
)
