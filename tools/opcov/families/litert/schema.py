"""The enum `BuiltinOperator`, in the schema or in what is generated from it, as declarations."""

import re
from collections.abc import Iterator

from opcov.families.litert import LITERT
from opcov.families.litert.models import opcodes
from opcov.plugin import UNDEFINES, Facts, Op, Options, Source, definitions, enums, excerpt, loose
from opcov.plugin.enums import Enum, Member, sighting

_ENUM = "BuiltinOperator"
_DEFINITION = re.compile(
    rb"\benum\s+(?:class\s+)?(BuiltinOperator)\b[^;{}]{0,200}\{"
    rb"|\bclass\s+(BuiltinOperator)\s*[(:]"
    rb"|(?:\}|\benum)\s*(TfLiteBuiltinOperator)\s*[;:{]"
)
_NUMBER = re.compile(r"(-?(?:0[xX][0-9a-fA-F]{1,8}|0|[1-9][0-9]{0,9}))(?:\(.*)?")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[a-z])(?=\dd)")


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file defines the enum."""
    return _ENUM.encode() in source.data() and bool(_DEFINITION.search(source.data()))


def read(source: Source, options: Options) -> Facts:
    """Returns the ops under their names in the schema, and any numbers that opcov does not know."""
    found = _DEFINITION.search(source.data())
    name = found[found.lastindex or 0].decode() if found else _ENUM
    facts = Facts()
    if not (enum := enums.find(source, name, definitions(options), options[UNDEFINES])):
        return facts
    named = (member._replace(name=_as_in_schema(member.name)) for member in enum.members)
    members = [member for member in named if member.name not in ("MIN", "MAX")]
    facts.conventions.append(LITERT)
    for number, member in _numbered(source, members):
        if member.name not in opcodes.NOT_OPS:
            facts.declarations.add(op=Op(name=member.name), origin=source.origin(member.line))
            if member.name != opcodes.name_of(number):
                facts.conventions[0].op_numbers[number] = member.name
    facts.deferred.append(sighting(source, _ENUM, "", Enum((_ENUM,), enum.line, members)))
    if facts.conventions[0].op_numbers:
        facts.deferred.add(linker="litert-opcodes")
    return facts


def _as_in_schema(name: str) -> str:
    """`kTfLiteBuiltinConv2d` and `BuiltinOperator_CONV_2D` are both `CONV_2D`."""
    camel = name.removeprefix("kTfLiteBuiltin")
    if camel in (name, ""):
        return name.removeprefix(f"{_ENUM}_") or name
    return opcodes.BY_LOOSE_NAME.get(loose(camel)) or _WORD_START.sub("_", camel).upper()


def _numbered(source: Source, members: list[Member]) -> Iterator[tuple[int, Member]]:
    number = -1
    for member in members:
        written = _NUMBER.fullmatch(member.value or "")
        number = int(written[1], 0) if written else number + 1
        if (member.value is not None and not written) or not -(2**31) <= number < 2**31:
            raise source.error(
                member.line,
                f"the value of {excerpt(member.name)} is not a plain number of 32 bits",
                f"Write its number. For the names alone, read the file with --enum {_ENUM}.",
            )
        yield number, member
