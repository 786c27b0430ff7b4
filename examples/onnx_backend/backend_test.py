"""ONNX's node tests on ONNX Runtime. Name your own backend's module in place of that one."""

import onnx.backend.test
import onnxruntime.backend

_ALL = onnx.backend.test.BackendTest(onnxruntime.backend, __name__).test_cases

OnnxBackendNodeModelTest = _ALL["OnnxBackendNodeModelTest"]
