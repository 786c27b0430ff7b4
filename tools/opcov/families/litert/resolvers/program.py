"""The resolvers that a program declares, and which of its calls fill each."""

import bisect
import collections
import functools
import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from opcov.families.litert.models import opcodes
from opcov.plugin import Registration
from opcov.plugin.c import Call, closings

# The start of a trait: one resolver of a program. Its value is a `Contents`, as JSON.
RESOLVER_TRAIT = "resolver "

GENERAL_METHODS = ("AddBuiltin", "AddCustom")
_RECEIVER = r"\b(\w+)(?:\s*\(\s*\))?\s*(?:\.|->)\s*"
_CALL = re.compile(rf"{_RECEIVER}(Add[A-Z]\w*)\s*\(")
_BARE_CALL = re.compile(r"(?:[;{}(&|]|\breturn)\s*(Add[A-Z]\w*)\s*\(")
_SUBCLASS = re.compile(
    r"\b(\w{0,80}Resolver)\s*::\s*\1\s*\(|\bpublic\s+[\w:]{0,80}MicroMutableOpResolver\b"
)
_TYPE = r"Resolver\b(?:\s*<([^<>;]{0,100})>)?"
_USING = re.compile(rf"\busing\s+(\w+)\s*=[\w\s:]{{0,100}}{_TYPE}\s*;")
_TYPEDEF = re.compile(rf"\btypedef[\w\s:]{{0,100}}{_TYPE}\s*(\w+)\s*;")
_MADE = re.compile(rf"\bauto[\s&*]+(\w+)\s*=[\w\s:<]{{0,100}}{_TYPE}")
_CONSTANT = re.compile(r"(?:\b(\w+)\s*=|#\s*define\s+(\w+))\s*(\d{1,9})[uU]?\s*[;,}\n]")
_LITERAL = re.compile(r"""\s*["'\d]""")
_BRANCH = re.compile(r"\b(?:if|for|while|switch)\s*(?:constexpr\s*)?\(|\b(?:else|catch)\b")
_SHORT_CIRCUIT = re.compile(r"&&|\|\||\?|\b(?:and|or)\b")


class Contents(NamedTuple):
    """What one resolver holds.

    Attributes:
        keys: The `key` of each of its registrations.
        is_object: It is surely no other name for another resolver, as a parameter can be.
    """

    keys: list[str]
    is_object: bool


def key(registration: Registration) -> str:
    """Returns what tells a registration from the others of its resolver."""
    return registration.call or registration.op.name


class _Variable(NamedTuple):
    offset: int
    name: str
    capacity: str = ""
    is_object: bool = False


