"""Reads the ops of an MLIR dialect from one TableGen file."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from opcov.families.mlir import class_names, tablegen
from opcov.families.mlir.tablegen import Definition, Parent, Token
from opcov.plugin import DOMAIN, Facts, Op, Options, Source

# These bound the work for one `def`.
MAX_ANCESTORS = 100
MAX_NAME = 1000

_DEF = re.compile(rb"\bdefm?\s+\w")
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
    """A class that the file derives from and does not define, with what it is given."""

    name: str
    arguments: list[_Value]


def recognizes(source: Source, options: Options) -> bool:
    """Tells the files that define records from those that only include others."""
    return bool(_DEF.search(source.data()))


def read(source: Source, options: Options) -> Facts:
    """Returns a declaration for each `def` of an op, named by its mnemonic."""
    file, facts, records = tablegen.File(source), Facts(), {}
    classes = _Classes(source, file)
    for each in file.definitions:
        root = classes.op_root(each) if each.keyword != "class" else None
        if each.keyword == "defm" and (root or _names_ops(each)):
            source.skip(each.line, "`defm` is not expanded", _GIVE_A_LIST)
        elif root and each.within:
            source.skip(each.line, f"an op within `{each.within}` is not expanded", _GIVE_A_LIST)
        elif root and not (mnemonic := _mnemonic(root)):
            source.skip(each.line, f"the mnemonic of {each.name} is not known here", _GIVE_A_LIST)
        elif root:
            dialect = classes.dialects.get(root.arguments[0].record, "")
            op = Op(domain=options[DOMAIN] or dialect, name=mnemonic)
            facts.declarations.add(op=op, origin=source.origin(each.line))
            records[each.name] = op, each.line
    if records:
        class_names.defer(facts, source, records)
    return facts


_GIVE_A_LIST = "Declare such ops in a list, beside this file."


def _names_ops(defm: Definition) -> bool:
    return any(re.search(r"Ops?(?![a-z])", parent.name) for parent in defm.parents)


def _mnemonic(root: _Root) -> str | None:
    """It is the first argument, or follows the dialect."""
    arguments = root.arguments
    follows = root.name == "Op" or (arguments and "Dialect" in arguments[0].record)
    return next((each.string for each in arguments[bool(follows) :][:1]), None)


class _Classes:
    """Follows a record up through the classes that its file defines.

    Attributes:
        dialects: The name of each dialect that the file defines, by its record.
    """

    def __init__(self, source: Source, file: tablegen.File) -> None:
        self._source = source
        self._classes = {each.name: each for each in file.definitions if each.keyword == "class"}
        self._globals: dict[str, _Value] = {}
        for name, tokens in file.variables.items():
            self._globals[name] = self._value(tokens, {})
        self.dialects = {
            each.name: self._value(each.fields.get("name", []), {}).string or ""
            for each in file.definitions
            if any(parent.name == "Dialect" for parent in each.parents)
        }

    def op_root(self, record: Definition) -> _Root | None:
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
        scope = {"NAME": _Value(record.name)}
        pending = [(parent, scope) for parent in reversed(record.parents)]
        for _ in range(MAX_ANCESTORS + 1):
            if not pending:
                return
            parent, scope = pending.pop()
            if not (known := self._classes.get(parent.name)):
                yield _Root(parent.name, [self._value(each, scope) for each in parent.arguments])
                continue
            inner = self._bind(known, parent, scope)
            if known.name == "Op":
                yield _Root("Op", [inner[name] for name in known.parameters])
            else:
                pending += ((each, inner) for each in reversed(known.parents))
        raise self._source.error(
            record.line,
            f"{record.name} derives from more classes than the limit of {MAX_ANCESTORS}",
            "Check that no class derives from itself.",
        )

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
        texts = [token.text for token in tokens]
        if "#" in texts:
            parts = tablegen.split(tokens, "#")
        elif texts == ["!strconcat", "("]:
            parts = tablegen.split(tokens[1].inner, ",")
        elif texts and all(text.startswith('"') for text in texts):
            return _Value("".join(text[1:-1] for text in texts))
        elif len(texts) == 1:
            return scope.get(texts[0]) or self._globals.get(texts[0]) or _Value(record=texts[0])
        else:
            return _Value()
        strings = [self._value(part, scope).string for part in parts]
        if None in strings or sum(len(each or "") for each in strings) > MAX_NAME:
            return _Value()
        return _Value("".join(filter(None, strings)))
