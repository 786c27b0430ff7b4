"""Tells op resolvers from other C++. Every C++ file is asked, so this imports little."""

import re

from opcov.plugin import Options, Source

_BUILTIN = rb"\bAddBuiltin\s*\(\s*[\w:]{0,80}BuiltinOperator"
_CUSTOM = rb'\bAddCustom\s*\(\s*"'


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file adds ops to a resolver."""
    data = source.data()
    if b"AddBuiltin" in data and re.search(_BUILTIN, data):
        return True
    if b"Resolver" not in data and b"resolver" not in data:
        return False
    from opcov.families.litert.resolvers.calls import MICRO
    from opcov.families.litert.resolvers.program import Program

    text = data.decode(errors="replace")
    return bool(re.search(_CUSTOM, data) or (MICRO.search(text) and Program(text).methods()))
