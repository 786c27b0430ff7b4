"""Finds `receiver.Member` in C, C++ or Rust, with what the same file says of the receiver.

It follows declarations, scopes and initializers by their look. It is no type checker.
"""

import collections
import dataclasses
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from opcov.plugin.c import Token, is_name

# Methods that give the same object in another wrapping.
_TRANSPARENT = frozenset(
    "as_mut as_ptr as_ref cast cast_const cast_mut clone expect get map_err ok ok_or ok_or_else "
    "unwrap unwrap_or_else unwrap_unchecked value".split()
)
_KEYWORDS = frozenset("case co_return delete do else in match new return sizeof throw".split())
_C_DECORATIONS = frozenset("* & > const volatile restrict __restrict".split())
_RUST_TYPE_ENDS = frozenset([*",;:=(){}|", "->", "where", ""])
_PADDING = 6
_CAST = re.compile(r"\( (?:\w+ |:: )*?(\w+) (?:const )?[*&] \)")
_CAST_TOKENS = 9

# The types that a file gives each field, and each function's result. The flag marks a function.
_Types = dict[tuple[str, bool], set[str]]


class MemberAccess(NamedTuple):
    """A member that is read.

    Attributes:
        member: Its name.
        receiver: The variable or function before it.
        called: The receiver is a function.
        source: Its type, the name that it was initialized from, or else the receiver itself.
    """

    member: Token
    receiver: str
    called: bool
    source: str


class _Receiver(NamedTuple):
    name: str
    called: bool = False
    local_source: str = ""


@dataclasses.dataclass
class _Scope:
    """An open bracket.

    Attributes:
        start: The index of its token.
        is_record: It is the body of a struct or a class.
        names: The variables that it declares.
        pending: A variable whose initializer is being read.
        in_condition: That variable is one of an `if let`, and lives in the next block alone.
        declaring: The type of the declaration that is being read, for the names after a comma.
    """

    start: int
    is_record: bool = False
    names: list[str] = dataclasses.field(default_factory=list)
    pending: str = ""
    in_condition: bool = False
    declaring: str = ""


def accesses(
    tokens: Sequence[Token], *, rust: bool, telling: Callable[[str], bool]
) -> Iterator[MemberAccess]:
    """Yields each member that is called or read, but not one that is assigned to.

    Args:
        tokens: The file.
        rust: It is Rust, where `value.name(` calls a method and never a member.
        telling: Tells whether a name in an initializer says more than the variable's own.
    """
    texts = [token.text for token in tokens]
    # Fields and functions can be declared below their use, so a first walk gathers their types.
    types: _Types = collections.defaultdict(set)
    _Walk(texts, rust, telling, types).run()
    walk = _Walk(texts, rust, telling, types)
    for index, receiver in walk.run():
        yield MemberAccess(tokens[index], receiver.name, receiver.called, walk.source(receiver))


