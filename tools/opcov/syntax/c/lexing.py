"""Source text made safe to search with regular expressions."""

import bisect
import codecs
import contextlib
import functools
import itertools
import operator
import re
from collections.abc import Iterator, Sequence

from opcov.model.errors import InputError
from opcov.model.source import Source
from opcov.syntax.c import languages

MAX_PARENTHESES = 256

_CONTINUATION = re.compile(r"\\[ \t]*\n")
_LEFT_OUT = re.compile(r"\A\ufeff|\\[ \t]*(?:\r\n?|\n)|\r(?=\n)")
_UNDECODED = re.compile("[\udc80-\udcff]")
_COMMENT_MARK = re.compile(r"/\*|\*/")
_OPENING = re.compile(r"\s*\(")
_PARENTHESIS = re.compile(r"[()]")

# Masking moves ASCII into a private use area, where it is no word, space or punctuation.
_MASK = {code: 0xF000 + code for code in range(128)}
_MASK_TABLE = "".join(map(chr, _MASK.values()))
_UNMASK = {masked: code for code, masked in _MASK.items()}
_MASKED = re.compile("[\uf000-\uf07f]+")


class CodeError(Exception):
    """A problem and its remedy, raised where the place is not known."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem, remedy)
        self.problem = problem
        self.remedy = remedy


class Code:
    """A source file with its comments blanked and its literals masked past the opening quote.

    Both keep their length, so each character of `text` stands for one in the file. Only a BOM, the
    CR of a CRLF and C's line continuations are left out, so a line and a column name the same
    character in both.

    Attributes:
        source: The file.
        text: What to search.
        written: The file as it is. `to_bytes` of it gives its bytes back.
    """

    def __init__(self, source: Source, language: re.Pattern[str] = languages.C) -> None:
        self.source = source
        self.written = source.data().decode("utf-8", "surrogateescape")
        text = self.written.removeprefix("\ufeff")
        if "\0" in text:
            raise source.error(0, "this is not UTF-8 text", "Save the file as UTF-8.")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not text.isascii():
            text = _UNDECODED.sub("\ufffd", text)
        pieces = _CONTINUATION.split(text) if language is languages.C and "\\" in text else [text]
        self._joined = "".join(pieces)
        self._joints = list(itertools.accumulate(map(len, pieces[:-1])))
        self._offset, self._breaks = 0, 0
        self.text = self._blank(language)

    def line(self, offset: int) -> int:
        """Returns the line of an offset, in time that grows with its distance from the last."""
        if offset >= self._offset:
            self._breaks += self._joined.count("\n", self._offset, offset)
        else:
            self._breaks -= self._joined.count("\n", offset, self._offset)
        self._offset = offset
        return 1 + self._breaks + bisect.bisect_right(self._joints, offset)

    def lines(self, offsets: Sequence[int]) -> list[int]:
        """Does as `line` for one or more offsets in ascending order, in less time."""
        self.line(offsets[0])
        between = map(self._joined.count, itertools.repeat("\n"), offsets, offsets[1:])
        lines = list(itertools.accumulate(between, initial=1 + self._breaks))
        self._offset, self._breaks = offsets[-1], lines[-1] - 1
        if not self._joints:
            return lines
        continued = (bisect.bisect_right(self._joints, offset) for offset in offsets)
        return list(map(operator.add, lines, continued))

    def error(self, offset: int, problem: str, remedy: str) -> InputError:
        """Returns an error at an offset."""
        return self.source.error(self.line(offset), problem, remedy)

    @contextlib.contextmanager
    def errors_at(self, offset: int) -> Iterator[None]:
        """Gives any `CodeError` its place."""
        try:
            yield
        except CodeError as error:
            raise self.error(offset, error.problem, error.remedy) from error

    def written_span(self, start: int, end: int) -> tuple[int, int]:
        """Returns where a non-empty part of a C file's `text` is in `written`."""
        offsets, totals = self._left_out
        return (
            start + totals[bisect.bisect_right(offsets, start)],
            end + totals[bisect.bisect_left(offsets, end)],
        )

    @functools.cached_property
    def _left_out(self) -> tuple[list[int], list[int]]:
        """The offsets at which `text` leaves something out, and how much it has before each."""
        offsets, totals = [], [0]
        for gap in _LEFT_OUT.finditer(self.written):
            offsets.append(gap.start() - totals[-1])
            totals.append(totals[-1] + len(gap[0]))
        return offsets, totals

    def _blank(self, language: re.Pattern[str]) -> str:
        text, pieces, end = self._joined, [], 0
        search = languages.searcher(language, text)
        while token := search(end):
            start, written, group = token.start(), token[0], token.lastgroup or ""
            is_comment = written.startswith(("//", "/*", "#"))
            pieces.append(text[end:start])
            end = _nested_comment_end(text, start) if group == "nesting" else token.end()
            if end < 0 or group.startswith("unclosed"):
                kind = "comment" if is_comment else "string"
                raise self.error(start, f"this {kind} never ends", f"Close the {kind}.")
            if is_comment:
                pieces.append(" " * (end - start))
            else:
                pieces.append(written[0] + mask(written[1:]))
        pieces.append(text[end:])
        return "".join(pieces)


def to_bytes(written: str) -> bytes:
    """Returns the bytes behind a part of `Code.written`."""
    return written.encode("utf-8", "surrogateescape")


def mask(text: str) -> str:
    """Hides text from searches for words and punctuation."""
    if text.isascii():
        return codecs.charmap_decode(text.encode(), "strict", _MASK_TABLE)[0]
    return text.translate(_MASK)


def unmask(text: str) -> str:
    """Returns text with its literals as they were written."""
    return _MASKED.sub(lambda run: run[0].translate(_UNMASK), text)


def closing_parenthesis(text: str, opening: int) -> int:
    """Returns the offset just past the parenthesis that closes the one at `opening`.

    Raises:
        CodeError: There is none, or they nest too deeply.
    """
    depth = 0
    for mark in _PARENTHESIS.finditer(text, opening):
        depth += 1 if mark[0] == "(" else -1
        if not depth:
            return mark.end()
        if depth > MAX_PARENTHESES:
            raise CodeError(
                f"parentheses here nest deeper than the limit of {MAX_PARENTHESES}", "Use fewer."
            )
    raise CodeError(
        "a parenthesis here is not closed, or is cut off by a directive",
        "Close it. If an #if cuts it, settle that with --define or --undefine.",
    )


def arguments_at(text: str, at: int) -> tuple[str | None, int]:
    """Returns what is between the parentheses that follow an offset, if any do, and their end."""
    if not (opening := _OPENING.match(text, at)):
        return None, at
    end = closing_parenthesis(text, opening.end() - 1)
    return text[opening.end() : end - 1], end


def closings(text: str, opening: str, closing: str) -> dict[int, int]:
    """Returns the offset of each closing bracket, by the offset just past the one it closes."""
    found, starts = {}, []
    for bracket in re.finditer(f"[{re.escape(opening + closing)}]", text):
        if bracket[0] == opening:
            starts.append(bracket.end())
        elif starts:
            found[starts.pop()] = bracket.start()
    return found


def split_arguments(text: str) -> list[str]:
    """Splits what is between a call's parentheses, at the commas outside inner ones."""
    if "(" not in text:
        return [part.strip() for part in text.split(",")]
    arguments, parts, depth = [], [], 0
    for part in text.split(","):
        parts.append(part)
        depth += part.count("(") - part.count(")")
        if not depth:
            arguments.append(",".join(parts).strip())
            parts = []
    return arguments


def _nested_comment_end(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return -1
