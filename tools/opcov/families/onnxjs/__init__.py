"""ONNX.js and ONNX Runtime Web."""

from opcov.plugin import DOMAIN, Family, Format, lazy
from opcov.plugin.starting import Sign, Starter, Table

FAMILY = Family(
    formats=[
        Format(
            "resolve-rules",
            ["kernels"],
            [".ts", ".js", ".mjs", ".cjs"],
            lazy("opcov.families.onnxjs.resolve_rules"),
            lazy("opcov.families.onnxjs.resolve_rules", "recognizes"),
            [DOMAIN],
            doc="The `op-resolve-rules` of ONNX.js and ONNX Runtime Web",
        )
    ],
    starter=Starter(
        [
            Sign(
                r"/op-resolve-rules\.[jt]s$",
                b"RESOLVE_RULES",
                lambda paths: [Table("kernels", {"srcs": paths})],
                "onnx",
            )
        ]
    ),
)
