"""The table `[report]` of a project file, whose keys are the attributes of `coverage_report`."""

import pathlib
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from opcov.model import masking, settings
from opcov.model.options import Option, check_regex
from opcov.proto.report_pb2 import Settings

if TYPE_CHECKING:
    from opcov.project.toml_file import TomlTable

_Value = TypeVar("_Value")

KEYS = (
    *("name", "title", "introduction", "command", "source_url", "layout", "backends", "opset"),
    *("axes", "op_links", "marks", "suites", "fail_on", "known_findings", "checked_in"),
    *("checked_in_regions", "baseline", "minimum_registered", "minimum_passing"),
    *("minimum_verified", "inherits", "falls_back", "no_functions", "skipped_backends"),
    "source_links",
)
_SUITE_TEXTS = ("name", "title", "row_key", "source")
_AS_THE_RULE = "It is as for `coverage_report`: see docs/rules.md."


class ReportTable(NamedTuple):
    """What a project asks of its report. The defaults are those of a command with no project.

    Attributes:
        settings: What shapes the report.
        fail_on: The kinds of finding that fail it, or None if it does not say.
        known_findings: The file of findings that do not, if any.
        checked_in: Files to keep as copies.
        regions: Markdown files in which to keep a region.
        baseline: The file that no cell may fall below, if any.
        minimums: For each of `settings.MEASURES`, some backends with their least percentages.
    """

    settings: Settings = Settings()
    fail_on: Sequence[str] | None = None
    known_findings: pathlib.Path | None = None
    checked_in: Sequence[pathlib.Path] = ()
    regions: Sequence[pathlib.Path] = ()
    baseline: pathlib.Path | None = None
    minimums: Mapping[str, Sequence[tuple[str, str]]] = {}


def read(table: "TomlTable", folder: pathlib.Path) -> ReportTable:
    """Checks the whole table, whichever command needs it. Its paths start from `folder`."""
    table.allow(KEYS)
    kinds = _parse(table, "fail_on", settings.kinds, ",".join(_list(table, "fail_on")))
    known_findings, baseline = _string(table, "known_findings"), _string(table, "baseline")
    return ReportTable(
        _settings(table),
        fail_on=kinds if "fail_on" in table.values else None,
        known_findings=folder / known_findings if known_findings else None,
        checked_in=[folder / name for name in _list(table, "checked_in")],
        regions=[folder / name for name in _list(table, "checked_in_regions")],
        baseline=folder / baseline if baseline else None,
        minimums={
            measure: _pairs(table, f"minimum_{measure}", settings.minimum)
            for measure in settings.MEASURES
        },
    )


def _settings(table: "TomlTable") -> Settings:
    if isinstance(table.values.get("backends"), dict):
        titles = _dict(table, "backends")
    else:
        titles = dict.fromkeys(_list(table, "backends"), "")
    return Settings(
        title=_string(table, "title"),
        introduction=_string(table, "introduction"),
        command=_string(table, "command"),
        source_url=_string(table, "source_url"),
        source_links={
            masking.without_homes(pathlib.PurePath(folder).as_posix()): url
            for folder, url in _dict(table, "source_links").items()
        },
        layout=table.get(Option("layout", _AS_THE_RULE, "", choices=settings.LAYOUTS)),
        backends=[Settings.Backend(name=name, title=title) for name, title in titles.items()],
        opsets=dict(_pairs(table, "opset", settings.opset)),
        axes=dict(_pairs(table, "axes", settings.axis)),
        inherits=_lenders(table, "inherits"),
        falls_back=_lenders(table, "falls_back"),
        no_functions=_list(table, "no_functions"),
        skipped_backends=_list(table, "skipped_backends"),
        op_links=_dict(table, "op_links"),
        marks=dict(_pairs(table, "marks", settings.mark)),
        suites=map(_suite, table.tables("suites")),
    )


def _suite(table: "TomlTable") -> Settings.Suite:
    table.allow([*_SUITE_TEXTS, "exclude"])
    name, title, row_key, source = (_string(table, key) for key in _SUITE_TEXTS)
    if not name:
        raise table.error("name", "this suite has no name", "Give it `name`.")
    exclude = table.get(Option[tuple[str, ...]]("exclude", _AS_THE_RULE, (), check=check_regex))
    return Settings.Suite(name=name, title=title, row_key=row_key, source=source, exclude=exclude)


def _lenders(table: "TomlTable", key: str) -> dict[str, str]:
    """Reads a table from a backend to another, or to a list of others."""
    given, names = table.values.get(key, {}), Option[tuple[str, ...]](key, _AS_THE_RULE, ())
    try:
        if not isinstance(given, dict):
            raise ValueError('it must be a table, such as {metal = "gpu"}')
        return settings.lenders((k, name) for k, own in given.items() for name in names.accept(own))
    except ValueError as error:
        raise table.error(key, f"cannot use `{key}`: {error}", _AS_THE_RULE) from error


def _pairs(table: "TomlTable", key: str, parse: Callable[[str], _Value]) -> list[_Value]:
    """Reads a table, or a lone value, as the flag that takes `NAME=VALUE` would."""
    value = table.values.get(key, {})
    words = [f"{k}={v}" for k, v in value.items()] if isinstance(value, dict) else [str(value)]
    return [_parse(table, key, parse, word) for word in words]


def _parse(table: "TomlTable", key: str, parse: Callable[[str], _Value], word: str) -> _Value:
    try:
        return parse(word)
    except ValueError as error:
        raise table.error(key, f"cannot use `{key}`: {error}", _AS_THE_RULE) from error


def _string(table: "TomlTable", key: str) -> str:
    return table.get(Option(key, _AS_THE_RULE, ""))


def _list(table: "TomlTable", key: str) -> tuple[str, ...]:
    return table.get(Option[tuple[str, ...]](key, _AS_THE_RULE, ()))


def _dict(table: "TomlTable", key: str) -> dict[str, str]:
    return table.get(Option[dict[str, str]](key, _AS_THE_RULE, {}))
