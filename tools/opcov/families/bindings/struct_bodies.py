"""Finds the structs that a C, C++ or Rust file defines."""

import re

from opcov.plugin.c import Code, closings

_HEAD = re.compile(
    r"""
    \b(?P<typedef>typedef\s+(?:const\s+)?)?(?:struct|class)\b\s*
    (?:\w+\s*\(\(?[^()]*\)\)?\s*|\[\[[^][]*\]\]\s*|[A-Z_]+\s+(?!final\b|where\b)(?=\w)){0,4}
    (?:(?P<name>\w+)\s*(?:final\s*)?)?
    (?:(?:[:<]|\bwhere\b)[^;{}]{0,1000})?  # bases, or generics
    \{
    """,
    re.VERBOSE,
)
_NAME_AFTER = re.compile(r"\s*(\w+)")
_ALIAS = re.compile(r"\btypedef\s+struct\s+(\w+)\s+(\w+)\s*;")


def bodies(code: Code) -> dict[str, list[range]]:
    """Returns the offsets inside each struct's braces, under its tag and its typedefs.

    Conditional compilation can give a name several bodies. One that never closes runs to the end.
    """
    text, closing = code.text, closings(code.text, "{", "}")
    found: dict[str, list[range]] = {}
    for head in _HEAD.finditer(text):
        body = range(head.end(), closing.get(head.end(), len(text)))
        after = _NAME_AFTER.match(text, body.stop + 1) if head["typedef"] else None
        for name in filter(None, {head["name"], after and after[1]}):
            found.setdefault(name, []).append(body)
    for tag, alias in _ALIAS.findall(text):
        if tag in found:
            found.setdefault(alias, found[tag])
    return found
