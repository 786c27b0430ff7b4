"""Reads the documentation of the public Starlark symbols.

What a .bzl file does as it loads is also Python, so each is run with stand-ins for Bazel's
built-in functions, which keep their arguments. No rule implementation or macro is called.
"""

import dataclasses
import inspect
import json
import pathlib
import re
import types
from collections.abc import Callable, Iterator
from typing import Any

_ENTRANCES = ("//rules:defs.bzl", "//rules:extensions.bzl")
_DECLARERS = ("aspect", "module_extension", "provider", "repository_rule", "rule", "tag_class")
# The doc of an attribute that a macro sets, and that users do not see.
_INTERNAL = "Internal."
_OTHERS = ("depset", "struct", "transition", "visibility")

# Each type of attribute, and its default.
_ATTRIBUTES: dict[str, object] = {
    "bool": False,
    "int": 0,
    "label": None,
    "label_list": [],
    "output": None,
    "string": "",
    "string_dict": {},
    "string_list": [],
    "string_list_dict": {},
}


@dataclasses.dataclass
class Field:
    """An attribute, a parameter or a provider's field. It is required if `default` is None."""

    name: str
    doc: str
    type: str = ""
    default: str | None = None


@dataclasses.dataclass
class Symbol:
    """Something that users load."""

    name: str
    kind: str
    doc: str
    fields: list[Field]


@dataclasses.dataclass
class _Call:
    function: str
    arguments: dict[str, Any]


def public_symbols(root: pathlib.Path) -> list[Symbol]:
    """Returns what a checkout offers its users, in the order of its source."""
    return [
        symbol
        for label in _ENTRANCES
        for name, value in _load(root, "", label).items()
        for symbol in _describe(name, value)
    ]


def _load(root: pathlib.Path, package: str, label: str) -> dict[str, Any]:
    """Returns the public names that a file defines."""
    folder, _, name = label.partition(":")
    package = folder.removeprefix("//") or package

    def load(other: str, *names: str, **renamed: str) -> None:
        exported = _load(root, package, other)
        for ours, theirs in ({each: each for each in names} | renamed).items():
            given[ours] = scope[ours] = exported[theirs]

    given: dict[str, Any] = {
        **{function: _recorder(function) for function in (*_DECLARERS, *_OTHERS)},
        "attr": types.SimpleNamespace(**{kind: _recorder(kind) for kind in _ATTRIBUTES}),
        "Label": str,
        "load": load,
        "platform_common": types.SimpleNamespace(ToolchainInfo=None),
    }
    scope, path = dict(given), root / package / name
    exec(compile(path.read_bytes(), path, "exec"), scope)
    return {key: value for key, value in scope.items() if key[0] != "_" and key not in given}


def _recorder(function: str) -> Callable[..., _Call]:
    return lambda *_, **arguments: _Call(function, arguments)


def _describe(name: str, value: Any) -> Iterator[Symbol]:
    if not isinstance(value, _Call) and list(inspect.signature(value).parameters)[1:] == ["kwargs"]:
        value = value.__globals__[f"_{name}"]  # A macro that only passes its arguments to a rule.
    if not isinstance(value, _Call):
        yield _function(name, value)
        return
    arguments = value.arguments
    fields = [Field(key, doc, default="") for key, doc in arguments.get("fields", {}).items()]
    fields += [
        _attribute(key, call)
        for key, call in arguments.get("attrs", {}).items()
        if key[0] != "_" and call.arguments.get("doc") != _INTERNAL
    ]
    fields.sort(key=lambda field: (field.default is not None, field.name))
    kind = value.function.removesuffix("_class").replace("_", " ")
    yield Symbol(name, kind, arguments.get("doc", "").strip(), fields)
    for tag, tag_class in arguments.get("tag_classes", {}).items():
        yield from _describe(f"{name}.{tag}", tag_class)


def _attribute(name: str, call: _Call) -> Field:
    default = _literal(call.arguments.get("default", _ATTRIBUTES[call.function]))
    return Field(
        name,
        call.arguments.get("doc", ""),
        call.function.replace("_", " "),
        None if call.arguments.get("mandatory") else default,
    )


def _function(name: str, function: Callable[..., object]) -> Symbol:
    text, _, returns = (inspect.getdoc(function) or "").partition("\n\nReturns:")
    doc, _, arguments = text.partition("\n\nArgs:")
    docs = dict(re.findall(r"^  ([*\w]+):(.*(?:\n   .*)*)", arguments, re.MULTILINE))
    fields = []
    for parameter in inspect.signature(function).parameters.values():
        key = str(parameter).partition("=")[0]
        field = Field(key, " ".join(docs.get(key, "").split()))
        if parameter.default is not parameter.empty:
            field.default = _literal(parameter.default)
        elif key.startswith("*"):
            field.default = ""
        fields.append(field)
    if returns:
        doc += "\n\nReturns: " + " ".join(returns.split())
    return Symbol(name, "function", doc, fields)


def _literal(value: object) -> str:
    return json.dumps(value) if isinstance(value, str | list | dict) else repr(value)
