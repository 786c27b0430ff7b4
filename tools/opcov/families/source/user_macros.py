"""Reads registrations, or declarations, that are calls of macros which the user describes."""

import functools
import itertools
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from opcov.families.source import MACROS, code_facts, sites
from opcov.families.source.definitions import DESCRIPTION, defined
from opcov.families.source.macro_shapes import SUPPORTED, MacroShape
from opcov.families.source.mentions import WRAPPER, Mentions
from opcov.families.source.sites import STRING, Form, Structure
from opcov.families.source.stubs import Stub, stub_at
from opcov.plugin import (
    UNDEFINES,
    CallReader,
    Facts,
    MacroPreset,
    Op,
    Options,
    Source,
    backends_in,
    definitions,
    excerpt,
)
from opcov.plugin.c import Call, CallFinder, Code, Preprocessor, conditions, unmask

_DESCRIBE = (
    "Describe this form with one more --macro, or give the value of a header's macro with "
    "--define NAME=VALUE."
)
# A macro that starts a line may be a header's wrapper. If it is indented, its name must hint at it.
_LINE = r"\n(?=[ \t]*[A-Z])(?:[ \t]+(?=[A-Z0-9_]*?(?:REG|DECL|DEFINE|KERNEL|_OP)))?"
# How far into a call an op's name is looked for.
_REACH = 400


