"""The reference page of the rules."""

import pathlib
from collections.abc import Iterator

from dev import starlark
from opcov.render.markdown import markup as md

_INTRODUCTION = (
    "Load these from `@rules_opcov//rules:defs.bzl`, and the module extension from "
    "`@rules_opcov//rules:extensions.bzl`."
)


def blocks(root: pathlib.Path) -> Iterator[str]:
    """Yields the page's blocks of Markdown."""
    symbols = starlark.public_symbols(root)
    yield _INTRODUCTION
    yield md.table(("Name", "Kind", "Summary"), map(_summary, symbols))
    for symbol in symbols:
        yield f"## {symbol.name}"
        yield symbol.doc
        if symbol.fields:
            yield _fields(symbol)


def _summary(symbol: starlark.Symbol) -> list[str]:
    link = md.link(md.code(symbol.name), "#" + symbol.name.lower().replace(".", ""))
    return [link, symbol.kind, _cell(symbol.doc.partition("\n\n")[0])]


def _fields(symbol: starlark.Symbol) -> str:
    columns = {
        "Name": [md.code(field.name) for field in symbol.fields],
        "Type": [field.type for field in symbol.fields],
        "Default": [_default(field) for field in symbol.fields],
        "Meaning": [_cell(field.doc) for field in symbol.fields],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    return md.table(list(filled), zip(*filled.values(), strict=True))


def _default(field: starlark.Field) -> str:
    return "required" if field.default is None else field.default and md.code(field.default)


def _cell(markup: str) -> str:
    return " ".join(markup.split()).replace("|", r"\|")