class Program:
    """One file, with its comments and strings masked."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._variables: dict[str, list[_Variable]] = collections.defaultdict(list)
        for each in sorted(self._declared()):
            self._variables[each.name].append(each)
        objects = [each for own in self._variables.values() for each in own if each.is_object]
        self._only_object = objects[0] if len(objects) == 1 else None
        self._receivers = {call.start(2): call[1] for call in _CALL.finditer(text)}
        self._held: dict[_Variable, list[Registration]] = collections.defaultdict(list)

    def methods(self) -> set[str]:
        """Returns those that it may call on a resolver, or within a class derived from one."""
        found = {
            call[2]
            for call in _CALL.finditer(self._text)
            if self._is_resolver(call[1]) or opcodes.builtin_of(call[2])
        }
        if _SUBCLASS.search(self._text):
            found.update(_BARE_CALL.findall(self._text))
        return found.difference(GENERAL_METHODS)

    def is_of_another_class(self, call: Call) -> bool:
        """Tells a call such as `ui.AddLog("ready")` from one that adds the op `LOG`."""
        name = self._receivers.get(call.offset)
        if not name or self._is_resolver(name) or call.name in GENERAL_METHODS:
            return False
        return bool(_LITERAL.match(call.arguments or "")) or name in self._of_other_types

    def place(self, call: Call, registration: Registration) -> None:
        """Notes a call's resolver, and gives its registration the conditions of being reached."""
        name = self._receivers.get(call.offset)
        variable = self._variable(name, call.offset) if name else self._only_object
        if name and not self._is_resolver(name) and call.name not in GENERAL_METHODS:
            registration.conditions.add(text=f"{name} is a resolver")
        elif variable:
            self._held[variable].append(registration)
        if self._may_be_passed_over(call.offset, variable.offset if variable else 0):
            registration.conditions.add(text="the call is reached")

    def limit(self, defines: Mapping[str, str]) -> None:
        """A `MicroMutableOpResolver<2>` refuses its third op."""
        constants = {own or macro: value for own, macro, value in _CONSTANT.findall(self._text)}
        for variable, held in self._held.items():
            written = variable.capacity.strip()
            room = {**constants, **defines}.get(written, written).rstrip("uU")
            sure, possible = set[str](), set[str]()
            for each in held:
                if not room.isdecimal():
                    if written and variable.is_object:
                        each.conditions.add(text=f"{written} leaves room for it")
                elif len(sure) >= int(room[:9]) and key(each) not in sure:
                    each.kind, each.call = Registration.UNLISTED, each.call or "AddCustom"
                    continue
                elif len(possible - {key(each)}) >= int(room[:9]):
                    each.conditions.add(text="the resolver is not full")
                possible.add(key(each))
                if not each.conditions:
                    sure.add(key(each))

    def traits(self, file: str) -> Iterator[tuple[str, str]]:
        """Yields the name and the value of the trait of each resolver."""
        for number, (variable, held) in enumerate(self._held.items(), 1):
            keys = sorted({key(each) for each in held if each.kind == Registration.KERNEL})
            name = f"{RESOLVER_TRAIT}{number} of {file} ({variable.name})"
            yield name, json.dumps(Contents(keys, variable.is_object))

    def _declared(self) -> Iterator[_Variable]:
        text = self._text
        aliases = dict(_USING.findall(text)) | {name: n for n, name in _TYPEDEF.findall(text)}
        types = "|".join([*(rf"\b{name}\b" for name in aliases), r"Resolver\b"])
        names = r"\w+(?:\s*,\s*\w+(?=\s*[,;]))*"
        # As in `Resolver<2> a, b`, `Resolver<2>& a` and `unique_ptr<Resolver<2>> a`.
        declaration = rf"({types})(?:\s*<([^<>;]{{0,100}})>)?(\s*>)?([\s&*]*)\b({names})"
        for found in re.finditer(declaration, text):
            capacity = found[2] or aliases.get(found[1], "")
            for name in re.findall(r"\w+", found[5]):
                yield _Variable(found.start(), name, capacity, not (found[3] or found[4].strip()))
        for found in _MADE.finditer(text):
            yield _Variable(found.start(), found[1], found[2] or "", is_object=True)

    def _is_resolver(self, name: str) -> bool:
        return name in self._variables or name == "this" or "resolver" in name.lower()

    def _variable(self, name: str, offset: int) -> _Variable:
        """A parameter stands for the file's one resolver, if the file makes just one."""
        declared = self._variables.get(name) or [_Variable(0, name)]
        variable = declared[max(0, bisect.bisect(declared, (offset,)) - 1)]
        only = self._only_object
        if only and not variable.is_object and variable.capacity in ("", only.capacity):
            return only
        return variable

    @functools.cached_property
    def _of_other_types(self) -> set[str]:
        declared = re.findall(r"\b(\w+)>?[ &*]+(\w+)\s*[;,=({)]", self._text)
        return {name for type_, name in declared if type_ not in ("auto", "return", "else")}

    def _may_be_passed_over(self, offset: int, declared: int) -> bool:
        """Tells whether a call is in a branch that its resolver's declaration is not in."""
        statement = self._ends[bisect.bisect(self._ends, offset) - 1]
        if _SHORT_CIRCUIT.search(self._text, statement, offset):
            return True
        return any(offset in body and declared not in body for body in self._branches)

    @functools.cached_property
    def _ends(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("[;{}]", self._text))]

    @functools.cached_property
    def _branches(self) -> list[range]:
        """The body of each `if`, `else`, loop and `switch`."""
        text, bodies = self._text, []
        parentheses, braces = closings(text, "(", ")"), closings(text, "{", "}")
        for head in _BRANCH.finditer(text):
            start = parentheses.get(head.end(), head.end()) if head[0].endswith("(") else head.end()
            before = text[max(0, head.start() - 20) : head.start()]
            is_directive = before.rstrip(" \t").endswith("#")
            if not is_directive and (at := bisect.bisect(self._ends, start)) < len(self._ends):
                bodies.append(range(start, braces.get(self._ends[at], self._ends[at])))
        return bodies
