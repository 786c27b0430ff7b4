"""Runs a model on onnx.reference."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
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
            outputs = ReferenceEvaluator(model).run(None, feeds)
        except (ImportError, MemoryError):
            raise
        except Exception as error:
            raise BackendError(f"{type(error).__name__}: {error}") from error
    declared = [info.type for info in model.graph.output]
    return [_unwrap(*pair) for pair in zip(outputs, declared, strict=True)]


def _unwrap(value: object, declared: onnx.TypeProto) -> object:
    """The evaluator holds an optional bare, or in a list of one if the Optional op made it."""
    if not (declared.HasField("optional_type") and isinstance(value, list) and len(value) == 1):
        return value
    holds_sequence = declared.optional_type.elem_type.HasField("sequence_type")
    return value if holds_sequence and isinstance(value[0], np.ndarray) else value[0]
