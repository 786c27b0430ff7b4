"""Reads one file of ONNX Runtime's sources at a time."""
