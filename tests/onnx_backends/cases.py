"""Reads an ONNX node test: a model, and data sets of inputs and expected outputs."""

import json
from pathlib import Path
from typing import NamedTuple

import onnx

from opcov.families.onnx.probing import node_tests
from opcov.families.onnx.probing.compare import Tolerance
from opcov.families.onnx.probing.values import Value


class DataSet(NamedTuple):
    """Values by name, in the order of the graph's inputs and outputs."""

    inputs: dict[str, Value]
    outputs: dict[str, Value]


class Case(NamedTuple):
    model: onnx.ModelProto
    data_sets: list[DataSet]
    tolerance: Tolerance


def load_case(path: Path) -> Case:
    """Reads the model at `path` and the files beside it."""
    model = onnx.load(path)
    inputs, outputs = (
        [each.name for each in side] for side in (model.graph.input, model.graph.output)
    )
    data_sets = [
        DataSet(dict(zip(inputs, given, strict=True)), dict(zip(outputs, wanted, strict=True)))
        for given, wanted in node_tests.stored(path.parent, model.graph)
    ]
    if not data_sets:
        raise FileNotFoundError(f"{path}: no test_data_set_* folder lies beside the model")
    settings = path.with_name("data.json")
    own = json.loads(settings.read_bytes()) if settings.exists() else {}
    return Case(
        model, data_sets, Tolerance(**{key: own[key] for key in own.keys() & {"rtol", "atol"}})
    )
