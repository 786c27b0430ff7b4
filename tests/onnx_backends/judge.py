"""Runs one case on one backend and gives the verdict."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import onnx

from tests.onnx_backends.cases import Tolerance, Value, load_case
from tests.onnx_backends.compare import Difference, differences
from tests.onnx_backends.isolation import isolated
from tests.onnx_backends.unspecified import unspecified
from tests.onnx_backends.verdict import BackendError, Status, UntestableError, Verdict

# Takes a model and its inputs by name, and returns its outputs in the graph's order.
Backend: TypeAlias = Callable[[onnx.ModelProto, Mapping[str, Value]], Sequence[object]]

# An error within this factor of the tolerance, on either side, is borderline.
_MARGIN = 2


def judge(
    backend: Backend, model: Path, seconds: float = 30, atol: Mapping[str, float] | None = None
) -> Verdict:
    """The verdict on the case whose model.onnx is at `model`, given any tolerances by op."""
    return isolated(lambda: _run(backend, model, atol or {}), seconds)


def _run(backend: Backend, model: Path, atol: Mapping[str, float]) -> Verdict:
    case = load_case(model)
    allowed = [atol.get(node.op_type, 0) for node in case.model.graph.node]
    tolerance = Tolerance(case.tolerance.rtol, max([case.tolerance.atol, *allowed]))
    found: list[Difference] = []
    for data in case.data_sets:
        ignored = unspecified(case.model.graph, data)
        try:
            outputs = backend(case.model, data.inputs)
        except BackendError as error:
            return Verdict(Status.FAILED, str(error), str(error.__cause__ or ""))
        except UntestableError as error:
            return Verdict(Status.UNTESTABLE, str(error))
        found += differences(outputs, data.outputs, tolerance, ignored)
    if not found:
        return Verdict(Status.PASSED)
    worst = max(found, key=lambda difference: difference.error)
    borderline = 1 / _MARGIN < worst.error < _MARGIN
    if worst.error <= 1:
        return Verdict(Status.PASSED, "", worst.detail, borderline)
    return Verdict(Status.FAILED, worst.reason, worst.detail, borderline)