class _MacroSet(NamedTuple):
    """What the user describes.

    Attributes:
        shapes: By the macro's name.
        opaque: The macros that no file redefines.
        defines: The wrappers that a preset knows.
        readers: A preset's own code, by the macro's name.
        methods: Those of `{op}::method`.
        own: The shapes that are of no preset.
    """

    shapes: dict[str, list[MacroShape]]
    opaque: set[str]
    defines: dict[str, str]
    readers: dict[str, Callable[[Code, Options], CallReader]]
    methods: set[str]
    own: list[MacroShape]


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file names one of the macros, or a wrapper that the user defined."""
    defined = definitions(options)
    own = (name.partition("(")[0] for name in defined if "(" in name or source.searched)
    described, data = _describe(options), source.data()
    if any(name.encode() in data for name in (*described.shapes, *described.methods, *own)):
        return True
    if not source.searched:
        return any(re.search(shape.names.encode(), data) for shape in described.own)
    prefixes = [prefix for prefix in _prefixes(described) if prefix.encode() in data]
    stems = {shape.name.partition("_")[0].partition("{")[0].encode() for shape in described.own}
    if not (prefixes or any(stem in data for stem in stems)):
        return False
    text = "\n" + data.decode("latin-1")
    siblings, wrappers = _akin(options)
    # A wrapper's ops are only noticed by their prefix.
    ends = (call.end() for each in wrappers if prefixes for call in each.finditer(text))
    return any(each.search(text) for each in siblings) or any(
        prefix in text[end : end + _REACH] for end in ends for prefix in prefixes
    )


@functools.lru_cache(maxsize=2)
def _akin(options: Options) -> tuple[list[re.Pattern[str]], list[re.Pattern[str]]]:
    """Returns what finds the calls of the user's macros and their like, and those of wrappers.

    Each starts with a literal, which `re` looks for much faster than for a choice.
    """
    described = _describe(options)
    names = {re.sub(r"(?:\{\w+\}|_)+", r"\\w+?", shape.name) for shape in described.own}
    names -= {name for name in names for stem in names - {name} if name.startswith(stem)}
    starts = (r"\A", _LINE) if names or described.methods else ()
    siblings = [re.compile(rf"{name}\w*\s*\(") for name in sorted(names)]
    return siblings, [re.compile(rf"{start}[A-Z][A-Z0-9_]+\(") for start in starts]


def _prefixes(described: _MacroSet) -> list[str]:
    return sorted({shape.prefix for shape in described.own}) or [""]


def read(source: Source, options: Options) -> Facts:
    """Returns a registration or declaration for each call outside comments and dead branches."""
    scan = _FileCalls(source, options)
    facts = scan.facts
    has_calls = bool(facts.backends_read or facts.registrations)
    if not has_calls and not source.searched:
        if scan.unread:
            raise source.error(*next(iter(scan.unread)), _DESCRIBE)
        if not (options.backend and scan.has_dead_calls()):
            raise source.error(
                0,
                f"no live code here calls a macro of {excerpt(' or '.join(options[MACROS]))}",
                "Check the macro's name. Comments, dead branches and headers are not read.",
            )
    if options.role != "declared":
        scan.add_mentions()
    for line, problem in scan.unread:
        source.skip(line, problem, _DESCRIBE)
    if options.role == "declared":
        return code_facts.as_declarations(facts)
    if source.searched and not has_calls:
        return facts
    lacking = sorted({each.backend for each in facts.notes if each.backend})
    del facts.backends_read[:]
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
        for note in facts.notes:
            note.backend = options.backend
    facts.backends_read.extend([options.backend] if options.backend else [*backends, *lacking])
    facts.backends_read.extend(sorted({each.fallback for each in facts.registrations} - {""}))
    for reader in scan.readers.values():
        reader.finish(facts)
    return facts


def _is_another_device(options: Options, backends: list[str]) -> bool:
    """A backend can be renamed, but not to a name that the same macros use for another."""
    shapes = itertools.chain(_describe(options).own, *_describe(options).shapes.values())
    devices = {shape.defaults.get("backend", "").lower() for shape in shapes}
    pair = {options.backend.lower(), *map(str.lower, backends)}
    return len(pair) == 2 and (pair <= devices or pair == {"cpu", "gpu"})


@functools.lru_cache(maxsize=2)
def _describe(options: Options) -> _MacroSet:
    described = _MacroSet({}, set(), {}, {}, set(), [])
    presets: Mapping[str, MacroPreset] = options.presets(MACROS)
    for macro in options[MACROS]:
        if method := DESCRIPTION.fullmatch(macro):
            described.methods.add(method[1])
            continue
        if not (preset := presets.get(macro.strip().lower())):
            described.own.append(MacroShape.parse(macro, presets))
            continue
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
        shapes, opaque, defines, self._reader_of, self._methods, self._own = _describe(options)
        self.readers: dict[object, CallReader] = {}
        self._code, self._options = code_facts.code_of(source), options
        self._structure = Structure(self._code, self._code.text)
        self._read_at: set[int] = set()
        self._mentions = Mentions(self._structure, options, self.facts)
        self._shapes = {name: list(own) for name, own in shapes.items()}
        for shape in self._own:
            # A name that is spelled out can also be pasted together, or be in a wrapper.
            found = re.finditer(rf"{shape.names}\b", self._code.text) if "{" in shape.name else ()
            for name in {each[0] for each in found} or {shape.name}:
                self._shapes.setdefault(name, []).append(shape.named(name))
        opaque = {*opaque, *self._shapes.keys() - shapes.keys()}
        settings = {**defines, **definitions(options)}, options[UNDEFINES], opaque
        named = (*self._shapes, *(each.partition("(")[0] for each in settings[0]))
        if not source.searched or any(name in self._code.text for name in named):
            for call in CallFinder(self._code, self._shapes, *settings).calls():
                self._add(call, self._code.line(call.offset))
        if any(method in self._code.text for method in self._methods):
            for token, method, stub in defined(Preprocessor(self._code, *settings), self._methods):
                call = Call(f"{token.text}::{method}", "", token.offset, token.context, ())
                self._register({"op": token.text}, call, Form(sites.DEFINITION, method), stub)

    def add_mentions(self) -> None:
        """Adds the names in the calls that are like the described ones."""
        if akin := list(itertools.chain(*_akin(self._options))):
            for prefix in _prefixes(_describe(self._options)):
                self._add_mentions(akin, prefix)

    @functools.cached_property
    def _live(self) -> Structure:
        return code_facts.structure_of(self._code, self._options)[0]

    def _add_mentions(self, akin: list[re.Pattern[str]], prefix: str) -> None:
        names = STRING if prefix == '"' else re.compile(rf"\b{prefix}\w+")
        text, found = self._code.text, list[sites.Site]()
        for call in (call for each in akin for call in each.finditer(text)):
            if not self._is_described(call) and names.search(text, call.end(), call.end() + _REACH):
                end = min(self._live.closer(call.end() - 1), call.end() + _REACH)
                for name in names.finditer(self._live.text, call.end(), end):
                    own = self._live.sites(*name.span())
                    found += (each for each in own if each.form.kind in (sites.CALLS, sites.LATER))
        described = [re.split(r"\{", shape.name)[0] for shape in self._own]
        self._mentions.finish(found, prefix.strip('"'), described)
        if prefix:
            self._doubt_wrappers(prefix, described)

    def _doubt_wrappers(self, prefix: str, described: list[str]) -> None:
        """The calls of one that adds the prefix or the quotes have nothing to be noticed by."""
        text = self._code.text
        known = {*self._shapes, *(each.partition("(")[0] for each in definitions(self._options))}
        adds = r"(?<!#)#\s*\w" if prefix == '"' else rf"\b{prefix}\s*##"
        for wrapper in WRAPPER.finditer(text):
            name, body = wrapper.groups()
            if not (re.search(adds, body) and any(each in body for each in described)):
                continue
            if name not in known and len(re.findall(rf"{name}\b", text)) == 1:
                problem = f"other files may register kernels through {name}"
                self.unread[self._code.line(wrapper.start()), problem] = None

    def _is_described(self, call: re.Match[str]) -> bool:
        """Tells whether a call is of a described macro, or of a wrapper that came to one."""
        if call.end() - len(call[0].lstrip()) in self._read_at:
            return True
        # What was found can be the end of a longer name, as `REG(` is of `OLD_REG(`.
        is_whole = re.compile(r"\n|\b").match(call.string, call.start())
        return bool(is_whole) and call[0].strip("( \t\n") in self._shapes

    def has_dead_calls(self) -> bool:
        return any(re.search(rf"\b{name}\s*\(", self._code.text) for name in self._shapes)

    def _add(self, call: Call, line: int) -> None:
        if call.arguments is None:
            self.unread[line, f"{call.name} is passed to a macro that is not defined here"] = None
            return
        lists = (shape.spread(call.arguments) for shape in self._shapes[call.name])
        for arguments in next((own for own in lists if own != [call.arguments]), [call.arguments]):
            self._add_one(call._replace(arguments=arguments), arguments, line)

    def _add_one(self, call: Call, arguments: str, line: int) -> None:
        matches = (shape.match(arguments) for shape in self._shapes[call.name])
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
        if SUPPORTED in fields:
            stub: Stub | None = Stub(f"{call.name}({unmask(arguments)})", is_sure=True)
        else:
            is_own = self._own and self._code.text.startswith(call.name, call.offset)
            stub = stub_at(self._structure, call.offset + len(call.name)) if is_own else None
        self._register(fields, call, Form(sites.CALLS, call.name), stub)

    def _register(self, fields: dict[str, str], call: Call, form: Form, stub: Stub | None) -> None:
        source, options, line = self._code.source, self._options, self._code.line(call.offset)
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
        self._read_at.add(call.offset)
        if options.role == "kernels":
            self._mentions.take(registration, form, stub)
            # Strings are masked, so only a scoped name such as `Kind::Add` is found as it is.
            if self._own and "::" in fields["op"] and fields["op"] in (call.arguments or ""):
                remedy = "To leave out the scope, write `{op}` for `op` in the macro's description."
                op = Op(name=fields["op"].rpartition("::")[2])
                self._mentions.near_miss(op, fields["backend"], line, remedy=remedy)
        else:
            self.facts.registrations.append(registration)
