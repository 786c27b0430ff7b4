"""Finds where C++ defines one method of many classes, as in `void Add::eval_gpu(...) {`."""

import re
from collections.abc import Collection, Iterator, Sequence

from opcov.families.source.sites import Structure
from opcov.families.source.stubs import Stub, stub_at
from opcov.plugin.c import Preprocessor, Token, tokens

DESCRIPTION = re.compile(r"\s*\{op\}\s*::\s*(\w+)\s*(?:\([^()]*\))?\s*")
_BODY = re.compile(r"\)[\s\w]{0,80}(?:- ?>[\s\w:<>,&*]{1,80})?\{")
_LONGEST_TEMPLATE = 40


def defined(
    preprocessor: Preprocessor, methods: Collection[str]
) -> Iterator[tuple[Token, str, Stub | None]]:
    """Yields the class and the method of each definition, also in the file's own macros."""
    expanded = tokens.Expanded(preprocessor).tokens
    structure, at = Structure(preprocessor.code, " ".join(each.text for each in expanded)), 0
    for index, token in enumerate(expanded):
        at += len(token.text) + 1
        after = index + 1
        if after < len(expanded) and expanded[after].text == "<":
            after += _template_length(expanded[after : after + _LONGEST_TEMPLATE])
        following = [each.text for each in expanded[after : after + 3]]
        if following[::2] == ["::", "("] and following[1] in methods:
            start = at + sum(len(each.text) + 1 for each in expanded[index + 1 : after])
            closer = structure.closer(structure.text.index("(", start))
            if _BODY.match(structure.text, closer):
                yield token, following[1], stub_at(structure, start - 1)


def _template_length(following: Sequence[Token]) -> int:
    """Returns how many tokens the arguments have, as in `<T, 2>`, or 0 for a comparison."""
    depth = 0
    for count, token in enumerate(following, 1):
        if token.text in (";", "{", "("):
            break
        depth += token.text.count("<") - token.text.count(">")
        if depth <= 0:
            return count
    return 0
