"""What the readers of lists share."""

import re
from collections.abc import Iterable

from opcov.plugin import Facts, InputError, Result, Source, Test, check_regex
from opcov.plugin.results import keys_of

# What stands between the parts of a name: in a pytest id, in lit's, and in a path.
_SEPARATOR = re.compile(r"\s*::\s*|/")


def listed(source: Source, line: int, name: str, reason: str = "") -> Test:
    """Returns the test that a list names. A name that starts with `^` is a regex."""
    test = Test(label=name, is_case=True, origin=source.origin(line))
    test.keys.update(keys_of([("reason", reason)]))
    if name.startswith("^"):
        try:
            check_regex(name)
        except ValueError as error:
            raise source.error(line, str(error), "Correct it.") from error
        test.is_regex = True
        return test
    path, bracket, parameters = name.partition("[")
    *groups, last = _SEPARATOR.split(path.rstrip("/"))
    if groups and last.isdecimal():  # googletest's index of a parameter.
        last = f"{groups.pop()}/{last}"
    test.name = last + bracket + parameters
    test.keys["name"] = test.name
    if groups:
        test.keys["suite"] = ".".join(group.removesuffix(".py") for group in groups)
    return test


def collected(source: Source, cases: Iterable[Result.Case]) -> Facts:
    """Returns the cases that a runner lists, as tests."""
    facts = Facts()
    for case in cases:
        facts.tests.add(
            label=f"{case.group}::{case.name}",
            name=case.name,
            keys={"suite": case.group, "name": case.name, **case.keys},
            is_case=True,
            origin=source.origin(case.line),
        )
    return facts


def none_ran(source: Source, flag: str) -> InputError:
    """Returns the error for a list of tests that is given as results, and a runner's flag wrote."""
    return source.error(
        0,
        f"no case ran: this is the list that {flag} writes",
        "Run the tests without that flag. A list can be given as --collected.",
    )
