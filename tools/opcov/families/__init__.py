"""One folder for each source of inputs.

A family's `__init__` states its `FAMILY` just as a plug-in does, and imports no reader.
"""

FAMILIES = (
    "bazel",
    "bindings",
    "caffe2",
    "ggml",
    "iree",
    "litert",
    "mlir",
    "onnx",
    "onnxjs",
    "onnxruntime",
    "pytorch",
    "runners",
    "source",
    "tables",
    "tensorflow",
)
