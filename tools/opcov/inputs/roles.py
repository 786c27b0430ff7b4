"""What a file can be given as, and the options that each role takes whatever its format."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from opcov.model.axes import AXIS_KEYS
from opcov.model.options import Option, check_regex
from opcov.model.renaming import check_family, parse_rule

BACKEND = Option("backend", "The backend, where the files do not say.", "")
BUILTIN = Option[tuple[str, ...]](
    "builtin", "Ops that the backend handles with no kernel, as `Name` or `domain:Name`.", ()
)
EXCLUDE = Option[tuple[str, ...]](
    "exclude",
    "Globs for files and folders to leave out, such as `src/vendor/**` or `*_test.cc`.",
    (),
    metavar="GLOB",
)
EXCLUDE_OPS = Option[tuple[str, ...]](
    "exclude_ops",
    "Globs for names that are not ops, such as `CUSTOM`, `*_COUNT` or `com.example:*`.",
    (),
    flag="exclude-op",
    metavar="GLOB",
)
NAME_PATTERN = Option(
    "name_pattern",
    "A regex to search each test's or case's name with. Its groups, such as `op`, `backend` or "
    "`case`, say what it is about.",
    "",
    metavar="REGEX",
    check=check_regex,
)
NAMES = Option(
    "names",
    "With `loose`, a name joins an op whatever its letter case, `_` and `-`, if only one op fits.",
    "",
    choices=("exact", "loose"),
)
ONLY_BACKEND = Option(
    "only_backend",
    "Of files that register for several backends, take this one's kernels. `backend` renames it.",
    "",
    metavar="NAME",
)
PARTIAL = Option(
    "partial",
    "These are only some of the backend's registrations, so its other ops are unknown and not "
    "missing.",
    False,
)
RENAME = Option[tuple[str, ...]](
    "rename",
    "Rules that rewrite the names of ops, such as `(.+)Op -> \\1`. The first whose regex matches a "
    "whole name applies. A new name such as `com.example:Gelu` is a vendor's op.",
    (),
    metavar="RULE",
    check=parse_rule,
)
STANDS_FOR = Option[tuple[str, ...]](
    "stands_for",
    "Globs for more ops that each name stands for, such as `{op}.*` for its overloads.",
    (),
    metavar="GLOB",
    check=check_family,
)
REST_PASSES = Option(
    "rest_passes",
    "Every record that no list of failing or skipped tests names is expected to pass. With "
    "collected tests, that holds of those and needs no option.",
    False,
)
UNAVAILABLE = Option(
    "unavailable",
    "A regex for the reasons of skips that mean that this host cannot run the case, such as "
    "`no GPU`. The gates do not take those for regressions.",
    "",
    metavar="REGEX",
    check=check_regex,
)
STRIP_PREFIX = Option(
    "strip_prefix",
    "Text to take off the start of each op's name, such as `OP_`.",
    "",
    metavar="TEXT",
)


class Role(NamedTuple):
    """One way to give a file.

    Attributes:
        name: The flag, and the table of the project file.
        kind: The role as formats state it, which is `tests` for each list of expectations.
        doc: What such files are.
        options: What it takes, whatever the format.
        among_data: Its folders also hold data, so a search does not name the files that it leaves.
    """

    name: str
    kind: str
    doc: str
    options: Sequence[Option[Any]]
    among_data: bool = False


def _role(
    name: str, doc: str, *options: Option[Any], kind: str = "", among_data: bool = False
) -> Role:
    kind = kind or name
    doc_of_format = "The files' format, if their extensions and content do not tell."
    format_ = Option("format", doc_of_format, "", flag=f"{kind}-format", metavar="FORMAT")
    return Role(name, kind, doc, (format_, EXCLUDE, *options), among_data)


_OF_TESTS = BACKEND, NAME_PATTERN, NAMES
_OF_LISTS = *_OF_TESTS, REST_PASSES

ROLES = {
    role.name: role
    for role in (
        _role("declared", "the ops that exist", STRIP_PREFIX, RENAME, EXCLUDE_OPS),
        _role(
            "kernels",
            "what a backend registers",
            *(BACKEND, BUILTIN, NAMES, STRIP_PREFIX, RENAME, STANDS_FOR, EXCLUDE_OPS, PARTIAL),
            ONLY_BACKEND,
        ),
        _role("used", "the sources of a binding to an API", BACKEND, NAMES, EXCLUDE_OPS),
        _role("records", "models or other serialized test cases", NAMES),
        _role("passing", "lists of tests that are expected to pass", *_OF_TESTS, kind="tests"),
        _role("failing", "lists of tests that are expected to fail", *_OF_LISTS, kind="tests"),
        _role("skipped", "lists of tests that are not run", *_OF_LISTS, kind="tests"),
        _role(
            "collected",
            "all of a suite's tests; those that no list names pass",
            *_OF_TESTS,
            among_data=True,
        ),
        _role("results", "how the tests ended", *_OF_TESTS, UNAVAILABLE, AXIS_KEYS),
        _role("cases", "the records that each test runs"),
        _role("waivers", "the cells to leave out, with reasons"),
        _role(
            "notes", "remarks on cells, such as limitations", BACKEND, NAMES, STRIP_PREFIX, RENAME
        ),
        _role("aliases", "other names for declared ops"),
        Role("facts", "facts", "what `opcov extract` wrote", (EXCLUDE,)),
    )
}
