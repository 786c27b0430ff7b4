"""The node tests of the installed onnx that have just one node, as examples."""

import collections
import contextlib
import functools
import pathlib
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.backend.test import loader

from opcov.families.onnx.probing import values
from opcov.families.onnx.probing.example import Example, Port, schemas
from opcov.families.onnx.probing.values import Value
from opcov.plugin import InputError

# A larger test is slow in the reference, and shows no more.
_MOST_ELEMENTS = 10_000


@functools.cache
def index() -> dict[tuple[str, str], list[tuple[onnx.ModelProto, Any]]]:
    """Returns each op's tests. Older wheels hold them as files, and newer ones make them."""
    cases = []
    with warnings.catch_warnings(), contextlib.suppress(FileNotFoundError):
        # Making the cases also computes their outputs, some of which overflow on purpose.
        warnings.simplefilter("ignore")
        cases = loader.load_model_tests(kind="node")
    if not cases:
        problem = "this copy of onnx lacks its node tests, from which the probes are made"
        raise InputError("opcov probe onnx", problem, "Install onnx's own wheel, from PyPI.")
    found = collections.defaultdict(list)
    for case in sorted(cases, key=lambda each: each.name):
        if "_expanded" not in case.name:
            model = case.model or onnx.load(pathlib.Path(case.model_dir, "model.onnx"))
            if len(nodes := model.graph.node) == 1:
                found[nodes[0].domain, nodes[0].op_type].append((model, case))
    return dict(found)


def examples(op: tuple[str, str]) -> list[Example]:
    """Returns those of an op that are small, in the order of their names."""
    found = []
    for model, case in index().get(op, ()):
        graph, ports = model.graph, {}
        data = case.data_sets[0] if case.data_sets else stored(case.model_dir, graph)[0]
        for infos, own in zip((graph.input, graph.output), data, strict=True):
            for info, value in zip(infos, own, strict=True):
                ports[info.name] = Port(values.spell(info.type), _plain(value))
        (node,) = graph.node
        if all(getattr(each.value, "size", 0) <= _MOST_ELEMENTS for each in ports.values()):
            opset = max(each.version for each in model.opset_import if each.domain == op[0])
            found.append(
                Example(
                    _ports(node.input, ports),
                    _ports(node.output, ports),
                    {each.name: helper.get_attribute_value(each) for each in node.attribute},
                    max(version for version in schemas()[op] if version <= opset),
                )
            )
    return found


def stored(folder: str | pathlib.Path, graph: onnx.GraphProto) -> list[list[list[Value]]]:
    """Reads the inputs and the outputs of each data set that lies beside a model."""
    return [
        [
            [
                values.parse((data_set / f"{side}_{n}.pb").read_bytes(), info.type)
                for n, info in enumerate(infos)
            ]
            for side, infos in (("input", graph.input), ("output", graph.output))
        ]
        for data_set in sorted(pathlib.Path(folder).glob("test_data_set_*"))
    ]


def _ports(names: Sequence[str], ports: dict[str, Port]) -> list[Port | None]:
    found = [ports.get(name) for name in names]
    while found and not found[-1]:
        found.pop()
    return found


def _plain(value: Any) -> Value:
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value).copy()
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if value is None:
        return None
    array = np.array(value, order="C")
    return array.astype(object) if array.dtype.kind == "U" else array
