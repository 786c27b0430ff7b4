"""The tokens of a TableGen file, nested by their brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from opcov.plugin import UNDEFINES, InputError, Options, Source, definitions

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""
    (?P<blank> //[^\n]* )
    | (?P<directive> \#(?:ifdef|ifndef|define|else|endif)\b[^\n/]* )
    | (?P<comment> /\* )
    | (?P<code> \[\{ )
    | "[^"\\\n]*(?:\\.[^"\\\n]*)*" | [!$]?\w+ | \S
    """,
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_CLOSING = {"<": ">", "(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    """A word, a literal or a sign. An opening bracket holds all that is inside it."""

    text: str
    line: int
    inner: "list[Token]"


def read(source: Source, options: Options) -> list[Token]:
    """Returns the outermost tokens, less comments, directives and the branches not taken."""
    if len(source.data()) > MAX_BYTES:
        raise source.error(
            0, "the file is larger than the limit of 16 MiB for TableGen", "Split it."
        )
    stack = [Token("", 0, [])]
    for token in _taken(source, options):
        if token.text == _CLOSING.get(stack[-1].text):
            stack.pop()
        elif token.text in _CLOSING.values():
            opened = f" the {stack[-1].text} of line {stack[-1].line}" if len(stack) > 1 else ""
            problem = f"this {token.text} does not close{opened or ' anything'}"
            raise source.error(token.line, problem, "Balance the brackets.")
        else:
            stack[-1].inner.append(token)
            if token.text in _CLOSING:
                stack.append(token)
        if len(stack) > MAX_DEPTH + 1:
            raise source.error(
                token.line, f"brackets nest deeper than the limit of {MAX_DEPTH}", "Use fewer."
            )
    if len(stack) > 1:
        raise _unclosed(source, stack[-1].line, stack[-1].text)
    return stack[0].inner


def split(tokens: list[Token], separator: str) -> list[list[Token]]:
    """Splits tokens at a sign that is outside all brackets."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


class _Branch(NamedTuple):
    """`doubt` is the name that leaves it out, if an included file could define that."""

    line: int
    name: str
    is_taken: bool
    doubt: str


def _taken(source: Source, options: Options) -> Iterator[Token]:
    defined, branches = set(definitions(options)), list[_Branch]()
    left_out: dict[_Branch, int] = {}

    def branch(line: int, name: str, *, is_taken: bool) -> _Branch:
        is_known = name in defined or name in options[UNDEFINES]
        return _Branch(line, name, is_taken, "" if is_known else name)

    dead: _Branch | None = None
    for token in _tokens(source):
        word, name, *_ = [*token.text.split(), ""] if token.text[0] == "#" else ("", "")
        if word in ("#else", "#endif") and not branches:
            raise source.error(token.line, f"this {word} has no #ifdef", "Remove it.")
        if word in ("#ifdef", "#ifndef"):
            branches.append(
                branch(token.line, name, is_taken=(name in defined) == (word == "#ifdef"))
            )
        elif word == "#else":
            before = branches.pop()
            branches.append(branch(token.line, before.name, is_taken=not before.is_taken))
        elif word == "#endif":
            branches.pop()
        else:
            if dead and dead.doubt and token.text in ("def", "defm"):
                left_out[dead] = left_out.get(dead, 0) + 1
            elif not dead and word == "#define":
                defined.add(name)
            elif not dead:
                yield token
            continue
        if len(branches) > MAX_DEPTH:
            raise source.error(token.line, f"#ifdef nests deeper than {MAX_DEPTH}", "Use fewer.")
        dead = next((each for each in branches if not each.is_taken), None)
    if branches:
        raise _unclosed(source, branches[-1].line, "#ifdef")
    for each, count in left_out.items():
        problem = f"what needs {each.doubt} to be defined is left out"
        source.omit(each.line, problem, f"Give --define or --undefine {each.doubt}.", count)


def _tokens(source: Source) -> Iterator[Token]:
    text, end, line, counted = source.text(), 0, 1, 0
    while found := _TOKEN.search(text, end):
        line += text.count("\n", counted, found.start())
        counted, end = found.span()
        if found.lastgroup == "comment":
            end = _comment_end(source, text, counted, line)
        elif found.lastgroup == "code":
            if (end := text.find("}]", end) + 2) < 2:
                raise _unclosed(source, line, "[{")
            yield Token("[{}]", line, [])
        elif found[0] == '"':
            raise _unclosed(source, line, '"')
        elif found.lastgroup != "blank":
            yield Token(found[0], line, [])


def _comment_end(source: Source, text: str, start: int, line: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    raise _unclosed(source, line, "/*")


def _unclosed(source: Source, line: int, opening: str) -> InputError:
    return source.error(line, f"this {opening} is never closed", "Close it.")
