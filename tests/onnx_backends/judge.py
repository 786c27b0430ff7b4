"""Runs one case on one backend and gives the verdict."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import onnx

from tests.onnx_backends.cases import Value, load_case
from tests.onnx_backends.compare import Difference, differences
from tests.onnx_backends.isolation import isolated
from tests.onnx_backends.randomness import random_values
from tests.onnx_backends.verdict import BackendError, Status, UntestableError, Verdict

# Takes a model and its inputs by name, and returns its outputs in the graph's order.
Backend: TypeAlias = Callable[[onnx.ModelProto, Mapping[str, Value]], Sequence[object]]

# An error within this factor of the tolerance, on either side, is borderline.
_MARGIN = 2


def judge(backend: Backend, model: Path, seconds: float = 30) -> Verdict:
    return isolated(lambda: _run(backend, model), seconds)


def _run(backend: Backend, model: Path) -> Verdict:
    case = load_case(model)
    found: list[Difference] = []
    for data in case.data_sets:
        random = random_values(case.model.graph, data.inputs)
        try:
            outputs = backend(case.model, data.inputs)
        except BackendError as error:
            return Verdict(Status.FAILED, str(error), str(error.__cause__ or ""))
        except UntestableError as error:
            return Verdict(Status.UNTESTABLE, str(error))
        found += differences(outputs, data.outputs, case.tolerance, random)
    if not found:
        return Verdict(Status.PASSED)
    worst = max(found, key=lambda difference: difference.error)
    detail = f"{worst.detail} ({worst.error:.3g} times the tolerance)"
    borderline = 1 / _MARGIN < worst.error < _MARGIN
    if worst.error <= 1:
        return Verdict(Status.PASSED, "", detail, borderline)
    return Verdict(Status.FAILED, worst.reason, detail, borderline)
