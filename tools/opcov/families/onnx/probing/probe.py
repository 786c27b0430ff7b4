"""One probe, and the verdict on a backend's answer to it."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np
import onnx
from onnx import version_converter
from onnx.defs import OpSchema

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnx.probing import compare, values
from opcov.families.onnx.probing.backends import Backend, reference
from opcov.families.onnx.probing.example import Example, schemas
from opcov.families.onnx.probing.plan import Planned
from opcov.plugin import probes
from opcov.plugin.probes import ProbeEnding, ProbeHeading, RefusedError, UntestableError

# An error of up to this many times the tolerance may still be rounding.
_DOUBTFUL = 3
_NO_ANSWER = ProbeEnding(probes.UNJUDGED, "there is no trusted answer")


def heading(schema: OpSchema, opset: int, plan: Planned) -> ProbeHeading:
    """Returns what a probe is of. Its name starts with its op and its opset, as in `Abs-13`."""
    types = [f"{each}={_short(type_)}" for each, type_ in plan.types.items()]
    name = " ".join(filter(None, (f"{schema.name}-{opset}", *types, plan.setting)))
    domain = schema.domain or DEFAULT_DOMAIN
    return ProbeHeading(name, domain, schema.name, str(opset), ", ".join(types), [plan.setting])


def _short(type_: str) -> str:
    kind, inner = values.parts(type_)
    return inner if kind == "tensor" else type_.replace(" ", "")


def made(backend: Backend, schema: OpSchema, opset: int, plan: Planned) -> "Probe | None":
    """Returns a probe, if its model passes ONNX's checker and its strict inference."""
    if not (example := plan.make()):
        return None
    model = example.model(schema, opset)
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return None
    return Probe(backend, schema, opset, plan, example, model)


class Probe:
    """A valid model of one node, with inputs."""

    def __init__(
        self,
        backend: Backend,
        schema: OpSchema,
        opset: int,
        plan: Planned,
        example: Example,
        model: onnx.ModelProto,
    ) -> None:
        self._backend, self._schema, self._opset, self._plan = backend, schema, opset, plan
        self.example, self.model = example, model
        self.heading = heading(schema, opset, plan)

    def run(self) -> object:
        """Returns the backend's outputs."""
        return _run(self._backend, self.model, self.example)

    def judge(self, answer: object) -> ProbeEnding:
        """An answer is wrong only if a second witness agrees with the stated one."""
        assert isinstance(answer, Sequence)
        example = self.example
        if not example.is_answered:
            return _NO_ANSWER
        found = compare.worst(answer, example)
        if found.error <= 1:
            is_open = all(np.all(np.isinf(each.slack)) for each in example.results().values())
            return _NO_ANSWER if is_open else ProbeEnding(probes.PASSED)
        if found.error <= _DOUBTFUL:
            return ProbeEnding(probes.UNJUDGED, "the answer is off by what may be rounding")
        if any(compare.worst(*each).error <= 1 for each in self._witnesses()):
            return ProbeEnding(probes.FAILED, f"wrong answer: {found.reason}")
        return ProbeEnding(
            probes.UNJUDGED, f"{found.reason}, by an answer that has no second witness"
        )

    def files(self) -> dict[str, bytes]:
        """Returns it in ONNX's test layout. An answer that is not known is left out."""
        found = {"model.onnx": self.model.SerializeToString()}
        results = self.example.results() if self.example.is_answered else {}
        for side, ports in ("input", self.example.feeds()), ("output", results):
            for n, (name, port) in enumerate(ports.items()):
                data = values.serialize(name, port.type, port.value)
                found[f"test_data_set_0/{side}_{n}.pb"] = data
        return found

    def _witnesses(self) -> Iterator[tuple[Sequence[object], Example]]:
        """Yields others' outputs, each with the example that they should agree with."""
        example, schema = self.example, self._schema
        if self._backend is not reference.run:
            with contextlib.suppress(RefusedError, UntestableError):
                yield _run(reference.run, self.model, example), example
        # The reference is often wrong at old versions, so ONNX's converter brings the model up.
        newest = max(schemas()[schema.domain, schema.name])
        if newest > schema.since_version and not schema.domain:
            with contextlib.suppress(RuntimeError, RefusedError, version_converter.ConvertError):
                newer = version_converter.convert_version(self.model, newest)
                yield _run(reference.run, newer, example), example
        if control := self._plan.control():
            model = control.model(schema, self._opset)
            if model != self.model:
                with contextlib.suppress(RefusedError, UntestableError):
                    yield _run(self._backend, model, control), control


def _run(backend: Backend, model: onnx.ModelProto, example: Example) -> Sequence[object]:
    """A backend gets copies, since it may write to its inputs."""
    return backend(model, {name: _copy(each.value) for name, each in example.feeds().items()})


def _copy(value: values.Value) -> values.Value:
    return [each.copy() for each in value] if isinstance(value, list) else value.copy()
