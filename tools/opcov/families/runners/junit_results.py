"""Test results from JUnit XML."""

import re

from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts
from opcov.readers.options import ReadOptions
from opcov.syntax import junit
from opcov.syntax.labels import normal_label

# Where Bazel keeps a target's XML.
_TESTLOG = re.compile(
    r"(?:.*/)?(?:bazel-)?testlogs/(?:external/(?P<repo>[^/]+)/)?(?:(?P<package>.*?)/)??"
    r"(?P<name>[^/]+)(?:/(?:shard|run)_\d+_of_\w+)?/test\.xml"
)


def recognizes(source: Source, options: ReadOptions) -> bool:
    """Leaves other XML out of a folder."""
    fits = source.path.name == "test.xml" or b"<testsuite" in source.data()
    if not fits and "test.outputs" not in source.path.parts:
        source.leave_out("it has no <testsuite>")
    return fits


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads the cases of one file. Below a folder `testlogs`, its path names its target."""
    if source.path.parent.name == "test_attempts":
        return Facts()  # A try before the last, whose failure the build events tell of.
    label = ""
    if log := _TESTLOG.fullmatch(source.path.absolute().as_posix()):
        label = normal_label(f"@{log['repo'] or ''}//{log['package'] or ''}:{log['name']}")
    document = junit.parse(source)
    result = options.case_results(label, document.cases, source.origin())
    result.suite = document.suites.pop() if len(document.suites) == 1 else ""
    return Facts(results=[result])
