"""Finds where C++ defines one method of many classes, as in `void Add::eval_gpu(...) {`."""

import re
from collections.abc import Collection, Iterator

from opcov.families.source.sites import Structure
from opcov.families.source.stubs import Stub, stub_at
from opcov.plugin.c import Preprocessor, Token, tokens

DESCRIPTION = re.compile(r"\s*\{op\}\s*::\s*(\w+)\s*(?:\([^()]*\))?\s*")


def defined(
    preprocessor: Preprocessor, methods: Collection[str]
) -> Iterator[tuple[Token, str, Stub | None]]:
    """Yields the class and the method of each definition, also in the file's own macros."""
    expanded = tokens.Expanded(preprocessor).tokens
    structure, at = Structure(preprocessor.code, " ".join(each.text for each in expanded)), 0
    for index, token in enumerate(expanded):
        at += len(token.text) + 1
        following = [each.text for each in expanded[index + 1 : index + 4]]
        if following[::2] == ["::", "("] and following[1] in methods:
            closer = structure.closer(structure.text.index("(", at))
            if re.match(r"\)[\s\w]*\{", structure.text[closer : closer + 80]):
                yield token, following[1], stub_at(structure, at - 1)
