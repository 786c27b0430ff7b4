"""Measures opcov against ONNX Runtime's own answers."""
