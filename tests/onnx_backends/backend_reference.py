"""Runs a model on onnx.reference."""

import warnings
from collections.abc import Mapping, Sequence

import onnx

# The evaluator imports these on first use. Here they load once for all cases, and a missing
# Pillow is not taken for a fault of ImageDecoder.
import onnx.reference.ops
import PIL.Image  # noqa: F401
from onnx.reference import ReferenceEvaluator

from tests.onnx_backends.cases import Value
from tests.onnx_backends.verdict import BackendError


def run(model: onnx.ModelProto, inputs: Mapping[str, Value]) -> Sequence[object]:
    feeds = dict(inputs)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return list(ReferenceEvaluator(model).run(None, feeds))
        except (ImportError, MemoryError):
            raise
        except Exception as error:
            raise BackendError(f"{type(error).__name__}: {error}") from error
