"""All that a family imports, be it a user's plug-in or one that comes with opcov.

See docs/plugins.md. What only some readers need is in the modules of this package.
"""

import importlib
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from opcov.model import types, versions
from opcov.model.errors import InputError, choose_among, excerpt, place, some_of
from opcov.model.formats import ANY_SUFFIX, Format, Unsupported, lazy
from opcov.model.names import backends_in, loose
from opcov.model.ops import OpKey, globs_matching, qualified, spell_op, without_prefix
from opcov.model.options import Option, Options, check_regex
from opcov.model.reports import COMPUTES_TRAIT
from opcov.model.source import MAX_BYTES, Source
from opcov.model.types import Spelling
from opcov.model.types import parse as parse_types
from opcov.model.versions import OPEN, parse_range, parse_version
from opcov.plugin.family import CallReader, Family, MacroPreset, Presets, Reducer, Reduction
from opcov.proto.facts_pb2 import (
    Alias,
    Conventions,
    Declaration,
    Deferred,
    Expansion,
    Facts,
    Note,
    Omission,
    Op,
    OptionUse,
    Origin,
    Parameter,
    Record,
    Registration,
    Rest,
    Result,
    Schema,
    SchemaDump,
    Test,
    TypeCombination,
    Use,
    VersionRange,
    Waiver,
)
from opcov.proto.report_pb2 import Settings

if TYPE_CHECKING:
    from opcov.syntax.table import TableRow

__all__ = [
    "ANY_SUFFIX",
    "COMPUTES_TRAIT",
    "C_SUFFIXES",
    "DEFINES",
    "DOMAIN",
    "DOMAIN_CONSTANTS",
    "MAX_BYTES",
    "OPEN",
    "OPEN_END",
    "OPEN_ENDS",
    "UNDEFINES",
    "Alias",
    "CallReader",
    "Conventions",
    "Declaration",
    "Deferred",
    "Expansion",
    "Facts",
    "Family",
    "Format",
    "InputError",
    "MacroPreset",
    "Note",
    "Omission",
    "Op",
    "OpKey",
    "Option",
    "OptionUse",
    "Options",
    "Origin",
    "Parameter",
    "Presets",
    "Record",
    "Reducer",
    "Reduction",
    "Registration",
    "Rest",
    "Result",
    "Schema",
    "SchemaDump",
    "Settings",
    "Source",
    "Spelling",
    "Test",
    "TypeCombination",
    "Unsupported",
    "Use",
    "VersionRange",
    "Waiver",
    "backends_in",
    "check_regex",
    "choose_among",
    "definitions",
    "excerpt",
    "globs_matching",
    "lazy",
    "library",
    "loose",
    "parse_range",
    "parse_types",
    "parse_version",
    "place",
    "qualified",
    "some_of",
    "spell_op",
    "table_rows",
    "types",
    "versions",
    "without_prefix",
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
