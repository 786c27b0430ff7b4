"""YAML as plain strings, lists and mappings, in which each mapping and key keeps its line."""

from collections.abc import Iterator
from typing import TypeAlias

import yaml

from opcov.plugin import Source, excerpt

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 20

Value: TypeAlias = "str | list[Value] | Mapping"

_NULLS = ("~", "null", "Null", "NULL")


class Mapping(dict[str, Value]):
    """A mapping.

    Attributes:
        line: Where it starts.
        lines: Where each of its keys is.
    """

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str, int] = {}


def documents(source: Source) -> list[Value]:
    """Returns a file's documents. A null is an empty string, and every other scalar is its text."""
    if len(source.data()) > MAX_BYTES:
        raise source.error(0, "the file is larger than the limit of 16 MiB for YAML", "Split it.")
    text = source.text()
    try:
        # PyYAML's own tree takes five times as long to build, and has no limit on its depth.
        events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        return [_value(source, next(events), events, 0) for _ in starts]
    except yaml.MarkedYAMLError as error:
        problem = ", ".join(filter(None, (error.context, error.problem)))
        raise source.error(
            error.problem_mark.line + 1 if error.problem_mark else 0,
            f"this is not valid YAML: {problem}",
            "Indent with spaces, and put a value that holds `: ` in quotes.",
        ) from error
    except yaml.reader.ReaderError as error:
        bad = yaml.reader.Reader.NON_PRINTABLE.search(text)
        raise source.error(
            text.count("\n", 0, bad.start()) + 1 if bad else 0,
            f"this is not valid YAML: {error.reason}",
            "Remove that character.",
        ) from error


def _value(source: Source, event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Value:
    if isinstance(event, yaml.ScalarEvent):
        return "" if event.value in _NULLS and not event.style else event.value
    if isinstance(event, yaml.AliasEvent):
        raise source.error(
            _line(event), "opcov does not follow YAML aliases", "Write the value out."
        )
    if depth == MAX_DEPTH:
        raise source.error(
            _line(event), f"YAML nests deeper than the limit of {MAX_DEPTH}", "Flatten it."
        )
    if isinstance(event, yaml.SequenceStartEvent):
        items = []
        while not isinstance(event := next(events), yaml.SequenceEndEvent):
            items.append(_value(source, event, events, depth + 1))
        return items
    mapping = Mapping(_line(event))
    while not isinstance(event := next(events), yaml.MappingEndEvent):
        if not isinstance(event, yaml.ScalarEvent):
            raise source.error(_line(event), "this key is not plain text", "Write a name.")
        if event.value in mapping:
            raise source.error(
                _line(event),
                f"the key {excerpt(event.value)} is already on line {mapping.lines[event.value]}",
                "Remove one, or start a new entry with `- `.",
            )
        mapping.lines[event.value] = _line(event)
        mapping[event.value] = _value(source, next(events), events, depth + 1)
    return mapping


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 0
