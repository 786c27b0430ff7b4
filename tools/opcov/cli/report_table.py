"""The table `[report]` of a project file, whose keys are the attributes of `coverage_report`."""

import argparse
import pathlib
from collections.abc import Callable
from typing import TypeVar

from opcov.cli import values
from opcov.inputs.toml_file import Table
from opcov.model.options import Option, check_regex
from opcov.proto.report_pb2 import Settings
from opcov.render.formats import LAYOUTS

_Value = TypeVar("_Value")

_TEXTS = ("title", "introduction", "command", "source_url")
KEYS = (
    *("name", *_TEXTS, "layout", "backends", "opset", "op_links", "marks", "suites", "fail_on"),
    *("checked_in", "checked_in_regions", "baseline", "minimum_registered", "minimum_passing"),
    "known_findings",
)
_SUITE_TEXTS = ("name", "title", "row_key", "source")
_AS_THE_RULE = "It is as for `coverage_report`: see docs/rules.md."


class ReportTable:
    """What a project asks of its report, checked whole whichever command reads it.

    Attributes:
        settings: What shapes the report.
        fail_on: The kinds of finding that fail it, or None if it does not say.
        known_findings: The file of findings that do not, if any.
        checked_in: Files to keep as copies.
        regions: Markdown files in which to keep a region.
        baseline: The file that no cell may fall below, if any.
        minimums: For `registered` and `passing`, each backend with its least percentage.
    """

    def __init__(self, table: Table, folder: pathlib.Path) -> None:
        self._table, self._folder = table, folder
        table.allow(KEYS)
        backends = table.values.get("backends")
        titles = _strings(table, "backends") if isinstance(backends, dict) else {}
        self.settings = Settings(
            **{key: _string(table, key) for key in _TEXTS},
            layout=table.get(Option("layout", _AS_THE_RULE, "", choices=LAYOUTS)),
            backends=[
                Settings.Backend(name=name, title=titles.get(name))
                for name in (titles if isinstance(backends, dict) else _list(table, "backends"))
            ],
            opsets=dict(self._pairs("opset", values.opset)),
            op_links=_strings(table, "op_links"),
            marks=dict(self._pairs("marks", values.mark)),
            suites=map(_suite, table.tables("suites")),
        )
        kinds = self._parse("fail_on", values.kinds, ",".join(_list(table, "fail_on")))
        self.fail_on = kinds if "fail_on" in table.values else None
        self.checked_in, self.regions = self._paths("checked_in"), self._paths("checked_in_regions")
        self.baseline = self._folder / name if (name := _string(table, "baseline")) else None
        self.known_findings = folder / name if (name := _string(table, "known_findings")) else None
        self.minimums = {
            measure: self._pairs(f"minimum_{measure}", values.minimum)
            for measure in ("registered", "passing")
        }

    def _paths(self, key: str) -> list[pathlib.Path]:
        return [self._folder / name for name in _list(self._table, key)]

    def _pairs(self, key: str, parse: Callable[[str], _Value]) -> list[_Value]:
        """Reads a table, or a lone value, as the flag that takes `NAME=VALUE` would."""
        value = self._table.values.get(key, {})
        words = [f"{k}={v}" for k, v in value.items()] if isinstance(value, dict) else [str(value)]
        return [self._parse(key, parse, word) for word in words]

    def _parse(self, key: str, parse: Callable[[str], _Value], word: str) -> _Value:
        try:
            return parse(word)
        except argparse.ArgumentTypeError as error:
            raise self._table.error(key, f"cannot use `{key}`: {error}", _AS_THE_RULE) from error


def _suite(table: Table) -> Settings.Suite:
    table.allow([*_SUITE_TEXTS, "exclude"])
    name, title, row_key, source = (_string(table, key) for key in _SUITE_TEXTS)
    if not name:
        raise table.error("name", "this suite has no name", "Give it `name`.")
    exclude = table.get(Option[tuple[str, ...]]("exclude", _AS_THE_RULE, (), check=check_regex))
    return Settings.Suite(name=name, title=title, row_key=row_key, source=source, exclude=exclude)


def _string(table: Table, key: str) -> str:
    return table.get(Option(key, _AS_THE_RULE, ""))


def _list(table: Table, key: str) -> tuple[str, ...]:
    return table.get(Option[tuple[str, ...]](key, _AS_THE_RULE, ()))


def _strings(table: Table, key: str) -> dict[str, str]:
    return table.get(Option[dict[str, str]](key, _AS_THE_RULE, {}))
