"""JSON, with errors that name the line."""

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


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def document(source: Source, remedy: str) -> dict[str, Any]:
    """Returns the one JSON object in a file."""
    return _object(source, source.text(), 1, remedy)


def lines(source: Source, remedy: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields the JSON object on each line of a file, with the line's number."""
    for line, text in enumerate(source.text().split("\n"), 1):
        if text.strip():
            yield line, _object(source, text, line, remedy)


def to_message(source: Source, value: dict[str, Any], message: _Message, remedy: str) -> _Message:
    """Fills in a message from a file's JSON object."""
    # Most readers of JSON never get here, and would pay for the import.
    from google.protobuf import json_format

    try:
        return json_format.ParseDict(value, message)
    except (json_format.ParseError, OverflowError, TypeError) as error:
        raise source.error(0, str(error).partition("\n")[0][:300], remedy) from error


def _object(source: Source, text: str, first_line: int, remedy: str) -> dict[str, Any]:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise source.error(line, f"this is not valid JSON: {error.msg}", remedy) from error
    except (RecursionError, ValueError) as error:
        problem = "the JSON is nested too deeply, or holds NaN or too large a number"
        raise source.error(first_line, problem, remedy) from error
    if _SURROGATE_ESCAPE.search(text) and _SURROGATE.search(json.dumps(value, ensure_ascii=False)):
        raise source.error(first_line, "a \\u escape in the JSON is half of a character", remedy)
    if not isinstance(value, dict):
        raise source.error(first_line, "this is not a JSON object", remedy)
    return value
