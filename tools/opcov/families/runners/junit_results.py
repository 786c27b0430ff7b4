"""Test results from JUnit XML."""

import contextlib
import re

from opcov.families.runners import listing
from opcov.plugin import Facts, InputError, Options, Result, Source
from opcov.plugin.results import junit, normal_label, runner_xml, test_fields

# Where Bazel keeps a target's XML.
_TESTLOG = re.compile(
    r"(?:.*/)?(?:bazel-)?testlogs/(?:external/(?P<repo>[^/]+)/)?(?:(?P<package>.*?)/)??"
    r"(?P<name>[^/]+)(?:/(?:shard|run)_\d+_of_\w+)?"
    r"/(?:test|test_attempts/attempt_\d+)\.xml"
)


def recognizes(source: Source, options: Options) -> bool:
    """Tells results from other XML, in whichever encoding it declares."""
    return source.path.name == "test.xml" or b"<testsuite" in source.data().replace(b"\0", b"")


def read(source: Source, options: Options) -> Facts:
    """Reads the cases of one file. Below a folder `testlogs`, its path names its target."""
    if source.path.parent.name == "test_attempts":
        return _earlier_try(source)
    report = runner_xml.read(source)
    if options.role == "collected":
        return listing.collected(source, report.cases)
    if report.is_list:
        raise listing.none_ran(source)
    result = Result(cases=report.cases, origin=source.origin())
    if label := _target(source):
        result.MergeFrom(Result(**test_fields(label)))
    elif len(report.suites) == 1:
        # Bazel names the suite in a target's XML after the target.
        result.suite = report.suites.pop().lstrip("/").replace(":", "/")
    for line, gap in report.gaps:
        # A target with no case of its own is left to its verdict.
        if not (report.cases or result.label or source.searched):
            raise source.error(line, f"no case ran: {gap}", junit.REMEDY)
        source.omit(line, gap, junit.REMEDY)
        source.omissions[-1].hides_cases = True
    if report.hides_failures:
        source.warn(
            0,
            "lit's XML shows an expected failure as a pass",
            "If any test is marked XFAIL, give what `lit --output FILE.json` writes.",
        )
    return Facts(results=[result])


def _target(source: Source) -> str:
    log = _TESTLOG.fullmatch(source.path.absolute().as_posix())
    return (
        normal_label(f"@{log['repo'] or ''}//{log['package'] or ''}:{log['name']}") if log else ""
    )


def _earlier_try(source: Source) -> Facts:
    """It tells only which cases made a target flaky. A try that crashed can leave half a file."""
    with contextlib.suppress(InputError):
        if label := _target(source):
            cases, origin = runner_xml.read(source).cases, source.origin()
            result = Result(**test_fields(label), cases=cases, earlier_try=True, origin=origin)
            return Facts(results=[result])
    return Facts()
