"""The members of an enum in C, C++, FlatBuffers or protobuf."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from opcov.model.errors import excerpt
from opcov.model.source import Source
from opcov.syntax.c import tokens
from opcov.syntax.c.formulas import Context
from opcov.syntax.c.lexing import Code, closings
from opcov.syntax.c.preprocessor import LiveCode, Preprocessor
from opcov.syntax.c.tokens import Token
from opcov.syntax.enums import names
from opcov.syntax.enums.names import Enum, Member

MAX_DEFINITIONS = 32

# What is between `enum` and its brace: keywords, attributes, the name, and a type or metadata.
_HEAD = re.compile(r"\b(typedef\s+)?enum\b([^;{}=]{0,300})\Z")
_HOLDER = re.compile(r".*\b(?:class|struct|union|message|namespace)\b([^()]*)", re.DOTALL)
_PACKAGE = re.compile(r"\b(?:namespace|package)\s+([\w.]+)\s*\Z")
_ATTRIBUTES = re.compile(
    r"\[\[.*?\]\]|\b(?:__\w+|alignas)\s*\(\(?[^()]*(?:\([^()]*\))?\)\)?", re.DOTALL
)
_AFTER_NAME = re.compile(r"(?<!:):(?!:)|[(<]|\bfinal\b")
_TYPEDEF_NAME = re.compile(r"\s*(?:[A-Z_]+\s+)?([^\s;,]{1,300})\s*[;,]")
_HEAD_REACH = 400
_KEPT_SCOPES = 64
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_NOT_MEMBERS = ("option", "reserved")


class _Body(NamedTuple):
    """The offsets inside an enum's braces, under its name or that of its typedef."""

    path: tuple[str, ...]
    offsets: range


def find(
    source: Source, name: str, defines: Mapping[str, str], undefines: Collection[str]
) -> Enum | None:
    """Returns the members of every branch of an #if that defines the enum."""
    code, suffix = Code(source), source.path.suffix.lower()
    is_c = suffix not in (".fbs", ".proto")
    live = LiveCode(Preprocessor(code, defines, undefines))
    bodies = list(_bodies(live.text, is_c=is_c))
    found = [body for body in bodies if names.fits(body.path, name)]
    if not found:
        if source.searched:
            return None
        qualified = len(names.parts(name)) > 1
        there = {"::".join(body.path if qualified else body.path[-1:]) for body in bodies}
        raise names.no_such(source, "enum", name, there)
    enums = [Enum(body.path, code.line(body.offsets.start), []) for body in found]
    contexts = [live.span_at(body.offsets.start - 1).context for body in found]
    for (first, when), (second, then) in itertools.pairwise(zip(enums, contexts, strict=True)):
        if first.path != second.path or not _are_alternatives(when, then):
            raise names.several(source, name, first, second)
    if len(found) > MAX_DEFINITIONS:
        problem = f"{name} is defined more than the limit of {MAX_DEFINITIONS} times"
        raise source.error(enums[MAX_DEFINITIONS].line, problem, "Settle the #if with --define.")
    ranges = [body.offsets for body in found]
    if ranges[-1].stop == len(live.text):
        raise code.error(ranges[-1].start, f"enum {name} never ends", "Close its brace.")
    for each in live.spans:
        if each.directive == "include" and any(each.start in body for body in ranges):
            source.skip(
                code.line(each.start),
                "the members that this #include adds are not known",
                "Give the included file as declarations too, with `macros` or a `pattern`.",
            )
    if is_c:
        stream = tokens.Expanded(Preprocessor(code, defines, undefines), within=ranges).tokens
    else:
        stream = tokens.split(live.text)
    separator = ";" if suffix == ".proto" else ","
    enums[0].members.extend(
        _member(code, item, is_c=is_c)
        for body in ranges
        for item in _items([token for token in stream if token.offset in body], separator)
        if separator == "," or item[0].text not in _NOT_MEMBERS or _texts(item)[1:2] == ["="]
    )
    return enums[0]


def _are_alternatives(first: Context, second: Context) -> bool:
    """Each is under a condition that the other is not, unlike two within one include guard."""
    ours, theirs = set(first.branches), set(second.branches)
    return bool(ours - theirs and theirs - ours)


def _bodies(text: str, *, is_c: bool) -> Iterator[_Body]:
    closing = closings(text, "{", "}")
    scopes: list[tuple[str, ...]] = [()]
    end = 0
    for mark in re.finditer("[;{}]", text):
        head = " ".join(text[end : mark.start()].split())[-_HEAD_REACH:]
        end = mark.end()
        if mark[0] == "{":
            if enum := _HEAD.search(head):
                body = range(end, closing.get(end, len(text)))
                after = _TYPEDEF_NAME.match(text, body.stop + 1) if enum[1] else None
                own = {*_name_in(enum[2])[-1:], *(after.groups() if after else ())}
                for name in sorted(own - {"class", "struct"}):
                    outer = _name_in(enum[2])[:-1]
                    yield _Body((*scopes[-1], *outer, name), body)
            holder = _HOLDER.fullmatch(_ATTRIBUTES.sub(" ", head))
            scopes.append((*scopes[-1], *(_name_in(holder[1]) if holder else ()))[-_KEPT_SCOPES:])
        elif mark[0] == "}":
            del scopes[max(1, len(scopes) - 1) :]
        elif not is_c and (package := _PACKAGE.search(head)):
            scopes[0] = names.parts(package[1])


def _name_in(head: str) -> tuple[str, ...]:
    """Returns the parts of the name in what follows a keyword such as `enum` or `class`."""
    words = re.sub(" ?:: ?", "::", _AFTER_NAME.split(_ATTRIBUTES.sub(" ", head))[0]).split()
    return names.parts(words[-1]) if words else ()


def _items(stream: list[Token], separator: str) -> list[list[Token]]:
    """Splits at the separators that are outside brackets and template arguments.

    A `>` can only be in a value, so all that is between it and the last `=` is one value.
    """
    items: list[list[Token]] = [[]]
    depth, valued = 0, 0
    for before, token in itertools.pairwise([*stream[:1], *stream]):
        depth += _NESTING.get(token.text, 0)
        if token.text == separator and not depth:
            items.append([])
            continue
        if token.text == "=" and not depth and before.text not in ("<", ">"):
            valued = len(items)
        elif token.text == ">" and not depth and valued:
            del items[valued:]
        items[-1].append(token)
    return [item for item in items if item]


def _texts(item: list[Token]) -> list[str]:
    return [token.text for token in item]


def _member(code: Code, item: list[Token], *, is_c: bool) -> Member:
    """A member is a name, and then any attributes and a value."""
    name, *rest = _texts(item)
    if is_c and rest[:1] == ["("]:
        raise code.error(
            item[0].offset,
            f"cannot tell what {name} declares, since this file does not define it",
            f"Headers are not read. Say it with --define '{name}(NAME, ...)=NAME,'.",
        )
    # A second name is an attribute, or else the first was a macro that brings its own commas.
    unsure = (
        is_c
        and rest
        and tokens.is_name(rest[0])
        and not re.search("(?i)attrib|deprec|avail", rest[0])
    )
    if not name.isidentifier() or unsure:
        raise code.error(
            item[0].offset,
            f"cannot read the member {excerpt(' '.join(_texts(item)[:3]))}",
            "Check the commas. Give what a header's macro stands for with --define NAME=VALUE.",
        )
    value = rest[rest.index("=") + 1 :] if "=" in rest else None
    return Member(code.line(item[0].offset), name, None if value is None else "".join(value))
