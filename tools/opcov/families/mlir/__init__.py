"""MLIR dialects, whose ops are defined in TableGen."""

from opcov.plugin import DEFINES, DOMAIN, UNDEFINES, Family, Format, lazy

LINKER = "tablegen"

FAMILY = Family(
    formats=[
        Format(
            "tablegen",
            ["declared"],
            [".td", ".td.inc"],
            lazy("opcov.families.mlir.ops"),
            lazy("opcov.families.mlir.ops", "recognizes"),
            [DOMAIN, DEFINES, UNDEFINES],
            doc="The ops of an MLIR dialect, in TableGen",
        )
    ],
    linkers={LINKER: lazy("opcov.families.mlir.linking", "link")},
)
