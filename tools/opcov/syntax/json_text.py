"""JSON, with errors that name the line."""

import bisect
import json
import math
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from google.protobuf.message import Message

from opcov.model.source import Source

_Message = TypeVar("_Message", bound=Message)

# JSON can spell these alone, and UTF-8 cannot.
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_SPACE = re.compile(r"\s+")
_STRING = r'"(?:[^"\\\n]|\\.)*"?'
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//.*|/\*[\s\S]*?(?:\*/|\Z)")
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def document(source: Source, remedy: str) -> dict[str, Any]:
    """Returns the one JSON object in a file."""
    return _object(source, _only_value(source, source.text(), remedy), 1, remedy)


def commented(source: Source, remedy: str) -> Any:
    """Returns the one value in a file that people edit, which can have comments and last commas."""
    text = source.text()
    for extra in (_STRING_OR_COMMENT, _STRING_OR_LAST_COMMA):
        text = extra.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return _only_value(source, text, remedy)


class StringLines:
    """The lines on which a file has each of its strings."""

    def __init__(self, source: Source) -> None:
        self._lines: dict[str, list[int]] = {}
        for line, text in enumerate(source.text().split("\n"), 1):
            for found in _STRING_OR_COMMENT.findall(text):
                self._lines.setdefault(found, []).append(line)

    def of(self, string: str, after: str = "") -> int:
        """Returns a string's first line from that of another on, or zero if it has none."""
        lines = self._lines.get(json.dumps(string, ensure_ascii=False), [])
        at = bisect.bisect_left(lines, self.of(after) if after else 0)
        return lines[at] if at < len(lines) else 0


def objects(source: Source, remedy: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields each JSON object in a file, with its line: one a line, or indented, or in a list."""
    text, line, start, end = source.text(), 1, 0, 0
    while (end := _skip(text, end)) < len(text):
        line, start = line + text.count("\n", start, end), end
        value, end = _value(source, text, start, line, remedy)
        for each in value if isinstance(value, list) else [value]:
            yield line, _object(source, each, line, remedy)


def to_message(source: Source, value: dict[str, Any], message: _Message, remedy: str) -> _Message:
    """Fills in a message from a file's JSON object."""
    # Most readers of JSON never get here, and would pay for the import.
    from google.protobuf import json_format

    try:
        return json_format.ParseDict(value, message)
    except (json_format.ParseError, OverflowError, TypeError) as error:
        raise source.error(0, str(error).partition("\n")[0][:300], remedy) from error


def _only_value(source: Source, text: str, remedy: str) -> Any:
    value, end = _value(source, text, _skip(text, 0), 0, remedy)
    if (end := _skip(text, end)) < len(text):
        line = text.count("\n", 0, end) + 1
        raise source.error(line, "this is not valid JSON: Extra data", remedy)
    return value


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _value(source: Source, text: str, start: int, line: int, remedy: str) -> tuple[Any, int]:
    """Returns the value at an offset, and where it ends. Given a line, a syntax error is there."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        # A line that is cut short is found to be so only on the next.
        indented = not line or text[start + 1 : start + 2].isspace()
        problem = f"this is not valid JSON: {error.msg}"
        raise source.error(error.lineno if indented else line, problem, remedy) from error
    except (RecursionError, ValueError) as error:
        problem = "the JSON is nested too deeply, or holds NaN or too large a number"
        raise source.error(line or 1, problem, remedy) from error
    escaped = _SURROGATE_ESCAPE.search(text, start, end)
    if escaped and _SURROGATE.search(json.dumps(value, ensure_ascii=False)):
        raise source.error(line or 1, "a \\u escape in the JSON is half of a character", remedy)
    return value, end


def _object(source: Source, value: Any, line: int, remedy: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise source.error(line, "this is not a JSON object", remedy)
    return value
