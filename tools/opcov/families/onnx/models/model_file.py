"""An ONNX model's file, without its weights."""

import os
from typing import NamedTuple

from google.protobuf.message import DecodeError

from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.families.onnx.models import ort_file, wire
from opcov.plugin import Source

# Protobuf reads 100 messages deep, and each graph takes three.
MAX_GRAPH_DEPTH = 30

REMEDY = "Export or download the model again. If it is stored with Git LFS, run `git lfs pull`."
TOO_DEEP = f"nested over {MAX_GRAPH_DEPTH} graphs deep"


class ModelFile(NamedTuple):
    """A model and, if it is in ONNX Runtime's own format, the version of that."""

    model: onnx.Model
    ort_version: str | None = None


def load(source: Source) -> ModelFile:
    """Reads a file in either format."""
    version, model = (None, parsed) if (parsed := _parse(source)) else ort_file.read(source)
    if not model.HasField("graph"):
        raise source.error(0, "this is not an ONNX model: it has no graph", REMEDY)
    # Opset imports follow the graph in the file, and are required from IR version 3.
    if not model.opset_import and model.ir_version >= 3:
        raise source.error(0, "the model imports no opset, so it may be cut short", REMEDY)
    for imports in (model.opset_import, *(function.opset_import for function in model.functions)):
        if any(not 0 <= imported.version < 2**31 for imported in imports):
            raise source.error(0, "the model is corrupt: it imports an impossible opset", REMEDY)
    return ModelFile(model, version)


def _parse(source: Source) -> onnx.Model | None:
    """Returns None for a file in ONNX Runtime's own format."""
    try:
        if not os.path.isfile(source.path):
            # A pipe can be read only once, and it may have been, to tell its format.
            data = source.data()
            return None if ort_file.is_signed(data) else onnx.Model.FromString(data)
        with source.path.open("rb", buffering=0) as file:
            is_ort = ort_file.is_signed(os.pread(file.fileno(), 8, 0))
            return None if is_ort else wire.read(file, onnx.Model)
    except OSError as error:
        problem = f"cannot read the file: {error.strerror}"
        raise source.error(0, problem, "Check the path.") from error
    except DecodeError as error:
        problem = f"this is not an ONNX model: it is corrupt, cut short, or {TOO_DEEP}"
        raise source.error(0, problem, REMEDY) from error
