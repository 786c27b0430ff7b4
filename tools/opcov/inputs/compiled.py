"""The files that a compile_commands.json builds, each with the options that it is compiled with."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from opcov.inputs.description import Input
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, Note
from opcov.syntax.c import commands
from opcov.syntax.c.inclusion import Includes
from opcov.syntax.c.lexing import Code

_BRACE = re.compile(r"""(namespace\b[\w\s:]*|extern\s*"\S*\s*)?\{|\}""")


class Built(NamedTuple):
    """A file as one command reads it. `droppable` is as for `Command`."""

    source: Source
    values: Mapping[str, Any]
    droppable: str


def files(
    listing: Source, given: Input, values: Mapping[str, Any], presets: Mapping[str, Any]
) -> Iterator[Built]:
    """Yields each file once for each way in which it is compiled. The user's own defines win."""
    includes = Includes(lambda path: given.source(path, searched=True), _names(values, presets))
    defines, undefines, seen = values.get("defines", ()), values.get("undefines", ()), set()
    own = {re.split(r"[(=]", each)[0]: each.partition("=")[2] or "1" for each in defines}
    for command in commands.read(listing):
        if not os.path.isfile(command.file):
            remedy = "If it is generated, build it first. Otherwise write the commands again."
            listing.skip(
                0, f"it lists {given.source(command.file).name}, which is not there", remedy
            )
            continue
        command = command._replace(defines={**command.defines, **own, **dict.fromkeys(undefines)})
        for source, settings in includes.of(command):
            if (key := (source.path, settings, command.droppable)) not in seen:
                seen.add(key)
                spelled = (f"{name}={body}" for name, body in settings.defines)
                more = {"defines": (*spelled, *defines), "undefines": settings.undefines}
                yield Built(source.holding(source.data()), {**values, **more}, command.droppable)


def doubt_static(facts: Facts, built: Built) -> None:
    """Turns each registration outside any function into a note, if the linker may drop it."""
    if not (built.droppable and facts.registrations):
        return
    code, depths, inside, stack = Code(built.source), {}, False, list[bool]()
    for brace in _BRACE.finditer(code.text):
        if brace[0] == "}":
            del stack[-1:]
        else:
            # What initializes a variable runs as the program starts.
            head = code.text[code.text.rfind("\n", 0, brace.start()) + 1 : brace.start()]
            stack.append(not (brace[1] or "=" in head))
        depths[code.line(brace.start())] = any(stack), inside or any(stack)
        inside = any(stack)
    kept = []
    for each in facts.registrations:
        line = max((at for at in depths if at <= each.origin.line), default=0)
        if line and depths[line][line == each.origin.line]:
            kept.append(each)
        else:
            facts.notes.add(
                op=each.op,
                backend=each.backend,
                text=f"the linker may drop {built.droppable.lstrip('@')}",
                origin=each.origin,
                kind=Note.DROPPABLE,
                like=each.origin.file,
            )
    del facts.registrations[:]
    facts.registrations.extend(kept)


def _names(values: Mapping[str, Any], presets: Mapping[str, Any]) -> list[str]:
    """Returns a regex for each name that the user's descriptions of macros start with."""
    described = []
    for each in values.get("macros", ()):
        preset = presets.get("macros", {}).get(each.strip().lower(), {"macros": [each]})
        described += [
            *preset.get("macros", ()),
            *preset.get("calls", ()),
            *preset.get("defines", ()),
        ]
    names = (each.partition("(")[0].rpartition("::")[2].strip() for each in described)
    return [re.sub(r"\\\{\w+\\\}", r"\\w+", re.escape(each)) for each in names]
