"""Runs a model on onnx.reference."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import onnx

# The evaluator would import these on first use, in each worker.
import onnx.reference.ops
from onnx.reference import ReferenceEvaluator

from opcov.families.onnx.probing.backends import AT_LOAD, AT_RUN, refusal
from opcov.families.onnx.probing.values import Value
from opcov.plugin.probes import UntestableError


def run(model: onnx.ModelProto, inputs: Mapping[str, Value]) -> Sequence[object]:
    """Returns the outputs."""
    when = AT_LOAD
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            evaluator = ReferenceEvaluator(model)
            when = AT_RUN
            outputs = evaluator.run(None, dict(inputs))
        except MemoryError:
            raise
        except ImportError as error:
            raise UntestableError(f"not run: {error}") from error
        except Exception as error:
            raise refusal(when, f"{type(error).__name__}: {error}") from error
    declared = [info.type for info in model.graph.output]
    return [_unwrap(*pair) for pair in zip(outputs, declared, strict=True)]


def _unwrap(value: object, declared: onnx.TypeProto) -> object:
    """The evaluator holds an optional bare, or in a list of one if the Optional op made it."""
    if not (declared.HasField("optional_type") and isinstance(value, list) and len(value) == 1):
        return value
    holds_sequence = declared.optional_type.elem_type.HasField("sequence_type")
    return value if holds_sequence and isinstance(value[0], np.ndarray) else value[0]
