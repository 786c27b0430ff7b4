"""C, C++ or Rust as a list of tokens. In C, the file's own macros are expanded."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from opcov.model.source import Source
from opcov.syntax.c import languages
from opcov.syntax.c.expansion import Macros
from opcov.syntax.c.formulas import Context
from opcov.syntax.c.lexing import Code, CodeError, arguments_at
from opcov.syntax.c.macros import Macro
from opcov.syntax.c.preprocessor import Preprocessor, Stretch

# A literal is its opening quote and the masked rest. `$` marks a macro's parameter, as in Rust.
# Beyond ASCII, a word has any character but a space, since `\w` lacks the combining marks.
_NAME = r"[^\s\x00-#%-/:-@\[-^`{-\x7f\uf000-\uf07f]+"
_TOKEN = re.compile(rf"""{_NAME}|->|::|&&|\|\||\.\.+|[=!]=|["'][\uf000-\uf07f]*|\S""")
_WORD = re.compile(r"\w+")
_ALWAYS = Context()


class Token(NamedTuple):
    """A word or a mark. One that a macro gives has the offset of that macro's use."""

    text: str
    offset: int
    context: Context


def is_rust(source: Source) -> bool:
    """Tells a Rust file from a C or C++ one."""
    return source.path.suffix.lower() == ".rs"


def code_of(source: Source) -> Code:
    """Returns a Rust, C or C++ file with its comments and literals hidden."""
    return Code(source, languages.language_of(source.path) if is_rust(source) else languages.C)


def split(text: str, start: int = 0, context: Context = _ALWAYS) -> list[Token]:
    """Returns the tokens of a part of `Code.text` that begins at offset `start`."""
    return [Token(found[0], start + found.start(), context) for found in _TOKEN.finditer(text)]


def is_name(text: str) -> bool:
    """Tells whether a token is an identifier, or stands for one in a macro."""
    return text.replace("$", "_").isidentifier()


class Expanded:
    """The live code of a C or C++ file.

    Where open conditions give a macro several meanings, its expansions follow one another.

    Attributes:
        tokens: The code, without its directives.
    """

    def __init__(self, preprocessor: Preprocessor, within: Sequence[range] | None = None) -> None:
        """Reads the file. Given `within`, it expands only the macros used at those offsets."""
        self.tokens: list[Token] = []
        self._code, self._within = preprocessor.code, within
        self._defined: dict[str, list[tuple[Macro, Stretch]]] = {}
        self._mentioned: list[str] = []
        for span, text in preprocessor.regions():
            if span.macro:
                self._defined.setdefault(span.macro.name, []).append((span.macro, span))
            elif not span.directive:
                self._add(span, text, preprocessor.macros)

    def idle_macros(self, besides: Collection[str]) -> Iterator[Token]:
        """Yields the body of each macro that the file defines and leaves for others to use.

        A name made from a parameter has a `$` in it.
        """
        idle, mentioned = dict(self._defined), [*self._mentioned, *besides]
        while mentioned:
            for macro, _ in idle.pop(mentioned.pop(), ()):
                mentioned += _WORD.findall(macro.body)
        for definitions in idle.values():
            for macro, span in definitions:
                arguments = ", ".join(f"${name}" for name in macro.parameters or ())
                with self._code.errors_at(span.start):
                    body = "".join(macro.substitute(arguments, str))
                yield from _all_at(f"; {{ {body} ; }}", span.start, span.context)

    def _add(self, span: Stretch, text: str, macros: Macros) -> None:
        end = 0
        for word in _WORD.finditer(text):
            offset = span.start + word.start()
            if word[0] not in macros.names() or word.start() < end:
                continue
            if self._within is not None and not any(offset in part for part in self._within):
                continue
            self.tokens += split(text[end : word.start()], span.start + end, span.context)
            try:
                _, end = arguments_at(text, word.end())
            except CodeError as error:
                problem = f"what macros give up to the next directive is not known: {error.problem}"
                self._code.source.skip(self._code.line(offset), problem, error.remedy)
                end = word.start()
                break
            self._expand(text[word.start() : end], offset, span.context, macros)
        self.tokens += split(text[end:], span.start + end, span.context)

    def _expand(self, use: str, offset: int, context: Context, macros: Macros) -> None:
        self._mentioned += _WORD.findall(use)
        with self._code.errors_at(offset):
            variants = macros.expand(use, context)
        for text in dict.fromkeys(variant.text for variant in variants):
            self.tokens += _all_at(text, offset, context)


def _all_at(text: str, offset: int, context: Context) -> list[Token]:
    return [Token(token, offset, context) for token in _TOKEN.findall(text)]
