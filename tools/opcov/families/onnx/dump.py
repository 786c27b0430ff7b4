"""What `opcov dump onnx` writes: the installed package's schemas, and its node test models."""

import pathlib
import warnings
from collections.abc import Iterator

from opcov.plugin import library

_COMMAND = "opcov dump onnx"


def schemas() -> Iterator[tuple[str, bytes]]:
    """Yields the schema dump."""
    library("onnx", "onnx", _COMMAND)
    from opcov.families.onnx import export_schemas

    yield "schemas.json", export_schemas.dump()


def models() -> Iterator[tuple[str, bytes]]:
    """Yields each model. Older wheels hold them as files, and newer ones make them when asked."""
    loader = library("onnx.backend.test.loader", "onnx", _COMMAND)
    with warnings.catch_warnings():
        # Making the cases also computes their outputs, some of which overflow on purpose.
        warnings.simplefilter("ignore")
        cases = loader.load_model_tests(kind="node")
    for case in cases:
        if case.model:
            data = case.model.SerializeToString()
        else:
            data = pathlib.Path(case.model_dir, "model.onnx").read_bytes()
        yield f"models/{case.name}/model.onnx", data
