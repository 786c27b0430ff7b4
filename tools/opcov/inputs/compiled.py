"""The files that a compile_commands.json builds, each with the options that it is compiled with."""

import functools
import os
import pathlib
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from opcov.inputs.description import Input
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Condition, Facts, Note
from opcov.syntax.c import commands
from opcov.syntax.c.inclusion import Includes
from opcov.syntax.c.lexing import Code

_BRACE = re.compile(r"""(namespace\b[\w\s:]*|extern\s*"\S*\s*)?\{|\}""")


class Built(NamedTuple):
    """A file as one command reads it. See `Command.droppable` and `Use.conditions`."""

    source: Source
    values: Mapping[str, Any]
    droppable: str
    conditions: tuple[str, ...]


def files(
    listing: Source,
    given: Input,
    values: Mapping[str, Any],
    presets: Mapping[str, Any],
    is_excluded: Callable[[pathlib.Path, pathlib.Path], bool],
) -> Iterator[Built]:
    """Yields each file once for each way in which it is compiled. The user's own defines win."""
    defines, seen = values.get("defines", ()), set()
    own: dict[str, str | None] = {e.partition("=")[0]: e.partition("=")[2] or "1" for e in defines}
    own |= dict.fromkeys(values.get("undefines", ()))
    includes = Includes(
        lambda path: given.source(path, searched=True), _names(values, presets), own
    )
    is_left_out = functools.cache(lambda path: is_excluded(path, path))
    for command in commands.read(listing):
        if is_left_out(command.file):
            continue
        if command.is_prebuilt:
            problem = f"{given.source(command.file).name} is linked whole, and has no sources"
            listing.skip(0, problem, "Give any kernels that it has in a table, and exclude it.")
            continue
        if not os.path.isfile(command.file):
            remedy = "If it is generated, build it first. Otherwise write the commands again."
            listing.skip(
                0, f"it lists {given.source(command.file).name}, which is not there", remedy
            )
            continue
        for source, settings, conditions, unclear in includes.of(command):
            key = source.path, settings, conditions, unclear, command.droppable
            if key in seen or is_left_out(source.path):
                continue
            seen.add(key)
            source = source.holding(source.data())
            for name in unclear:
                remedy = "Settle the #if around it with --define or --undefine, or --define it."
                source.skip(0, f"other files give the macro {name} several meanings here", remedy)
            spelled = (f"{name}={body}" for name, body in settings.defines)
            more = {"defines": (*spelled, *defines), "undefines": settings.undefines}
            yield Built(source, {**values, **more}, command.droppable, conditions)


def qualify(facts: Facts, built: Built) -> None:
    """Adds to a file's facts what only its includer and its library tell."""
    around = [Condition(text=each) for each in built.conditions]
    for each in facts.registrations if around else ():
        own = list(each.conditions)
        each.ClearField("conditions")
        each.conditions.extend([*around, *own])
    _doubt_static(facts, built)


def _doubt_static(facts: Facts, built: Built) -> None:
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
