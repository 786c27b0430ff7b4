"""LiteRT, which was TensorFlow Lite."""

from opcov.plugin import Unsupported

# A call with no versions registers version 1.
_MACROS = [
    f"{call}, _{versions}) backend=tflite version=1"
    for call in ("AddBuiltin(BuiltinOperator_{op}", 'AddCustom("op"')
    for versions in ("", ", version", ", start, end")
]

PRESETS = {"macros": {"tflite": {"macros": _MACROS}}}

UNSUPPORTED = [
    Unsupported(
        "a LiteRT (TensorFlow Lite) model",
        ["records"],
        [".tflite"],
        "Add a plug-in for it.",
        rb".{4}TFL3",
    )
]
