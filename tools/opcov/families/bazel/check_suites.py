"""Suites as IREE's `iree_check_test` makes them: one for each backend, of tests `SUITE_FILE`."""

import posixpath
from collections.abc import Iterable

from opcov.plugin import Test


def is_check(test: Test) -> bool:
    """Tells whether a test is tagged with the target that it is compiled for, and a driver."""
    return "target" in test.keys and "driver" in test.keys and "__" not in test.name


def place(test: Test, macro: str, inputs: Iterable[str], backend: str) -> None:
    """Puts a test in the row of its file, in the table of its package, and on its target.

    Args:
        test: The test.
        macro: The name of the macro that declared it, if that is known.
        inputs: The sources of the rules in its `data`.
        backend: The backend that the user gave, which wins.
    """
    target, driver = test.keys["target"], test.keys["driver"]
    files = (posixpath.basename(path) for path in inputs)
    file = max((each for each in files if test.name.endswith(f"_{each}")), key=len, default="")
    if not file:
        file = test.name.removeprefix(f"{macro}_")
        # With no macro's name, or that of one which makes several suites, the suite ends in these.
        if f"{target}_{driver}_" in file:
            file = file.partition(f"{target}_{driver}_")[2]
        elif file == test.name:
            file = file.split(f"{target}_", 1)[-1]
    test.default_backend = backend or target
    for key, value in (("suite", test.folder), ("src", file)):
        test.keys.setdefault(key, value)
