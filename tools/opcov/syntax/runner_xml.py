"""JUnit XML, as Bazel, pytest, googletest, ctest, lit, mocha and Surefire each mean it.

A case passes only if nothing in it says otherwise, and all that it says is understood.
"""

import collections
import dataclasses
import re

from opcov.model.cases import keys_of
from opcov.model.errors import InputError, excerpt
from opcov.model.reasons import cleaned
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Result
from opcov.syntax import junit, runner_text, runner_tries
from opcov.syntax.junit import Element

# For a test that writes no XML, Bazel makes up a case for each shard. They are all one test.
_SHARD = re.compile(r"_shard_[0-9]+/[0-9]+$")
# pytest files a case that passed against its mark under <failure>.
_UNEXPECTED_PASS = re.compile(r"\[XPASS\(strict\)\]|(?:Failed: )?Unexpected success")
# ctest files a test that it could not start under <skipped>, and counts it as a failure.
_NOT_STARTED = {
    "Unable to find executable": "did not build",
    "Required Files Missing": "lacks a file that it needs",
    "Fixture dependency failed": "its fixture failed",
    "Insufficient resources": "lacks the resources that it needs",
    "Failed to change working directory": "lacks its working directory",
}
_FAILURES = "failure", "error"
_RETRIES = "flakyFailure", "flakyError", "rerun"
# The elements within a case that say nothing of how it ended.
_REMARKS = frozenset(
    """
    properties system-out system-err stdout stderr attachments attachment artifacts links
    description warning
    """.split()
)
_LIT_SUITE = {"name", "tests", "failures", "skipped"}


@dataclasses.dataclass
class RunnerXml:
    """One file.

    Attributes:
        result: Its cases. One that was tried several times is there once.
        suites: The names of its `<testsuite>` elements.
        gaps: Why some tests are not in it, each with its line.
        lister: If it only lists tests, and none ran: the runner's flag that does that.
        hides_failures: It has a pass, and an expected failure would look the same.
    """

    result: Result
    suites: set[str] = dataclasses.field(default_factory=set)
    gaps: list[tuple[int, str]] = dataclasses.field(default_factory=list)
    lister: str = ""
    hides_failures: bool = False


def read(source: Source) -> RunnerXml:
    """Reads a file."""
    reader = _Reader(source)
    junit.parse(source, reader.add_case, reader.end_suite)
    runner_tries.fold(reader.xml.result, reader.counted_by_pytest)
    return reader.xml


class _Reader:
    """Reads the elements, in the order in which they end.

    Attributes:
        counted_by_pytest: If pytest wrote the file: how many tests it says that it ran.
    """

    def __init__(self, source: Source) -> None:
        self._source, self.xml = source, RunnerXml(Result(origin=source.origin()))
        self.counted_by_pytest: int | None = None
        self._any_ran = False
        # For each open suite, by its `id`: how many cases it holds, and how many of those failed.
        self._cases, self._failed = collections.Counter[int](), collections.Counter[int]()

    def add_case(self, element: Element) -> None:
        fields, suite = element.attributes, element.parent
        assert suite
        self._any_ran = self._any_ran or not fields.keys().isdisjoint(
            ("status", "time", "classname")
        )
        self._cases[id(suite)] += 1
        if element.children:
            self._failed[id(suite)] += any(child.tag in _FAILURES for child in element.children)
        if gap := _gap(element):
            self.xml.gaps.append((element.line, gap))
            return
        if "_shard_" in element["name"]:
            fields["name"] = _SHARD.sub("", fields["name"])
        case = self.xml.result.cases.add(line=element.line)
        try:
            runner_text.start(case, fields, _SHARD.sub("", suite["name"]), _root(suite).attributes)
        except ValueError as error:
            raise self._unknown(element, str(error)) from error
        by_lit = _is_of_lit(element)
        for child in element.children:
            if not _describe(case, child, element, by_lit=by_lit) and case.outcome == Result.PASSED:
                raise self._unknown(child, f"holds the element <{excerpt(child.tag)[1:-1]}>")
        if element["status"] == "fail" and not case.reason:
            # Only for ctest. Bazel puts a whole log there, which differs from run to run.
            output = (each.text for each in element.children if each.tag.startswith("system-"))
            case.reason = runner_text.reason_in_output("\n".join(output))
        self._failed[id(suite)] += case.outcome == Result.FAILED
        self.xml.hides_failures |= by_lit and case.outcome == Result.PASSED

    def end_suite(self, suite: Element) -> None:
        cases, failed = self._cases.pop(id(suite), 0), self._failed.pop(id(suite), 0)
        if suite.parent:
            self._cases[id(suite.parent)] += cases
            self._failed[id(suite.parent)] += failed
        elif suite["name"] == "AllTests" and not ("failures" in suite.attributes or self._any_ran):
            self.xml.lister = "--gtest_list_tests"
        if suite.tag == "testsuite":
            self.xml.suites.add(_SHARD.sub("", suite["name"]))
            if suite["name"].startswith("pytest"):
                self.counted_by_pytest = (self.counted_by_pytest or 0) + _number(suite, "tests")
            if cases and suite["tests"] == "0" and not (failed or self.xml.gaps):
                self.xml.lister = "--setup-only or --setup-plan"
        if gap := _suite_gap(suite, cases, failed):
            self.xml.gaps.append((suite.line, gap))
            self._failed[id(suite.parent)] += 1

    def _unknown(self, element: Element, what: str) -> InputError:
        return self._source.error(
            element.line,
            f"a case {what}, so it is not known whether it passed",
            "Have the runner mark a failure with <failure> or <error>, and a skip with <skipped>.",
        )


