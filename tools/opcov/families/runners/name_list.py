"""Lists of tests by name: bare names, paths and pytest ids."""

import re
from collections.abc import Iterator

from opcov.families.runners import listing
from opcov.plugin import Facts, Options, Source, excerpt

_NAME = r"\^\S+|(?:\S+ :: )?[^\s\[]+(?:\[.*?\](?:_\w+)?)?"
# A name and its reason, or a line of the summary that `pytest -rfx` prints.
_LINE = re.compile(rf"({_NAME})(?:\s+#\s*(.*))?|(?:FAILED|ERROR|XFAIL) ({_NAME})(?: - (.*))?")
# What `pytest --collect-only -q` ends with, and what a googletest program starts with.
_CHATTER = re.compile(r"(?:\d+(?:/\d+)?|no) tests? collected\b.*|Running main\(\) from .*")
# `--gtest_list_tests` prints a suite, and its cases indented below it.
_SUITE = re.compile(r"([\w/]+\.)(?:\s+#.*)?")
_CASE = re.compile(r"\s+([\w/]+)(?:\s+# GetParam\(\) = (.*))?")


def recognizes(source: Source, options: Options) -> bool:
    """Any file can be one, unless it is JSON or XML. A folder of tests has other text too."""
    if source.searched and options.role == "collected":
        return False
    return not re.match(rb'\W*(?:[{\[]\s*["{\]]|<[?t])', source.head())


def read(source: Source, options: Options) -> Facts:
    """Reads a test from each line. A `#` after a space starts its reason, and first, a comment."""
    facts = Facts()
    for line, text in _lines(source):
        if not text or text.startswith("#") or _CHATTER.fullmatch(text):
            continue
        if not (match := _LINE.fullmatch(text)):
            raise source.error(
                line,
                f"{excerpt(text)} is not one name, pytest id or label of a test",
                "Write one a line, with any reason after a #. Of `bazel query` or "
                "`pytest --collect-only -q`, save only the list.",
            )
        name, reason = match[1] or match[3], match[2] or match[4] or ""
        facts.tests.append(listing.listed(source, line, name, reason))
    return facts


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    suite = ""
    for line, text in enumerate(map(str.rstrip, source.text().split("\n")), 1):
        if heading := _SUITE.fullmatch(text):
            suite = heading[1]
        elif suite and (case := _CASE.fullmatch(text)):
            parameter = (case[2] or "").strip('"')
            name = f"{suite[:-1]}::{case[1]}"
            yield line, f"{name}[{parameter}]" if parameter else name
        else:
            yield line, text.lstrip()
