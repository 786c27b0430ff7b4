"""What `opcov probe` calls: the probes of every schema, on one backend."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Mapping

from onnx.defs import OpSchema

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnx.probing import backends, node_tests, plan, probe
from opcov.families.onnx.probing.backends import reference
from opcov.families.onnx.probing.example import schemas
from opcov.plugin import InputError, choose_among, excerpt
from opcov.plugin.probes import Batch, Target

# Many backends take no model that is older than this, whatever its ops.
_OLDEST_USUAL_OPSET, _USUAL_OPSET = 7, 13


class Session:
    """A backend that is open. Each batch is one op's schema at one opset."""

    def __init__(self, target: Target) -> None:
        self._backend = backends.load(target)

    def batches(self) -> list[Batch]:
        """Returns a batch for each schema that a model may use."""
        return [
            Batch(
                _names(schema),
                (schema.domain, schema.name, schema.since_version, opset),
                ((schema.domain or DEFAULT_DOMAIN, schema.name), schema.since_version),
            )
            for schema, opset in _probed()
        ]

    def probes(self, batch: Batch) -> list[Callable[[], probe.Probe | None]]:
        """Returns what makes each probe of a batch."""
        assert isinstance(batch.key, tuple)
        domain, op, version, opset = batch.key
        schema = schemas()[domain, op][version]
        make = functools.partial(probe.made, self._backend, schema, opset)
        return [functools.partial(make, each) for each in plan.planned(schema)]


def prepare() -> None:
    """Loads what all the workers share."""
    schemas()
    node_tests.index()


def export(name: str) -> Mapping[str, bytes]:
    """Returns the files of the probe of a name, as its table or a report's page spells it."""
    op, known = name.strip().partition("-")[0].lower(), []
    for schema, opset in _probed():
        if op in map(str.lower, _names(schema)):
            for each in plan.planned(schema):
                if made := probe.made(reference.run, schema, opset, each):
                    known.append(made.heading.name)
                    if _essence(known[-1], schema) == _essence(name, schema):
                        return made.files()
    remedy = choose_among(name, known, 3) if known else "Give a value of the column `name`."
    raise InputError("--export", f"there is no probe {excerpt(name)}", remedy)


def _essence(name: str, schema: OpSchema) -> set[str]:
    """Returns the words of a probe's name, less its op and the types that are no choice."""
    fixed = {c.type_param_str for c in schema.type_constraints if len(c.allowed_type_strs) == 1}
    words = re.sub(r"tensor\((\w+)\)", r"\1", name).partition("-")[2].split()
    return {word for word in words if word.partition("=")[0] not in fixed}


def _probed() -> Iterator[tuple[OpSchema, int]]:
    """Yields each schema at its first opset and, if that is a very old one, at a later one too."""
    for (domain, _), own in schemas().items():
        for version, following in itertools.pairwise([*own, _USUAL_OPSET + 1]):
            if not own[version].deprecated:
                yield own[version], version
                later = min(following - 1, _USUAL_OPSET)
                if not domain and version < _OLDEST_USUAL_OPSET <= later:
                    yield own[version], later


def _names(schema: OpSchema) -> list[str]:
    domain = schema.domain or DEFAULT_DOMAIN
    return [schema.name, f"{domain}:{schema.name}", f"{domain}.{schema.name}"]
