"""The resolve rules of ONNX.js and ONNX Runtime Web, in TypeScript or compiled JavaScript.

A table is an array literal with at least one entry in the shape of a rule. All its entries must
then be rules, so that a mistyped one is an error and a list of types is never taken for one.
"""

import dataclasses
import os
import pathlib
import re
from collections.abc import Collection, Iterator

from opcov.families.onnx import DEFAULT_DOMAIN, NAMESAKES, VENDOR_DOMAIN
from opcov.plugin import (
    DOMAIN,
    Facts,
    InputError,
    Op,
    Options,
    Registration,
    Source,
    VersionRange,
    excerpt,
    parse_range,
)
from opcov.plugin.c import Code, languages, unmask

_JAVASCRIPT = languages.language_of(pathlib.PurePath("rules.js"))
_KNOWN_BACKENDS = ("cpu", "wasm", "webgl", "webgpu", "webnn")
# A map has no domains. Gelu is the same op in both.
_DOMAINS = dict.fromkeys(NAMESAKES, (VENDOR_DOMAIN,)) | {"Gelu": ("", VENDOR_DOMAIN)}

_PUNCTUATION = re.compile(r"([\[({,])\s*|[\])}]")
_CLOSING = {"[": "]", "(": ")", "{": "}"}
# An item that is one string. Past its opening quote, a masked literal holds no ASCII.
_STRING = re.compile(r"""(['"`][^\x00-\x7f]+)\s*[,\]]""")
_MAP = re.compile(r"\bMap\s*(?:<[^;=]{0,200}?>\s*)?\(\s*(?=\[)")
_FUNCTIONS = re.compile(r"\[\s*[A-Za-z_$(]")
_TABLE_NAME = re.compile(r"\b(\w+_RESOLVE_RULES)\b(?:\s*:[^;=]{0,200}|\s*)=\s*(?:\[|new\b)")
_REMOVAL = re.compile(r"RULES\s*\.\s*(?:splice|delete|pop|shift|clear)\s*\(")
_SPREAD = re.compile(r"\.\.\.\s*(\w*)\s*[,\]]")
_ARRAY_NAME = re.compile(r"\b(?:const|let|var)\s+(\w+)\s*(?::[^;=]{0,200})?=\s*\[")
_ADDITION = re.compile(
    r"""RULES\s*\.\s*(?:push|unshift|set)\s*\("""
    r"""|\.(?:push|unshift)\s*\(\s*\[\s*['"`]|\][\s,]{0,80}\]\s*\.concat\s*\("""
)
_ASSIGNED = re.compile(r"\b(\w+)\s*(?::[^;=]*|)=\s*new\s+\Z")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_RULE_WORDS = frozenset("rules ops operators kernels".split())
_SELECTOR = re.compile(r"([0-9]+)(?:\s*(\+)|\s*-\s*([0-9]+))?")
_OP_NAME = re.compile(r"[\w.:-]+")


@dataclasses.dataclass
class _Array:
    """An array literal, in offsets into the code.

    Attributes:
        start: Its opening bracket.
        items: Where each of its items starts.
        inner: The outermost array literals within it, by their starts.
    """

    start: int
    items: list[int] = dataclasses.field(default_factory=list)
    inner: dict[int, "_Array"] = dataclasses.field(default_factory=dict)


def recognizes(source: Source, options: Options) -> bool:
    """Picks the rule files out of a folder, and of a source and its compiled copy, the source."""
    path = source.path
    if not source.searched:
        return bool(re.search(rb"(?i)resolve.?rules", os.fsencode(path.name) + source.data()))
    compiled = path.suffix.lower() != ".ts" and os.path.exists(path.with_suffix(".ts"))
    return path.stem.lower().endswith("resolve-rules") and not compiled


def read(source: Source, options: Options) -> Facts:
    """Returns the registrations that the rules make."""
    code = Code(source, _JAVASCRIPT)
    rules = sorted(_rules(code), key=lambda found: found[0].start)
    registrations = [
        each for rule, in_map in rules for each in _registrations(code, rule, in_map, options)
    ]
    if not registrations:
        raise source.error(
            0,
            "found no resolve rules in this file",
            "Give a file with an array of rules like ['Abs', '', '6+', abs], or a Map with "
            "entries like ['Abs', [abs]]. Rules in comments do not count.",
        )
    backend = options.backend or _backend(source)
    for registration in registrations:
        registration.backend = backend
        registration.types_unknown = "resolve rules name no types"
    _check_whole(code)
    return Facts(registrations=registrations)


def _backend(source: Source) -> str:
    folder = source.path.absolute().parent
    if folder.name.lower() in _KNOWN_BACKENDS or folder.parent.name == "backends":
        return folder.name
    raise source.error(
        0,
        "the rules name no backend, and neither does the file's folder",
        "Name it: --kernels BACKEND=PATH, or `backend` in a BUILD file.",
    )


def _check_whole(code: Code) -> None:
    """Refuses a file whose rules may be too many, and notes where they may be too few."""
    tables = sorted(set(_TABLE_NAME.findall(code.text)))
    if len({name.partition("_")[0].lower() for name in tables}.intersection(_KNOWN_BACKENDS)) > 1:
        problem = f"the tables {', '.join(tables)} are of several backends"
        raise code.source.error(0, problem, "Give each backend's own file.")
    remedy = "Write each rule in the table itself."
    for removal in _REMOVAL.finditer(code.text):
        raise code.error(removal.start(), "this may take a rule out of the table", remedy)
    for addition in _ADDITION.finditer(code.text):
        code.source.skip(code.line(addition.start()), "this addition is not read", remedy)


