"""Test results from JUnit XML."""

import contextlib
import re

from opcov.families.runners import NO_DRY_RUN, NO_XFAIL, listing
from opcov.plugin import Facts, InputError, Options, Result, Source
from opcov.plugin.results import junit, masked, normal_label, runner_xml, test_fields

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
    xml = runner_xml.read(source)
    result = xml.result
    if options.role == "collected":
        return listing.collected(source, result.cases)
    if xml.lister:
        raise listing.none_ran(source, xml.lister)
    if xml.may_be_dry_run and not options[NO_DRY_RUN]:
        raise source.error(
            0,
            "no case failed or took any time, which is what `mocha --dry-run` writes",
            "Run the tests without that flag. If they did run, say so with --no-dry-run, or "
            "`no_dry_run`.",
        )
    # Bazel's own verdict stands beside the XML of a target.
    hides_disabled = xml.has_unsupported and not _target(source)
    if (xml.hides_failures or hides_disabled) and not options[NO_XFAIL]:
        raise source.error(
            0,
            "lit's XML shows a test that is marked XFAIL as a pass, and does not say why one "
            "is unsupported",
            "Give what `lit --output FILE.json` writes. If no test is marked XFAIL or "
            "`UNSUPPORTED: true`, say so with --no-xfail, or `no_xfail`.",
        )
    if label := _target(source):
        result.MergeFrom(Result(**test_fields(label)))
    elif len(xml.suites) == 1:
        # Bazel names the suite in a target's XML after the target.
        result.suite = masked(xml.suites.pop()).lstrip("/").replace(":", "/")
    for line, gap in xml.gaps:
        # A target with no case of its own is left to its verdict.
        if not (result.cases or result.label or source.searched):
            raise source.error(line, f"no case ran: {gap}", junit.REMEDY)
        runner_xml.note_gap(source, line, gap)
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
            cases, origin = runner_xml.read(source).result.cases, source.origin()
            result = Result(**test_fields(label), cases=cases, earlier_try=True, origin=origin)
            return Facts(results=[result])
    return Facts()
