"""YAML as plain strings, lists and mappings, in which each mapping and key keeps its line."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from opcov.families.pytorch import signatures
from opcov.plugin import InputError, Source, excerpt, library

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 20

Value: TypeAlias = "str | list[Value] | YamlEntry"

_NULLS = ("~", "null", "Null", "NULL")


class YamlEntry:
    """A mapping that starts at `line`, whose values are checked as they are asked for."""

    def __init__(self, source: Source, line: int) -> None:
        self._source, self.line = source, line
        self.values: dict[str, Value] = {}
        self.lines: dict[str, int] = {}

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def line_of(self, key: str) -> int:
        """Returns the line of a key or, if it is absent, of the entry."""
        return self.lines.get(key, self.line)

    def error(self, key: str, problem: str, remedy: str) -> InputError:
        """Returns an error at a key."""
        return self._source.error(self.line_of(key), problem, remedy)

    def text(self, key: str) -> str:
        """Returns a string, which is empty if the key is absent."""
        value = self.values.get(key, "")
        if not isinstance(value, str):
            raise self._not(key, "a string")
        return value.strip()

    def words(self, key: str) -> list[str]:
        """Returns a list of strings, or the parts of one string between its commas."""
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        texts = [item for item in items if isinstance(item, str)]
        if len(texts) < len(items):
            raise self._not(key, "a string or a list of strings")
        return " ".join(texts).replace(",", " ").split()

    def lists(self, key: str) -> list[list[str]]:
        """Returns a list of lists of strings. A list of strings is taken for one such list."""
        value = self.values.get(key, [])
        if not (isinstance(value, list) and any(isinstance(each, list) for each in value)):
            return [self.words(key)] if value else []
        inner = [each for each in value if isinstance(each, list)]
        texts = [[word for word in each if isinstance(word, str)] for each in inner]
        if texts != value:
            raise self._not(key, "a list of lists of numbers")
        return texts

    def child(self, key: str) -> "YamlEntry | None":
        """Returns a mapping, unless it is absent or null."""
        if (value := self.values.get(key, "")) == "":
            return None
        if isinstance(value, str | list):
            raise self._not(key, "a mapping")
        return value

    def children(self, key: str) -> list["YamlEntry"]:
        """Returns a list of mappings."""
        items = list(self.values.get(key, []))
        found = [each for each in items if isinstance(each, YamlEntry)]
        if len(found) < len(items):
            raise self._not(key, "a list of mappings")
        return found

    def op(self, key: str) -> str:
        """Returns the name of the op that a key gives, as a name or by its whole schema."""
        text = self.text(key)
        if not (name := signatures.name_in(text, whole=key == "func")):
            form = "name.overload(ARGUMENTS) -> RETURNS" if key == "func" else "name.overload"
            raise self.error(key, f"{excerpt(text)} names no op", f"Write `{key}: {form}`.")
        return name

    def _not(self, key: str, kind: str) -> InputError:
        return self.error(key, f"{excerpt(key)} is not {kind}", "Check its value and indentation.")


def documents(source: Source) -> list[Value]:
    """Returns a file's documents. A null is an empty string, and every other scalar is its text."""
    yaml = library("yaml", "pyyaml", str(source.path))
    if len(source.data()) > MAX_BYTES:
        raise source.error(0, "the file is larger than the limit of 16 MiB for YAML", "Split it.")
    text = source.text()
    try:
        # PyYAML's own tree takes five times as long to build, and has no limit on its depth.
        events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        return [_value(yaml, source, next(events), events, 0) for _ in starts]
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


def _value(yaml: Any, source: Source, event: Any, events: Iterator[Any], depth: int) -> Value:
    if isinstance(event, yaml.ScalarEvent):
        return "" if event.value in _NULLS and not event.style else event.value
    line = event.start_mark.line + 1
    if isinstance(event, yaml.AliasEvent):
        raise source.error(line, "opcov does not follow YAML aliases", "Write the value out.")
    if depth == MAX_DEPTH:
        raise source.error(line, f"YAML nests deeper than the limit of {MAX_DEPTH}", "Flatten it.")
    if isinstance(event, yaml.SequenceStartEvent):
        items = []
        while not isinstance(event := next(events), yaml.SequenceEndEvent):
            items.append(_value(yaml, source, event, events, depth + 1))
        return items
    entry = YamlEntry(source, line)
    while not isinstance(event := next(events), yaml.MappingEndEvent):
        line = event.start_mark.line + 1
        if not isinstance(event, yaml.ScalarEvent):
            raise source.error(line, "this key is not plain text", "Write a name.")
        if (key := event.value) in entry.lines:
            problem = f"the key {excerpt(key)} is already on line {entry.lines[key]}"
            raise source.error(line, problem, "Remove one, or start a new entry with `- `.")
        entry.lines[key] = line
        entry.values[key] = _value(yaml, source, next(events), events, depth + 1)
    return entry
