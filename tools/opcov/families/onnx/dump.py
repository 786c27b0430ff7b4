"""What `opcov dump onnx` writes, and the reader of its schemas or those of another registry."""

import pathlib
import warnings
from collections.abc import Iterator

from opcov.plugin import DOMAIN, Facts, Options, SchemaDump, Source, json_text, library

_COMMAND = "opcov dump onnx"
_REMEDY = "Write the dump again with `opcov dump`."


def recognizes(source: Source, options: Options) -> bool:
    """Tells a dump from other JSON."""
    return b'"declarations"' in source.head()


def read(source: Source, options: Options) -> Facts:
    """Reads declarations with their functions and type constraints."""
    dump = json_text.to_message(source, json_text.document(source, _REMEDY), SchemaDump(), _REMEDY)
    for number, declaration in enumerate(dump.declarations, 1):
        name = declaration.op.name = declaration.op.name.strip()
        if not name or not name.isprintable():
            raise source.error(0, f"declaration {number} has no readable op name", _REMEDY)
        declaration.op.domain = declaration.op.domain or options[DOMAIN]
        declaration.origin.CopyFrom(source.origin())
    return Facts(declarations=dump.declarations, traits=dump.traits)


def schemas() -> Iterator[tuple[str, bytes]]:
    """Yields the schema dump."""
    library("onnx", "onnx", _COMMAND)
    from opcov.families.onnx import export_schemas

    yield "schemas.json", export_schemas.dump()


def models() -> Iterator[tuple[str, bytes]]:
    """Yields each node test model. Older wheels hold them as files, and newer ones make them."""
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
