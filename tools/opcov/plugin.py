"""All that the author of a format imports. These names keep working in every later release.

A plug-in is a module with a list `FORMATS`: see docs/plugins.md. It can also have a list
`UNSUPPORTED`, and a dict `PRESETS` from an option's name to what is known for it. The families
that come with opcov are such modules.
"""

import importlib
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from opcov.model.errors import InputError
from opcov.model.formats import ANY_SUFFIX, Format, Unsupported, lazy
from opcov.model.options import Option, Options, check_regex
from opcov.model.source import Source
from opcov.model.types import parse as parse_types
from opcov.model.versions import parse_range
from opcov.proto.facts_pb2 import (
    Alias,
    Conventions,
    Declaration,
    Facts,
    Note,
    Op,
    Record,
    Registration,
    Result,
    Schema,
    Test,
    Use,
    Waiver,
)

if TYPE_CHECKING:
    from opcov.syntax.table import TableRow

__all__ = [
    "ANY_SUFFIX",
    "C_SUFFIXES",
    "DEFINES",
    "DOMAIN",
    "DOMAIN_CONSTANTS",
    "OPEN_END",
    "OPEN_ENDS",
    "UNDEFINES",
    "Alias",
    "Conventions",
    "Declaration",
    "Facts",
    "Format",
    "InputError",
    "Note",
    "Op",
    "Option",
    "Options",
    "Record",
    "Registration",
    "Result",
    "Schema",
    "Source",
    "Test",
    "Unsupported",
    "Use",
    "Waiver",
    "check_regex",
    "definitions",
    "lazy",
    "library",
    "parse_range",
    "parse_types",
    "table_rows",
]

C_SUFFIXES = tuple(
    ".c .cc .cpp .cxx .cu .cuh .def .h .hh .hip .hpp .hxx .inc .inl .ipp .mm".split()
)

OPEN_ENDS = {"this-schema": Registration.BY_SCHEMA, "all-later": Registration.BY_OPSET}


def _check_define(text: str) -> None:
    if not text.strip()[:1].isidentifier():
        raise ValueError(f"{text!r} does not start with a name")


# The options that formats of several families take.
DOMAIN = Option("domain", "The domain of the ops that are given with none.", "")
OPEN_END = Option(
    "open_end",
    "What a range with no end covers: only the schema that it starts at, or all later ones.",
    "",
    choices=tuple(OPEN_ENDS),
)
DEFINES = Option[tuple[str, ...]](
    "defines",
    "Preprocessor names that are defined, as `NAME` or `NAME=VALUE`.",
    (),
    flag="define",
    metavar="NAME[=VALUE]",
    check=_check_define,
)
UNDEFINES = Option[tuple[str, ...]](
    "undefines",
    "Preprocessor names that are known not to be defined.",
    (),
    flag="undefine",
    metavar="NAME",
)
DOMAIN_CONSTANTS = Option[Mapping[str, str]](
    "domain_constants",
    "The domain that each of your own C++ constants stands for.",
    {},
    flag="domain-constant",
    metavar="CONSTANT=DOMAIN",
)


def definitions(options: Options) -> dict[str, str]:
    """Returns the value of each name in `DEFINES`, which is empty if it was given none."""
    return dict(define.partition("=")[::2] for define in options[DEFINES])


def library(module: str, package: str, place: str) -> Any:
    """Imports a module that only some inputs or commands need, or says what to install."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            place,
            f"this needs the Python package {package}, which cannot be imported: {error}",
            f"Run `pip install {package}`. Under Bazel, see docs/install.md.",
        ) from error


def table_rows(
    source: Source, required: Collection[str], optional: Collection[str] = ()
) -> Iterator["TableRow"]:
    """Yields the rows of a CSV file, however it was saved.

    Each has its `line`, gives a value as `row["column"]`, and makes an error at that line as
    `row.error(problem, remedy)`. Columns are named in lower case, with `_` between words.
    """
    from opcov.syntax import table

    return table.rows(source, required, optional)
