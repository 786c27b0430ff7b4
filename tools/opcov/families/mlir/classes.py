"""Follows a TableGen record up through its classes, to the dialect and mnemonic of its op."""

import collections
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from opcov.families.mlir.tablegen import Definition, Parent
from opcov.families.mlir.tokens import Token, split
from opcov.plugin import InputError

# These bound the work for one `def`.
MAX_ANCESTORS = 100
MAX_TOKENS = 10_000
MAX_NAME = 1000

# By convention, a class for ops is named `Torch_Op`, `Arith_BinaryOp` or `LLVM_IntrOpBase`.
_OP_CLASS = re.compile(r"Op(?:Base|Impl)?$")
_OTHER_CLASS = re.compile(
    r"Attr|Builder|Call|Case|Constraint|Dialect|Enum|Interface|Pass|Pat|Pred|Resource|Trait|Type"
)


class _Value(NamedTuple):
    """A string, or else the name of a record. With neither, it cannot be worked out."""

    string: str | None = None
    record: str = ""


class _Root(NamedTuple):
    """`Op`, or else a class that is not defined, with its arguments and any `let opName`."""

    name: str
    arguments: list[_Value]
    op_name: _Value | None


class OpName(NamedTuple):
    """Each part is empty if the classes that are known do not tell it."""

    dialect: str
    mnemonic: str
    namespace: str = ""


class KnownClasses:
    """Some classes, dialects and variables."""

    def __init__(
        self, file: str, own: dict[str, Definition], others: dict[str, Definition]
    ) -> None:
        """Takes a file, and what `shared` returned for it and for others."""
        self._file, self._known = file, collections.ChainMap(own, others)
        self._variables: dict[str, _Value] = {}
        self._line = self._tokens = 0
        for name, each in own.items():
            if each.keyword == "defvar":
                self._line, self._tokens = each.line, 0
                self._variables[name] = self._value(each.fields.get(name, []), {})

    def op_of(self, record: Definition) -> OpName | None:
        """Returns the name of a record's op, or None if it is no op."""
        self._line, self._tokens = record.line, 0
        if not (root := self._op_root(record)):
            return None
        first, second, *_ = *root.arguments, _Value(), _Value()
        if root.name != "Op" and "Dialect" not in first.record:
            return OpName("", (root.op_name or first).string or "")
        fields = dialect.fields if (dialect := self._known.get(first.record)) else {}
        name = self._value(fields.get("name", []), {}).string
        written = record.fields.get("cppNamespace") or fields.get("cppNamespace", [])
        namespace = self._value(written, {}).string
        return OpName(name or "", (root.op_name or second).string or "", namespace or "")

    def _op_root(self, record: Definition) -> _Root | None:
        """Returns the class by which a record is an op, if it is one."""
        roots = list(self._roots(record))
        if found := next((each for each in roots if _OP_CLASS.search(each.name)), None):
            return found
        if not roots or not record.name:
            return None
        has_operands = not {"arguments", "results"}.isdisjoint(record.fields)
        is_named_so = record.name.endswith("Op") and not _OTHER_CLASS.search(roots[0].name)
        return roots[0] if has_operands or is_named_so else None

    def _roots(self, record: Definition) -> Iterator[_Root]:
        scope = {"NAME": _Value(record.name if record.name.isidentifier() else None)}
        own = self._op_name(record, scope)
        pending = [(parent, scope, own) for parent in reversed(record.parents)]
        for _ in range(MAX_ANCESTORS + 1):
            if not pending:
                return
            parent, scope, op_name = pending.pop()
            if not (known := self._known.get(parent.name)):
                arguments = [self._value(each, scope) for each in parent.arguments]
                yield _Root(parent.name, arguments, op_name)
                continue
            inner = self._bind(known, parent, scope)
            if known.name == "Op":
                yield _Root("Op", [inner[name] for name in known.parameters], op_name)
            else:
                op_name = op_name or self._op_name(known, inner)
                pending += ((each, inner, op_name) for each in reversed(known.parents))
        raise InputError(
            f"{self._file}:{record.line}",
            f"{record.name} derives from more classes than the limit of {MAX_ANCESTORS}",
            "Check that no class derives from itself.",
        )

    def _op_name(self, definition: Definition, scope: Mapping[str, _Value]) -> _Value | None:
        tokens = definition.fields.get("opName")
        return self._value(tokens, scope) if tokens else None

    def _bind(
        self, known: Definition, parent: Parent, scope: Mapping[str, _Value]
    ) -> dict[str, _Value]:
        given = {}
        for name, tokens in zip(known.parameters, parent.arguments, strict=False):
            is_named = len(tokens) > 2 and tokens[1].text == "="
            given[tokens[0].text if is_named else name] = tokens[2:] if is_named else tokens
        inner = {"NAME": scope["NAME"]}
        for name, default in known.parameters.items():
            inner[name] = (
                self._value(given[name], scope) if name in given else self._value(default, inner)
            )
        return inner

    def _value(self, tokens: list[Token], scope: Mapping[str, _Value]) -> _Value:
        self._tokens += len(tokens) + 1
        if self._tokens > MAX_TOKENS:
            raise InputError(
                f"{self._file}:{self._line}",
                f"its classes take more arguments than the limit of {MAX_TOKENS} tokens",
                "Use fewer.",
            )
        texts = [token.text for token in tokens]
        if "#" in texts:
            parts = split(tokens, "#")
        elif texts == ["!strconcat", "("]:
            parts = split(tokens[1].inner, ",")
        elif texts in (["!tolower", "("], ["!toupper", "("]):
            string = self._value(tokens[1].inner, scope).string
            return _Value(string and (string.lower() if texts[0] == "!tolower" else string.upper()))
        elif texts == ["!cast", "<", "("] and [t.text for t in tokens[1].inner] == ["string"]:
            return _Value(self._value(tokens[2].inner, scope).string)
        elif texts and all(text.startswith('"') for text in texts):
            return _Value("".join(text[1:-1] for text in texts))
        elif len(texts) == 1:
            return scope.get(texts[0]) or self._variables.get(texts[0]) or _Value(record=texts[0])
        else:
            return _Value()
        strings = [self._value(part, scope).string for part in parts]
        if None in strings or sum(len(each or "") for each in strings) > MAX_NAME:
            return _Value()
        return _Value("".join(filter(None, strings)))


def shared(definitions: list[Definition]) -> dict[str, Definition]:
    """Returns what records can depend on: classes, variables and dialects."""
    return {
        each.name: each
        for each in definitions
        if each.keyword in ("class", "defvar") or any(p.name == "Dialect" for p in each.parents)
    }
