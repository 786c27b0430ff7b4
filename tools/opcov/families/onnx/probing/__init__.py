"""Generated tests for every schema and combination of types of the installed onnx."""

from opcov.plugin import library

library("onnx", "onnx", "opcov probe onnx")