class _Walk:
    def __init__(
        self, texts: list[str], rust: bool, telling: Callable[[str], bool], types: _Types
    ) -> None:
        # The padding also answers for the negative indexes before the first token.
        self._texts, self._rust, self._telling = texts + [""] * _PADDING, rust, telling
        self._dots = (".",) if rust else (".", "->")
        self._scopes = [_Scope(-1)]
        self._opening: dict[int, int] = {}
        self._locals: dict[str, list[str]] = collections.defaultdict(list)
        self._file_wide = types
        self._parameters: dict[str, str] = {}
        self._record_ahead = False

    def run(self) -> list[tuple[int, _Receiver]]:
        texts, found = self._texts, []
        declare = self._declare_rust if self._rust else self._declare_c
        for at, text in enumerate(texts[:-_PADDING]):
            self._follow_scopes(at, text)
            declare(at, text)
            if texts[at - 1] in self._dots and is_name(text) and texts[at + 1] != "=":
                is_method = texts[at + 1] in ("(", "::") and (self._rust or text in _TRANSPARENT)
                if not (is_method or text == "await") and (receiver := self._receiver(at - 2)):
                    found.append((at, receiver))
        return found

    def source(self, receiver: _Receiver) -> str:
        types = self._file_wide.get((receiver.name, receiver.called), ())
        return receiver.local_source or (next(iter(types)) if len(types) == 1 else receiver.name)

    def _follow_scopes(self, at: int, text: str) -> None:
        scope = self._scopes[-1]
        opens_block = text == "{" and self._texts[at - 1] not in ("unsafe", "=")
        if scope.pending and (text in (";", ")", "else") or opens_block):
            source = self._initial_source(scope.pending, at - 1)
            if scope.in_condition:
                self._parameters[scope.pending] = source
            else:
                self._bind(scope.pending, source)
            scope.pending, scope.in_condition = "", False
        if text in ("(", "[", "{"):
            self._scopes.append(_Scope(at, text == "{" and self._record_ahead))
            if text == "{":
                for name, source in self._parameters.items():
                    self._bind(name, source)
        elif text in (")", "]", "}") and len(self._scopes) > 1:
            self._opening[at] = self._scopes.pop().start
            for name in scope.names:
                self._parameters[name] = self._locals[name].pop()
        if text in (";", "{", "}"):
            self._parameters = {}
        if text in (";", ":"):
            scope.declaring = ""
        if text in ("struct", "class", ";", "{", "("):
            self._record_ahead = text in ("struct", "class")

    def _declare_c(self, at: int, name: str) -> None:
        """Takes in `Type* name` or `Type *other, *name`, if that ends here."""
        texts, after = self._texts, self._texts[at + 1]
        if after not in ("=", ";", ",", ")", "(", "{", "[") or not is_name(name):
            return
        called = after == "(" and texts[at + 2] not in ("*", "&")
        at -= 1
        if texts[at].isupper() and texts[at - 1] in ("*", "&"):  # A calling convention.
            at -= 1
        while texts[at] in _C_DECORATIONS or texts[at - 1 : at + 1] == ["auto", "&&"]:
            at -= 1
        scope = self._scopes[-1]
        type_ = scope.declaring if texts[at] == "," else texts[at]
        if type_ == "auto":
            scope.pending = name if after == "=" else ""
        elif is_name(type_) and type_ not in _KEYWORDS:
            self._declare(name, type_, called=called)
            # In parentheses, a comma ends a parameter or an argument.
            scope.declaring = "" if called or texts[scope.start] == "(" else type_

    def _declare_rust(self, at: int, text: str) -> None:
        """Takes in `name: Type`, `fn name() -> Type`, `let name =` or `value.map(|name|`."""
        texts = self._texts
        if text == ":" and (type_ := self._rust_type(at + 1)):
            self._declare(texts[at - 1], type_, called=False)
        elif text == "->" and at - 1 in self._opening and (type_ := self._rust_type(at + 1)):
            self._declare(texts[self._opening[at - 1] - 1], type_, called=True)
        elif text == "=" and texts[at - 2] in ("let", "mut"):
            self._scopes[-1].pending = texts[at - 1]
        elif text == "=" and texts[at - 5] == "let" and texts[at - 4] in ("Ok", "Some"):
            self._scopes[-1].pending = texts[at - 2]
            self._scopes[-1].in_condition = texts[at - 6] in ("if", "while", "&&")
        elif text == "|" and texts[at - 5] == "." and texts[at - 3 : at - 1] == ["(", "|"]:
            self._bind(texts[at - 1], self._initial_source(texts[at - 1], at - 6))

    def _rust_type(self, at: int) -> str:
        """Returns the innermost name of the type that starts here."""
        name = ""
        while (text := self._texts[at]) not in _RUST_TYPE_ENDS:
            name = text if text[0].isupper() else name
            at += 1
        return name

    def _declare(self, name: str, type_: str, *, called: bool) -> None:
        if called or self._scopes[-1].is_record:
            self._file_wide[name, called].add(type_)
        if not called:
            self._bind(name, type_)

    def _initial_source(self, name: str, end: int) -> str:
        value = self._receiver(end)
        source = self.source(value) if value else ""
        tells = value and (source != value.name or self._telling(source))
        return source if tells else name

    def _bind(self, name: str, source: str) -> None:
        self._scopes[-1].names.append(name)
        self._locals[name].append(source)

    def _receiver(self, at: int) -> _Receiver | None:
        """Returns the name that gives its value to the expression that ends here."""
        texts, called = self._texts, False
        while not is_name(texts[at]) or self._is_transparent(at, called):
            if is_name(texts[at]):
                at, called = at - 2, False
            elif texts[at] == ")" and self._is_call(at):
                at, called = self._opening[at] - 1, True
            elif texts[at] == ")" and (type_ := self._cast_type(at)):
                return _Receiver(type_, False, type_)
            elif texts[at] == "]" and at in self._opening:
                at = self._opening[at] - 1
            elif texts[at] in (")", "}", "?", ">", "*", "&"):
                at -= 1
            else:
                return None
        name, before = texts[at], texts[at - 1]
        if before == "::" and texts[at - 2] == "api":
            return _Receiver(f"api::{name}", called)
        sources = None if called or before in self._dots else self._locals.get(name)
        return _Receiver(name, called, sources[-1] if sources else "")

    def _cast_type(self, closing: int) -> str:
        """Returns `Type`, if these parentheses are the outer ones of `((const Type*) value)`."""
        start = self._opening.get(closing, closing) + 1
        cast = _CAST.match(" ".join(self._texts[start : start + _CAST_TOKENS]))
        return cast[1] if cast else ""

    def _is_transparent(self, at: int, called: bool) -> bool:
        names = _TRANSPARENT if called else ("await",)
        return self._texts[at] in names and self._texts[at - 1] in self._dots

    def _is_call(self, closing: int) -> bool:
        at = self._opening.get(closing, 0) - 1
        before = self._texts[at]
        if before == ")":
            # As in `field.unwrap()(x)` and `(base->field)(x)`, and not in the cast `(Type*)(x)`.
            return self._rust or self._texts[at - 2] in self._dots
        return before == ">" or (is_name(before) and before not in _KEYWORDS)
