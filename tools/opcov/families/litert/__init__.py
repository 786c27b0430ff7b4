"""LiteRT, which was TensorFlow Lite, and tflite-micro: their schema, resolvers and models."""

from collections.abc import Sequence

from opcov.plugin import C_SUFFIXES, DEFINES, UNDEFINES, Conventions, Family, Format, lazy
from opcov.plugin.starting import Sign, Starter, Table

LITERT = Conventions(families=["litert"], versions_per_op=True)

# A trait: the backend has custom ops whose names the inputs do not give.
UNNAMED_CUSTOM_OPS = "unnamed_custom_ops"

MODEL = Format(
    "tflite",
    ["records"],
    [".tflite"],
    lazy("opcov.families.litert.models.records"),
    lazy("opcov.families.litert.models.records", "recognizes"),
    doc="A LiteRT (TensorFlow Lite) model",
    only_recognized=True,
)


def _tables(paths: Sequence[str]) -> list[Table]:
    schemas = [each for each in paths if each.endswith(".fbs")]
    resolvers = [each for each in paths if each not in schemas]
    declared = [Table("declared", {"srcs": [min(schemas, key=len)]})] if schemas else []
    return (
        [*declared, *(Table("kernels", {"srcs": [each]}) for each in resolvers)]
        if resolvers
        else []
    )


_SIGN = Sign(
    r"/(?:schema\.fbs|kernels/register\.cc|micro_mutable_op_resolver\.h)$",
    b"BuiltinOperator",
    _tables,
)

FAMILY = Family(
    formats=[
        Format(
            "litert-schema",
            ["declared"],
            [".fbs", ".h", ".py"],
            lazy("opcov.families.litert.schema"),
            lazy("opcov.families.litert.schema", "recognizes"),
            [DEFINES, UNDEFINES],
            doc="LiteRT's `schema.fbs`, `builtin_ops.h`, `schema_generated.h` or "
            "`schema_py_generated.py`",
            only_recognized=True,
        ),
        Format(
            "litert-resolver",
            ["kernels"],
            C_SUFFIXES,
            lazy("opcov.families.litert.resolvers.resolver"),
            lazy("opcov.families.litert.resolvers.recognition", "recognizes"),
            [DEFINES, UNDEFINES],
            doc="An op resolver of LiteRT or tflite-micro, or a program's calls of one",
            only_recognized=True,
        ),
        MODEL,
    ],
    presets={
        "macros": {
            "tflite": {
                "calls": ["AddBuiltin", "AddCustom"],
                "reader": lazy("opcov.families.litert.resolvers.calls", "ResolverCalls"),
            }
        }
    },
    linkers={
        "litert-opcodes": lazy("opcov.families.litert.models.opcodes", "link"),
        "litert-borrowing": lazy("opcov.families.litert.resolvers.linking", "link_borrowing"),
        "litert-methods": lazy("opcov.families.litert.resolvers.linking", "link_methods"),
    },
    models={MODEL: lazy("opcov.families.litert.models.judge", "rules")},
    listings={"resolver": lazy("opcov.families.litert.models.listing", "header")},
    starter=Starter([_SIGN]),
)