def _arrays(code: Code) -> _Array:
    """Returns the file as an array with no items, which holds all its array literals."""
    text, root = code.text, _Array(0)
    arrays = [root]
    opened: list[int] = []
    for mark in _PUNCTUATION.finditer(text):
        at, char = mark.start(), mark[0][0]
        if char in _CLOSING:
            opened.append(at)
        if char == "[":
            arrays.append(arrays[-1].inner.setdefault(at, _Array(at)))
        if mark[1]:
            if opened and text[opened[-1]] == "[" and not text.startswith((",", "]"), mark.end()):
                arrays[-1].items.append(mark.end())
        elif not opened or _CLOSING[text[opened.pop()]] != char:
            raise code.error(
                at, f"this {char} matches no bracket", "Check the brackets and quotes before it."
            )
        elif char == "]":
            arrays.pop()
    if opened:
        raise code.error(
            opened[-1], "a bracket here is never closed", "Close it. The file may be cut short."
        )
    return root


def _rules(code: Code) -> Iterator[tuple[_Array, bool]]:
    """Yields each entry of each table, and whether that table is a map."""
    maps = {
        match.end(): _is_named_as_rules(code, match.start()) for match in _MAP.finditer(code.text)
    }
    tables = list(_tables(code, maps))
    named = set(_ARRAY_NAME.findall(code.text))
    sure = [table for table in tables if maps.get(table.start, True)]
    for table in tables:
        in_map = table.start in maps
        if sure and not maps.get(table.start, True):
            code.source.skip(
                code.line(table.start),
                "the name of this map does not say that it holds rules",
                "If it does, put `rules`, `ops` or `kernels` in its name.",
            )
            continue
        for at in table.items:
            if at in table.inner:
                yield table.inner[at], in_map
            elif code.text.startswith("...", at):
                spread = _SPREAD.match(code.text, at)
                if not (spread and spread[1] in named):
                    problem = "this file does not spell out what is spread here"
                    code.source.skip(code.line(at), problem, "Write those rules in this file.")
            else:
                raise _unreadable(code, at, in_map)


def _tables(code: Code, maps: Collection[int]) -> Iterator[_Array]:
    pending = [_arrays(code)]
    while pending:
        array = pending.pop()
        fits = _is_map_entry if array.start in maps else _is_rule
        entries = {at for at in array.items if at in array.inner}
        is_table = any(fits(code, array.inner[at]) for at in entries)
        if is_table:
            yield array
        pending += (inner for at, inner in array.inner.items() if not (is_table and at in entries))


def _is_named_as_rules(code: Code, offset: int) -> bool:
    """Any map from names to lists looks like rules, so beside other tables its name must say so."""
    assigned = _ASSIGNED.search(code.text, max(0, offset - 300), offset)
    words = _NAME_WORD.findall(assigned[1]) if assigned else []
    return not _RULE_WORDS.isdisjoint(map(str.lower, words))


def _strings(code: Code, entry: _Array) -> list[str | None]:
    """Returns the values of an entry's first four items, with None for all but plain strings."""
    values: list[str | None] = [None] * 4
    for index, at in enumerate(entry.items[:4]):
        if match := _STRING.match(code.text, at):
            values[index] = unmask(match[1]).rstrip()[1:-1].strip()
    return values


def _is_rule(code: Code, entry: _Array) -> bool:
    name, domain, selector, fourth = _strings(code, entry)
    if not name or len(entry.items) < 3 or fourth is not None:
        return False
    return domain in ("", DEFAULT_DOMAIN) or (len(entry.items) > 3 and bool(selector))


def _is_map_entry(code: Code, entry: _Array) -> bool:
    name = _strings(code, entry)[0] or ""
    is_pair = name[:1].isupper() and len(entry.items) == 2
    return is_pair and bool(_FUNCTIONS.match(code.text, entry.items[1]))


def _registrations(code: Code, rule: _Array, in_map: bool, options: Options) -> list[Registration]:
    name, domain, selector, _ = _strings(code, rule)
    if not (name and _OP_NAME.fullmatch(name)):
        raise _unreadable(code, rule.start, in_map)
    origin = code.source.origin(code.line(rule.start))
    if in_map:
        domains = [options[DOMAIN]] if options[DOMAIN] else _DOMAINS.get(name, [""])
        return [Registration(op=Op(domain=each, name=name), origin=origin) for each in domains]
    if domain is None or selector is None or "${" in domain:
        raise _unreadable(code, rule.start, in_map)
    try:
        versions = _versions(selector)
    except ValueError as error:
        raise code.error(
            rule.items[2],
            f"the selector of {name} is malformed: {error}",
            "Write it like '6+', '1-10' or '7'.",
        ) from error
    op = Op(domain=domain or DEFAULT_DOMAIN, name=name)
    return [Registration(op=op, versions=versions, matching=Registration.BY_OPSET, origin=origin)]


def _versions(selector: str) -> VersionRange:
    match = _SELECTOR.fullmatch(selector)
    if not match:
        raise ValueError(f"{excerpt(selector)} is not a version or a range")
    return parse_range(match[1], "" if match[2] else match[3] or match[1])


def _unreadable(code: Code, at: int, in_map: bool) -> InputError:
    shape = "['Abs', [abs]]" if in_map else "['Abs', '', '6+', abs]"
    return code.error(
        at,
        "cannot read this entry of the rules",
        f"Write it like {shape}, with plain strings. opcov does not run the code.",
    )
