"""How C, and the other languages that patterns read, write their comments and literals.

Each language is a pattern that matches one comment or one literal. A match that starts with `//`,
`/*` or `#` is a comment. A group named `unclosed...` matches where the file ends inside it.
"""

import functools
import pathlib
import re
from collections.abc import Callable


def _language(*tokens: str) -> re.Pattern[str]:
    return re.compile("|".join(tokens), re.DOTALL)


def _quoted(quote: str) -> str:
    """Matches a literal on one line. As in a compiler, a stray quote takes the rest of its line."""
    return rf"{quote}[^{quote}\\\n]*(?:\\.[^{quote}\\\n]*)*{quote}?"


def _long(opening: str, closing: str, body: str = r"[^\\]*?(?:\\.?[^\\]*?)*?") -> str:
    """Matches a literal that can span lines. `re` keeps memory for each turn of a group."""
    return rf"{opening}{body}(?:{closing}|(?P<unclosed_literal>\Z))"


_SLASH_COMMENTS = r"//[^\n]*|/\*.*?(?:\*/|(?P<unclosed_comment>\Z))"
_HASH_COMMENT = r"#[^\n]*"

# Each alternative starts with a slash or a quote, which `searcher` relies on.
C = _language(
    _SLASH_COMMENTS,
    _long(
        r'"(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))(?P<tag>[^\s()\\]{0,16})\(',
        r'\)(?P=tag)"',
        ".*?",
    ),
    _quoted('"'),
    # The digit separator of 1'000 opens no literal.
    r"'(?<=[0-9a-fA-F]')(?<!u8')(?<!case')(?<!else')(?=[0-9a-fA-F])",
    _quoted("'"),
)
_RUST = _language(
    r"//[^\n]*|/\*(?P<nesting>)",
    r'\b[bc]?r(?P<tag>#{0,255})".*?(?:"(?P=tag)|(?P<unclosed_raw>\Z))',
    _long('"', '"'),
    r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'",
)
_JAVASCRIPT = _language(
    _SLASH_COMMENTS,
    _long("`", "`"),
    _quoted('"'),
    _quoted("'"),
    # A slash starts a regular expression where a value is due, and divides elsewhere.
    r"(?:[=(,:\[!&|?]|\breturn)\s*/(?![/*])(?:[^/\\\[\n]+|\\.|\[(?:[^\]\\\n]+|\\.)*\]?)*/?",
)
_JAVA = _language(_SLASH_COMMENTS, _long('"""', '"""'), _quoted('"'), _quoted("'"))
_GO = _language(_SLASH_COMMENTS, _long("`", "`", ".*?"), _quoted('"'), _quoted("'"))
_PYTHON = _language(
    _HASH_COMMENT, _long("(?P<tag>\"\"\"|''')", "(?P=tag)"), _quoted('"'), _quoted("'")
)
_SHELL = _language(r"#(?<![^\s;&|(]#)[^\n]*", r"\\.", _quoted('"'), r"'[^'\n]*'?")
_CMAKE = _language(
    r"#?\[(?P<tag>={0,255})\[.*?(?:\](?P=tag)\]|(?P<unclosed_bracket>\Z))",
    _HASH_COMMENT,
    r"\\.",
    _long('"', '"'),
)
_YAML = _language(r"#(?<!\S#)[^\n]*", r"(?<!\w)" + _quoted('"'), r"(?<!\w)'[^'\n]*'?")

_NAMES = {
    C: ".c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .inc .inl .ipp .def .cu .cuh .hip .m .mm",
    _RUST: ".rs",
    _JAVASCRIPT: ".js .jsx .mjs .cjs .ts .tsx .mts .cts",
    _JAVA: ".java",
    _GO: ".go",
    _PYTHON: ".py .pyi .bzl .bazel .star build workspace",
    _SHELL: ".sh .bash .zsh",
    _CMAKE: ".cmake cmakelists.txt",
    _YAML: ".yaml .yml",
}
_BY_NAME = {name: language for language, names in _NAMES.items() for name in names.split()}

# The extensions of the languages that kernels are written in.
CODE_SUFFIXES = tuple(
    name
    for language in (C, _RUST, _JAVASCRIPT, _JAVA, _GO, _PYTHON)
    for name in _NAMES[language].split()
    if name.startswith(".")
)

_PLAIN_TEXT = re.compile(r"\A(?!)")


def language_of(path: pathlib.PurePath) -> re.Pattern[str]:
    """Returns the language that a file's name implies."""
    return _BY_NAME.get(path.name.lower()) or _BY_NAME.get(path.suffix.lower(), _PLAIN_TEXT)


def searcher(language: re.Pattern[str], text: str) -> Callable[[int], re.Match[str] | None]:
    """Returns a function that finds the text's next comment or literal, from an offset on."""
    if language is not C:
        return functools.partial(language.search, text)
    # `find` passes over the code between them ten times faster than `re` does.
    starts = text.replace('"', "/").replace("'", "/") + "/"
    return lambda offset: C.search(text, starts.find("/", offset))
