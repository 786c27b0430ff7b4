"""Reads registrations, or declarations, that are calls of macros which the user describes."""

import functools
import itertools
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from opcov.families.source import MACROS, code_facts
from opcov.families.source.macro_shapes import MacroShape
from opcov.plugin import (
    UNDEFINES,
    CallReader,
    Facts,
    MacroPreset,
    Options,
    Source,
    backends_in,
    definitions,
    excerpt,
)
from opcov.plugin.c import Call, CallFinder, Code, conditions, unmask

_DESCRIBE = (
    "Describe this form with one more --macro, or give the value of a header's macro with "
    "--define NAME=VALUE."
)


class _MacroSet(NamedTuple):
    """The user's macros: shapes and readers by name, those that no file redefines, and wrappers."""

    shapes: dict[str, list[MacroShape]]
    opaque: set[str]
    defines: dict[str, str]
    readers: dict[str, Callable[[Code, Options], CallReader]]


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file names one of the macros, or a wrapper that the user defined."""
    defined = definitions(options)
    wrappers = (name.partition("(")[0] for name in defined if "(" in name or source.searched)
    return any(name.encode() in source.data() for name in (*_describe(options).shapes, *wrappers))


def read(source: Source, options: Options) -> Facts:
    """Returns a registration or declaration for each call outside comments and dead branches."""
    scan = _FileCalls(source, options)
    facts = scan.facts
    if not facts.registrations and not source.searched:
        if scan.unread:
            raise source.error(*next(iter(scan.unread)), _DESCRIBE)
        if not (options.backend and scan.has_dead_calls()):
            raise source.error(
                0,
                f"no live code here calls a macro of {excerpt(' or '.join(options[MACROS]))}",
                "Check the macro's name. Comments, dead branches and headers are not read.",
            )
    for line, problem in scan.unread:
        source.skip(line, problem, _DESCRIBE)
    if options.role == "declared" or (source.searched and not facts.registrations):
        return code_facts.as_declarations(facts)
    own = [each for each in facts.registrations if not each.fallback]
    backends = sorted({name for each in own for name in backends_in(each.backend)})
    if options.backend:
        if len(backends) > 1 or _is_another_device(options, backends):
            whose = "several backends" if len(backends) > 1 else "another backend"
            raise source.error(
                0,
                f"the file has kernels of {whose} ({', '.join(backends)}), "
                f"and was given as {options.backend!r}",
                "Do not name a backend for it, so that each kernel's own counts.",
            )
        for registration in own:
            registration.backend = options.backend
    facts.backends_read.extend([options.backend] if options.backend else backends)
    facts.backends_read.extend(sorted({each.fallback for each in facts.registrations} - {""}))
    for reader in scan.readers.values():
        reader.finish(facts)
    return facts


def _is_another_device(options: Options, backends: list[str]) -> bool:
    """A backend can be renamed, but not to a name that the same macros use for another."""
    shapes = itertools.chain(*_describe(options).shapes.values())
    devices = {shape.defaults.get("backend", "").lower() for shape in shapes}
    pair = {options.backend.lower(), *map(str.lower, backends)}
    return len(pair) == 2 and (pair <= devices or pair == {"cpu", "gpu"})


@functools.lru_cache(maxsize=1)
def _describe(options: Options) -> _MacroSet:
    described = _MacroSet({}, set(), {}, {})
    presets: Mapping[str, MacroPreset] = options.presets(MACROS)
    for macro in options[MACROS]:
        preset = presets.get(macro.strip().lower()) or {"macros": [macro]}
        described.defines.update(preset.get("defines", {}))
        own = [MacroShape.parse(each, presets) for each in preset.get("macros", ())]
        shapes = own + [MacroShape.parse(each, presets) for each in preset.get("common_macros", ())]
        calls = preset.get("calls", ())
        described.opaque.update(calls, (shape.name for shape in own))
        for name in (*calls, *(shape.name for shape in shapes)):
            described.shapes.setdefault(name, [])
            if "reader" in preset:
                described.readers[name] = preset["reader"]
        for shape in shapes:
            described.shapes[shape.name].append(shape)
    return described


class _FileCalls:
    """A file's calls.

    Attributes:
        facts: The registrations.
        unread: The line and the problem of each call that does not say what it registers.
        readers: Those of the presets whose macros it calls.
    """

    def __init__(self, source: Source, options: Options) -> None:
        self.facts = Facts()
        self.unread: dict[tuple[int, str], None] = {}
        self._shapes, opaque, defines, self._reader_of = _describe(options)
        self.readers: dict[object, CallReader] = {}
        self._code, self._options = Code(source), options
        defines = {**defines, **definitions(options)}
        for call in CallFinder(
            self._code, self._shapes, defines, options[UNDEFINES], opaque
        ).calls():
            self._add(call, self._code.line(call.offset))

    def has_dead_calls(self) -> bool:
        return any(re.search(rf"\b{name}\s*\(", self._code.text) for name in self._shapes)

    def _add(self, call: Call, line: int) -> None:
        if call.arguments is None:
            self.unread[line, f"{call.name} is passed to a macro that is not defined here"] = None
            return
        matches = (shape.match(call.arguments) for shape in self._shapes[call.name])
        fields = next(filter(None, matches), None)
        if make := self._reader_of.get(call.name):
            if make not in self.readers:
                self.readers[make] = make(self._code, self._options)
            if (fields := self.readers[make].fields(call, fields)) == {}:
                return
        if not fields or not fields["op"]:
            use = excerpt(unmask(" ".join(f"{call.name}({call.arguments})".split())))
            self.unread[line, f"{use} does not fit the macro's description"] = None
            return
        named = " ".join(value for field, value in fields.items() if not field.startswith("type"))
        if unknown := next((name for name in call.stand_ins if name in named), None):
            self.unread[line, f"what is registered depends on {unknown}, from a header"] = None
            return
        self._register(fields, call, line)

    def _register(self, fields: dict[str, str], call: Call, line: int) -> None:
        source, options = self._code.source, self._options
        fields["backend"] = fields.get("backend", "").lower() or options.backend
        if options.role == "kernels" and not fields["backend"]:
            raise source.error(
                line,
                f"{call.name} does not say which backend it registers for",
                "Name an argument `backend`, or name the backend: --kernels BACKEND=PATH, "
                "or `backend` in a BUILD file.",
            )
        try:
            registration = code_facts.registration(fields, source.origin(line), options)
        except ValueError as error:
            raise source.error(
                line,
                str(error),
                "Check the order of the arguments in --macro. "
                "Give the value of a constant with --define NAME=VALUE.",
            ) from error
        registration.conditions.extend(conditions(call.context))
        self.facts.registrations.append(registration)
