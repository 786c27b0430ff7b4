"""Reads registrations that are calls of macros which the user describes."""

import functools
import itertools
import re
from typing import NamedTuple

from opcov.families.source import code_facts
from opcov.families.source.macro_shapes import Shape
from opcov.model.errors import excerpt
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts
from opcov.readers.macro_presets import PRESETS, Preset
from opcov.readers.options import ReadOptions
from opcov.syntax.c.calls import Call, CallFinder
from opcov.syntax.c.lexing import Code, unmask

_DESCRIBE = (
    "Describe this form with one more --macro, or give the value of a header's macro with "
    "--define NAME=VALUE."
)


class _Described(NamedTuple):
    """The user's macros: their shapes by name, those that no file redefines, and wrappers."""

    shapes: dict[str, list[Shape]]
    opaque: set[str]
    defines: dict[str, str]


def recognizes(source: Source, options: ReadOptions) -> bool:
    """Tells the files in a folder that register an op from the rest."""
    data, wrappers = source.data(), (name.partition("(")[0] for name in options.defines)
    if not any(name.encode() in data for name in (*_describe(options.macros).shapes, *wrappers)):
        return False
    scan = _Scan(source, options)
    if not scan.facts.registrations:
        scan.warn()
    return bool(scan.facts.registrations)


def read(source: Source, options: ReadOptions) -> Facts:
    """Returns one registration for each call outside comments and dead branches."""
    scan = _Scan(source, options)
    facts = scan.facts
    if not facts.registrations and scan.unread:
        raise source.error(*next(iter(scan.unread)), _DESCRIBE)
    if not facts.registrations and not (options.backend and scan.has_dead_calls()):
        raise source.error(
            0,
            f"no live code here calls a macro of {excerpt(' or '.join(options.macros))}",
            "Check the macro's name. Comments, dead branches and headers are not read.",
        )
    scan.warn()
    backends = sorted({registration.backend for registration in facts.registrations})
    if options.backend:
        if len(backends) > 1 or _is_another_device(options, backends):
            whose = "several backends" if len(backends) > 1 else "another backend"
            raise source.error(
                0,
                f"the file has kernels of {whose} ({', '.join(backends)}), "
                f"and was given as {options.backend!r}",
                "Do not name a backend for it, so that each kernel's own counts.",
            )
        for registration in facts.registrations:
            registration.backend = options.backend
    facts.backends_read.extend([options.backend] if options.backend else backends)
    return facts


def _is_another_device(options: ReadOptions, backends: list[str]) -> bool:
    """A backend can be renamed, but not to a name that the same macros use for another."""
    shapes = itertools.chain(*_describe(options.macros).shapes.values())
    devices = {shape.defaults.get("backend", "").lower() for shape in shapes}
    pair = {options.backend.lower(), *map(str.lower, backends)}
    return len(pair) == 2 and (pair <= devices or pair == {"cpu", "gpu"})


@functools.cache
def _describe(macros: tuple[str, ...]) -> _Described:
    described = _Described({}, set(), {})
    for macro in macros:
        preset = PRESETS.get(macro.strip().lower()) or Preset((macro,))
        described.defines.update(preset.defines)
        for shape in map(Shape.parse, (*preset.shapes, *preset.common_shapes)):
            described.shapes.setdefault(shape.name, []).append(shape)
            if shape.description in preset.shapes:
                described.opaque.add(shape.name)
    return described


class _Scan:
    """A file's calls.

    Attributes:
        facts: The registrations.
        unread: The line and the problem of each call that does not say what it registers.
    """

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.facts = Facts()
        self.unread: dict[tuple[int, str], None] = {}
        self._shapes, opaque, defines = _describe(options.macros)
        self._code, self._options = Code(source), options
        defines = {**defines, **options.defines}
        for call in CallFinder(
            self._code, self._shapes, defines, options.undefines, opaque
        ).calls():
            self._add(call, self._code.line(call.offset))

    def warn(self) -> None:
        for line, problem in self.unread:
            self._code.source.warn(line, f"{problem}, so it is left out", _DESCRIBE)

    def has_dead_calls(self) -> bool:
        return any(re.search(rf"\b{name}\s*\(", self._code.text) for name in self._shapes)

    def _add(self, call: Call, line: int) -> None:
        if call.arguments is None:
            self.unread[line, f"{call.name} is passed to a macro that is not defined here"] = None
            return
        matches = (shape.match(call.arguments) for shape in self._shapes[call.name])
        fields = next(filter(None, matches), None)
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
        if not fields["backend"]:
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
        registration.conditions.extend(code_facts.conditions(call.context))
        self.facts.registrations.append(registration)
