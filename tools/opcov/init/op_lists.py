"""The enums and the families of classes in a checkout that may be its list of ops."""

import collections
import re
from collections.abc import Iterator, Sequence

from opcov.init.checkout import File
from opcov.plugin.starting import OpList, Table

_FEWEST = 10
_OF_OPS = re.compile(r"Op(?![a-bd-z])|(?i:\bop_|_op\b|operator|opcode|layer|primitive)")
_ENUM = re.compile(rb"\benum\s+(?:class\s+|struct\s+)?(\w+)[\w\s:]*\{([^{}]*)\}")
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)
_MEMBER = re.compile(rb"(?:\A|[,;])\s*([A-Za-z_]\w*)")
_CLASS = r"^class (?:\w+ )?(?P<op>\w+) : public (?:{})\b"
_NOT_AN_OP = re.compile(r"(?i)(?:\w+_)?(?:count|none|unknown|invalid|undefined|num_\w+)")
_HEADERS = ".h", ".hpp", ".hh"


def found_in(files: Sequence[File]) -> Iterator[OpList]:
    """Yields those whose own names speak of ops."""
    yield from _enums(files)
    yield from _classes([each for each in files if each.name.endswith(_HEADERS)])


def _enums(files: Sequence[File]) -> Iterator[OpList]:
    seen = set()
    # A schema comes before the header that is generated from it.
    for suffixes in (".fbs", ".proto"), _HEADERS:
        for file in (each for each in files if each.name.endswith(suffixes)):
            if b"enum" not in (data := file.source.data()):
                continue
            for found in _ENUM.finditer(_COMMENT.sub(b"", data)):
                name, members = found[1].decode(), [m.decode() for m in _MEMBER.findall(found[2])]
                if len(members) >= _FEWEST and _OF_OPS.search(name) and name not in seen:
                    seen.add(name)
                    yield _enum(file, name, members)


def _enum(file: File, name: str, members: Sequence[str]) -> OpList:
    others = list(filter(_NOT_AN_OP.fullmatch, members))
    ops = [each for each in members if each not in others]
    values = {"srcs": [file.name], "enum": name} | ({"exclude_ops": others} if others else {})
    # Generated code puts the enum's name before each member.
    names = {prefix + each: each for each in ops for prefix in ("", f"{name}_")}
    cue = min(ops).rpartition("_")[0]
    return OpList(
        f"the enum {name}",
        Table("declared", values),
        names,
        cue if cue and max(ops).startswith(cue) else name,
    )


def _classes(headers: Sequence[File]) -> Iterator[OpList]:
    derived: dict[str, dict[str, str]] = collections.defaultdict(dict)
    any_class = re.compile(_CLASS.format(r"(?P<base>\w+)").encode(), re.MULTILINE)
    for file in headers:
        for name, base in any_class.findall(file.source.data()):
            derived[base.decode()][name.decode()] = file.name
    children = {name for own in derived.values() for name in own}
    for root in filter(_OF_OPS.search, sorted(derived.keys() - children)):
        bases, ops = [root], dict[str, str]()
        for base in bases:
            bases += sorted(derived[base].keys() & derived.keys() - set(bases))
            ops |= derived[base]
        if len(leaves := ops.keys() - set(bases)) >= _FEWEST:
            values = {
                "srcs": sorted(set(ops.values())),
                "pattern": _CLASS.format("|".join(bases)),
                **({"exclude_ops": bases[1:]} if bases[1:] else {}),
            }
            names = {each: each for each in leaves}
            yield OpList(f"the classes below {root}", Table("declared", values), names, "::")
