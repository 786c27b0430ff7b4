"""The members of an enum: C, C++, FlatBuffers, protobuf or Python."""

from collections.abc import Collection, Mapping

from opcov.model.source import Source
from opcov.syntax.enums import bodies, classes
from opcov.syntax.enums.names import Enum


def find(
    source: Source, name: str, defines: Mapping[str, str], undefines: Collection[str]
) -> Enum | None:
    """Returns an enum, which only a file that a search found may lack."""
    if source.path.suffix.lower() in (".py", ".pyi"):
        enum = classes.find(source, name)
    else:
        enum = bodies.find(source, name, defines, undefines)
    if enum and not enum.members:
        raise source.error(
            0, f"{name} has no members", "Check that it is not compiled out in this file."
        )
    return enum
