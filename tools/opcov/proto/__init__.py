"""Facts, reports and ONNX models as messages. `//tools/dev:protos` regenerates the code."""
