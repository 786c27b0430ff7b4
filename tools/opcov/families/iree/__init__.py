"""IREE's lists of the ONNX tests that do not pass."""

from opcov.plugin import Format, lazy

FORMATS = [
    Format(
        "iree-config",
        ["tests", "results"],
        [".json"],
        lazy("opcov.families.iree.config"),
        lazy("opcov.families.iree.config", "recognizes"),
        doc="A config of IREE's ONNX test suite, with its expected failures and its skipped tests",
    )
]
