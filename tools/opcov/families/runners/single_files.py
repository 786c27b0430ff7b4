"""Files that are each one test of a suite."""

import posixpath

from opcov.families.runners import listing
from opcov.plugin import Facts, Options, Source


def read(source: Source, options: Options) -> Facts:
    """Names the test. Many suites have a folder for each, and call its file `model`."""
    folder, file = posixpath.split(source.name)
    name = folder if folder and posixpath.splitext(file)[0] == "model" else source.name
    return Facts(tests=[listing.listed(source, 0, name.lstrip("./^"))])
