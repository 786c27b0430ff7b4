"""Schema dumps: the JSON that an exporter writes from a live registry."""

from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, SchemaDump
from opcov.readers.options import ReadOptions
from opcov.syntax import json_text

_REMEDY = "Write the dump again with an exporter, such as tools/exporters/onnx_schemas.py."


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads declarations with their functions and type constraints."""
    dump = json_text.to_message(source, json_text.document(source, _REMEDY), SchemaDump(), _REMEDY)
    for number, declaration in enumerate(dump.declarations, 1):
        name = declaration.op.name = declaration.op.name.strip()
        if not name or not name.isprintable():
            raise source.error(0, f"declaration {number} has no readable op name", _REMEDY)
        declaration.op.domain = declaration.op.domain or options.domain
        declaration.origin.CopyFrom(source.origin())
    return Facts(declarations=dump.declarations)