def _root(element: Element) -> Element:
    while element.parent:
        element = element.parent
    return element


def _number(suite: Element, *attributes: str) -> int:
    return sum(int(text) for name in attributes if re.fullmatch("[0-9]{1,12}", text := suite[name]))


def _is_of_lit(case: Element) -> bool:
    suite = case.parent
    if not (suite and suite.parent and suite.parent.attributes.keys() == {"time"}):
        return False
    is_own = case["classname"].startswith(suite["name"].replace(".", "-") + ".")
    return is_own and suite.attributes.keys() - {"time"} == _LIT_SUITE


def _suite_gap(suite: Element, cases: int, failed: int) -> str:
    """Says how a suite shows that some of its cases, or of their failures, are not in it."""
    name = f"the suite {suite['name']}" if suite["name"] else "a suite"
    for child in suite.children:
        if child.tag in _FAILURES and child.parent is suite:
            why = cleaned(_reason(child))
            return f"the run was interrupted, as {name} failed" + (f" ({why})" if why else "")
    if (failures := _number(suite, "failures", "errors")) and not failed:
        return f"{name} counts {failures} as failed, and has no such case"
    # pytest counts subtests, and writes no case for them.
    ran = _number(suite, "tests") - _number(suite, "skipped", "skips", "disabled")
    if suite.tag == "testsuite" and ran > cases and not suite["name"].startswith("pytest"):
        return f"the run was interrupted, as {name} has only {cases} of its {suite['tests']} cases"
    return ""


def _gap(case: Element) -> str:
    """Says what pytest means by an element that is no case."""
    if not (case["name"] or case["classname"] or case.children):
        return "the run was interrupted at a case that has no name"
    for child in case.children:
        if child.tag == "skipped" and child["message"] == "collection skipped":
            return f"all the tests of {case['name']} were skipped"
        if child.tag == "error" and child["message"] in ("collection failure", "internal error"):
            why = runner_text.reason_in_output(child.text.strip().rpartition("\n")[2])
            what = f"the tests of {case['name']} could not be collected"
            what = "pytest crashed" if child["message"] == "internal error" else what
            return f"{what} ({cleaned(why)})" if why else what
    return ""


def _describe(case: Result.Case, child: Element, element: Element, *, by_lit: bool) -> bool:
    """Adds what an element within a case says, and tells whether that is understood."""
    tag, message = child.tag, child["message"]
    if tag == "property":
        case.keys.update(keys_of([(child["name"], child["value"])]))
    elif tag == "failure" and (
        _UNEXPECTED_PASS.match(message) or (by_lit and child.text.startswith("Exit Code: 0\n"))
    ):
        case.unexpected_pass = case.outcome == Result.PASSED
    elif tag in _FAILURES or (tag == "skipped" and _is_a_failure(child, element)):
        if case.outcome != Result.FAILED or not case.reason:
            case.reason = _NOT_STARTED.get(message) or _reason(child)
        case.outcome, case.unexpected_pass, case.unavailable = Result.FAILED, False, False
    elif tag in ("skipped", "skip") and case.outcome != Result.FAILED:
        runner_text.skip(case, message.removeprefix("[NOTRUN] ") or child.text or case.reason)
    elif tag in _RETRIES and case.outcome == Result.PASSED:
        case.outcome, case.reason = Result.FLAKY, _reason(child)
    else:
        return tag in _REMARKS or child.parent is not element
    return True


def _is_a_failure(skipped: Element, case: Element) -> bool:
    """pytest files an expected failure under <skipped>, and ctest a test that did not start."""
    message = skipped["message"]
    if skipped["type"] == "pytest.xfail":
        return "[NOTRUN]" not in message
    by_ctest = (
        case["status"] == "notrun" and case["name"] == case["classname"] and not case["result"]
    )
    is_asked_for = message.startswith(("SKIP_", "Disabled")) or not message
    return message in _NOT_STARTED or (by_ctest and not is_asked_for)


def _reason(element: Element) -> str:
    message = element["message"].removeprefix("reason: ")
    return runner_text.reason_in(message) or runner_text.reason_in_output(element.text)
