"""Reads the members of an enum as declarations: C, C++, FlatBuffers, protobuf or Python."""

import re

from opcov.families.source import ENUM
from opcov.plugin import DOMAIN, UNDEFINES, Facts, Op, Options, Source, definitions, enums


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file seems to define the enum."""
    name, data = re.escape(enums.parts(options[ENUM])[-1].encode()), source.data()
    return bool(
        re.search(rb"(?<!\w)%s(?!\w)" % name, data) and re.search(rb"\b(?:enum|class)\b", data)
    )


def read(source: Source, options: Options) -> Facts:
    """Returns a declaration for each member."""
    name = options[ENUM].strip()
    if not name:
        raise source.error(0, "nothing says which enum lists the ops", "Name it with `enum`.")
    facts = Facts()
    if enum := enums.find(source, name, definitions(options), options[UNDEFINES]):
        for line, member, _ in enum.members:
            op = Op(domain=options[DOMAIN], name=member)
            facts.declarations.add(op=op, origin=source.origin(line))
        facts.deferred.append(enums.sighting(source, name, options[DOMAIN], enum))
    return facts
