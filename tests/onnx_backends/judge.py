"""Runs node tests on a backend, in the workers and with the comparison of `opcov probe`."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from opcov.families.onnx.probing import backends
from opcov.families.onnx.probing.compare import differences
from opcov.families.onnx.probing.example import Port
from opcov.plugin import probes
from opcov.probe.pool import Limits, Pool
from tests.onnx_backends.backends import OWN_TOLERANCES
from tests.onnx_backends.cases import load_case
from tests.onnx_backends.locales import english_locale
from tests.onnx_backends.unspecified import unspecified
from tests.onnx_backends.verdict import Status, Verdict

# An error within this factor of the tolerance, on either side, is borderline.
_MARGIN = 2
_BORDERLINE = "borderline "
_STATUSES = {probes.PASSED: Status.PASSED, probes.UNJUDGED: Status.UNTESTABLE}


def judge_named(name: str, models: Mapping[str, Path]) -> dict[str, Verdict]:
    """The verdicts of one of our backends."""
    backend = backends.load(probes.Target(name, __import__))
    return judge(backend, models, OWN_TOLERANCES.get(name, {}))


def judge(
    backend: backends.Backend, models: Mapping[str, Path], atol: Mapping[str, float]
) -> dict[str, Verdict]:
    """The verdict on each case, given the path of its model.onnx and any tolerances by op."""
    session = _Session(
        {name: functools.partial(_Case, backend, name, path, atol) for name, path in models.items()}
    )
    verdicts = {}
    for heading, ended in Pool("node tests", lambda: session, list, Limits(1, 30, 2048)).run():
        outcome = ended.outcome.removeprefix(_BORDERLINE)
        reason, _, detail = ended.reason.partition("\n")
        status = _STATUSES.get(outcome, Status.FAILED)
        verdicts[heading.name] = Verdict(status, reason, detail, outcome != ended.outcome)
    return verdicts


class _Case:
    def __init__(
        self, backend: backends.Backend, name: str, path: Path, atol: Mapping[str, float]
    ) -> None:
        self._backend, self._case = backend, load_case(path)
        own = self._case.tolerance
        allowed = [atol.get(node.op_type, 0) for node in self._case.model.graph.node]
        self._tolerance = own._replace(atol=max([own.atol, *allowed]))
        self.heading = probes.ProbeHeading(name, "", "", "", "")

    def run(self) -> list[Sequence[object]]:
        model = self._case.model
        with english_locale(model):
            return [self._backend(model, data.inputs) for data in self._case.data_sets]

    def judge(self, answer: object) -> probes.ProbeEnding:
        found = []
        for outputs, data in zip(answer, self._case.data_sets, strict=True):
            masks = unspecified(self._case.model.graph, data)
            wanted = {
                name: Port("", value, np.where(masks.get(name, False), math.inf, 0))
                for name, value in data.outputs.items()
            }
            found += differences(outputs, wanted, self._tolerance)
        if not found:
            return probes.ProbeEnding(probes.PASSED)
        worst = max(found, key=lambda difference: difference.error)
        near = _BORDERLINE if 1 / _MARGIN < worst.error < _MARGIN else ""
        if worst.error <= 1:
            return probes.ProbeEnding(near + probes.PASSED, f"\n{worst.detail}")
        return probes.ProbeEnding(near + probes.FAILED, f"{worst.reason}\n{worst.detail}")


class _Session:
    def __init__(self, cases: Mapping[str, Callable[[], _Case]]) -> None:
        self._cases = cases

    def batches(self) -> list[probes.Batch]:
        return [probes.Batch([name], name) for name in self._cases]

    def probes(self, batch: probes.Batch) -> list[Callable[[], _Case]]:
        return [self._cases[batch.names[0]]]
