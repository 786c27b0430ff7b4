"""Reads the members of an enum as declarations: C, C++, FlatBuffers, protobuf or Python."""

import re

from opcov.families.source import ENUM, enum_bodies, enum_classes, enum_names
from opcov.plugin import DOMAIN, Facts, Op, Options, Source


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file seems to define the enum."""
    name, data = re.escape(enum_names.parts(options[ENUM])[-1].encode()), source.data()
    return bool(
        re.search(rb"(?<!\w)%s(?!\w)" % name, data) and re.search(rb"\b(?:enum|class)\b", data)
    )


def read(source: Source, options: Options) -> Facts:
    """Returns a declaration for each member."""
    name = options[ENUM].strip()
    if not name:
        raise source.error(0, "nothing says which enum lists the ops", "Name it with `enum`.")
    facts = Facts()
    if enum := find(source, name, options):
        for line, member in enum.members:
            op = Op(domain=options[DOMAIN], name=member)
            facts.declarations.add(op=op, origin=source.origin(line))
        facts.deferred.append(enum_names.sighting(source, name, options[DOMAIN], enum))
    return facts


def find(source: Source, name: str, options: Options) -> enum_names.Enum | None:
    """Returns the enum, which only a file that a search found may lack."""
    is_python = source.path.suffix.lower() in (".py", ".pyi")
    enum = enum_classes.find(source, name) if is_python else enum_bodies.find(source, name, options)
    if enum and not enum.members:
        raise source.error(
            0, f"{name} has no members", "Check that it is not compiled out in this file."
        )
    return enum
