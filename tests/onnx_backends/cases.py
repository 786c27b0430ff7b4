"""Reads an ONNX node test: a model, and data sets of inputs and expected outputs."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy.typing as npt
import onnx
from onnx import numpy_helper

Tensor: TypeAlias = npt.NDArray[Any]
# A tensor, a sequence or an empty optional. An optional that holds a value is that value.
Value: TypeAlias = "Tensor | list[Value] | None"


@dataclasses.dataclass(frozen=True)
class DataSet:
    """Values by name, in the order of the graph's inputs and outputs."""

    inputs: dict[str, Value]
    outputs: dict[str, Value]


@dataclasses.dataclass(frozen=True)
class Tolerance:
    """The defaults are those of ONNX's own test loader."""

    rtol: float = 1e-3
    atol: float = 1e-7


@dataclasses.dataclass(frozen=True)
class Case:
    model: onnx.ModelProto
    data_sets: list[DataSet]
    tolerance: Tolerance


def load_case(path: Path) -> Case:
    """Reads the model at `path` and the files beside it."""
    model = onnx.load(path)
    data_sets = [
        DataSet(
            _read_values(folder, "input", model.graph.input),
            _read_values(folder, "output", model.graph.output),
        )
        for folder in sorted(path.parent.glob("test_data_set_*"))
    ]
    if not data_sets:
        raise FileNotFoundError(f"{path}: no test_data_set_* folder lies beside the model")
    return Case(model, data_sets, _read_tolerance(path.with_name("data.json")))


def _read_tolerance(path: Path) -> Tolerance:
    data = json.loads(path.read_bytes()) if path.exists() else {}
    return Tolerance(**{key: data[key] for key in ("rtol", "atol") if key in data})


def _read_values(folder: Path, kind: str, infos: Sequence[onnx.ValueInfoProto]) -> dict[str, Value]:
    return {
        info.name: _parse((folder / f"{kind}_{index}.pb").read_bytes(), info.type)
        for index, info in enumerate(infos)
    }


def _parse(data: bytes, declared: onnx.TypeProto) -> Value:
    match declared.WhichOneof("value"):
        case "tensor_type":
            # A view of the message's bytes would be read-only, which no user's array is.
            return numpy_helper.to_array(onnx.TensorProto.FromString(data)).copy()
        case "sequence_type":
            return numpy_helper.to_list(onnx.SequenceProto.FromString(data))
        case "optional_type":
            return numpy_helper.to_optional(onnx.OptionalProto.FromString(data))
        case kind:
            raise NotImplementedError(f"cannot read a value of {kind}")
