"""Whether an ONNX model will run."""
