"""JUnit XML, as Bazel, pytest, googletest, ctest, lit, mocha, node, Go and Surefire mean it.

A case passes only if nothing in it says otherwise, and all that it says is understood.
"""

import collections
import dataclasses
import re

from opcov.model.errors import InputError, excerpt
from opcov.model.reasons import cleaned
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Result
from opcov.syntax import junit, runner_subtests, runner_text, runner_tries
from opcov.syntax.junit import Element

# For a test that writes no XML, Bazel makes up a case for each shard. They are all one test.
_SHARD = re.compile(r"_shard_[0-9]+/[0-9]+$")
# A case that passed against its mark is under pytest's <failure>, or unittest's <error>.
_UNEXPECTED_PASS = re.compile(r"\[XPASS\(strict\)\]|(?:Failed: )?Unexpected success")
# ctest files a test that it could not start under <skipped>, and counts it as a failure.
_NOT_STARTED = {
    "Unable to find executable": "did not build",
    "Required Files Missing": "lacks a file that it needs",
    "Fixture dependency failed": "its fixture failed",
    "Insufficient resources": "lacks the resources that it needs",
    "Failed to change working directory": "lacks its working directory",
}
_ONLY_SET_UP = "--setup-only or --setup-plan"
_OF_A_RUN = "status", "time", "classname"
_SKIP_COUNTS = "skipped", "skips", "disabled"
_FAILURES = "failure", "error"
_RETRIES = "flakyFailure", "flakyError", "rerun"
# Surefire can count each of these as one more test.
_TRIES = "flakyFailure", "flakyError", "rerunFailure", "rerunError"
# Go's runners write these as every message, and the reason as the text.
_NO_MESSAGE = "Failed", "Skipped"
_GO_PANIC = re.compile(r"^panic: .*(?:\n.*){0,9}\ngoroutine [0-9]+ ", re.MULTILINE)
_PANICKED = "the run was interrupted by a panic"
_NODE_PASSES = re.compile(r" pass ([0-9]{1,12}) ")
_UNSUPPORTED = "Unsupported configuration"
# The elements within a case that say nothing of how it ended.
_REMARKS = frozenset(
    """
    properties system-out system-err stdout stderr attachments attachment artifacts links
    description warning
    """.split()
)
_PYTEST_SUITE = "name errors failures skipped tests time timestamp hostname".split()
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
        has_unsupported: It has a test for other hosts, and a disabled one would look the same.
        may_be_dry_run: mocha wrote it, and would have written the same without running a test.
    """

    result: Result
    suites: set[str] = dataclasses.field(default_factory=set)
    gaps: list[tuple[int, str]] = dataclasses.field(default_factory=list)
    lister: str = ""
    hides_failures: bool = False
    has_unsupported: bool = False
    may_be_dry_run: bool = False


def read(source: Source) -> RunnerXml:
    """Reads a file."""
    reader = _Reader(source)
    junit.parse(source, reader.add_case, reader.end_suite, reader.add_comment)
    xml, counted = reader.xml, reader.counted_by_pytest
    runner_tries.fold(xml.result, counted)
    runner_subtests.drop_parents(xml.result)
    if counted is not None:
        # pytest writes a case for each test that it sets up, and counts one that ran or failed to.
        passed = sum(case.outcome == Result.PASSED for case in xml.result.cases)
        if passed and counted <= len(xml.result.cases) - passed + reader.uncollected:
            xml.lister = _ONLY_SET_UP
    return xml


def note_gap(source: Source, line: int, gap: str) -> None:
    """Has the report say that some cases may be absent from the results."""
    source.omit(line, gap, junit.REMEDY)
    source.omissions[-1].hides_cases = True


@dataclasses.dataclass(slots=True)
class _SuiteCounts:
    """The cases within a suite.

    Attributes:
        cases: How many there are.
        failed: How many have a failure, even one that was expected or retried.
        unpassed: How many were skipped or failed. An expected failure can count as a skip.
        retries: How many more times they were tried.
    """

    cases: int = 0
    failed: int = 0
    unpassed: int = 0
    retries: int = 0


class _Reader:
    """Reads the elements, in the order in which they end.

    Attributes:
        counted_by_pytest: If pytest wrote the file: how many tests it says that it ran.
        uncollected: How many of those are files whose tests it could not collect.
    """

    def __init__(self, source: Source) -> None:
        self._source, self.xml = source, RunnerXml(Result(origin=source.origin()))
        self.counted_by_pytest: int | None = None
        self.uncollected, self._any_ran, self._any_took_time = 0, False, False
        # For each open suite, by its `id`.
        self._held: dict[int, _SuiteCounts] = collections.defaultdict(_SuiteCounts)

    def add_case(self, element: Element) -> None:
        fields, suite = element.attributes, element.parent
        assert suite
        held, root = self._held[id(suite)], _root(suite)
        self._any_ran = self._any_ran or not fields.keys().isdisjoint(_OF_A_RUN)
        self._any_took_time = self._any_took_time or bool(element["time"].strip("0."))
        held.cases += 1
        if element.children:
            held.failed += any(child.tag in _FAILURES for child in element.children)
            held.retries += sum(child.tag in _TRIES for child in element.children)
            self._note_panic(element, has_failed=bool(held.failed))
        if gap := _gap(element):
            self.xml.gaps.append((element.line, gap))
            self.uncollected += bool(element["name"])
            return
        if "_shard_" in element["name"]:
            fields["name"] = _SHARD.sub("", fields["name"])
        case = self.xml.result.cases.add(line=element.line)
        try:
            runner_text.start(case, fields, _SHARD.sub("", suite["name"]), root.attributes)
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
        if by_lit and case.outcome == Result.NO_RESULT and case.reason == _UNSUPPORTED:
            case.unavailable = self.xml.has_unsupported = True
        if (outcome := case.outcome) != Result.PASSED:
            held.failed += outcome != Result.NO_RESULT
            held.unpassed += outcome != Result.FLAKY
        elif by_lit:
            self.xml.hides_failures = True

    def add_comment(self, text: str) -> None:
        """node's last comments count its tests."""
        if found := _NODE_PASSES.fullmatch(text):
            passed = sum(case.outcome == Result.PASSED for case in self.xml.result.cases)
            if passed > int(found[1]):
                raise self._source.error(
                    0,
                    f"node writes an empty `describe` as a pass, and of the {passed} passes here "
                    f"it counts {found[1]}",
                    "Write `describe.skip` for each `describe` that has no test.",
                )

    def end_suite(self, suite: Element) -> None:
        held = self._held.pop(id(suite), None) or _SuiteCounts()
        self._note_panic(suite, has_failed=bool(held.failed))
        if not suite.parent and _is_of_mocha(suite) and not (self._any_took_time or held.failed):
            self.xml.may_be_dry_run = held.cases > held.unpassed
        shows_a_run = self._any_ran or "failures" in suite.attributes
        if not suite.parent and suite["name"] == "AllTests" and not shows_a_run:
            self.xml.lister = "--gtest_list_tests"
        if suite.tag == "testsuite":
            self.xml.suites.add(_SHARD.sub("", suite["name"]))
        if _is_of_pytest(suite):
            # With no count, each case is taken to have run.
            counted = _number(suite, "tests") if suite["tests"] else held.cases
            self.counted_by_pytest = (self.counted_by_pytest or 0) + counted
        elif _has_todo(suite, held):
            raise self._source.error(
                suite.line,
                "jest writes a `todo` as a pass, and this suite has more cases than it counts",
                "Write `test.skip` for each `test.todo`.",
            )
        elif held.cases and suite["tests"] == "0" and not (held.failed or _counts_otherwise(suite)):
            self.xml.lister = _ONLY_SET_UP
        if gap := _suite_gap(suite, held):
            self.xml.gaps.append((suite.line, gap))
        if suite.parent:
            outer = self._held[id(suite.parent)]
            outer.cases += held.cases
            outer.failed += held.failed + bool(gap)
            outer.unpassed += held.unpassed + bool(gap)

    def _note_panic(self, element: Element, *, has_failed: bool) -> None:
        """A panic ends the process, and Go's runners write nothing of the tests after it."""
        for child in element.children:
            if has_failed and _GO_PANIC.search(child.text):
                self.xml.gaps.append((child.line, _PANICKED))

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


def _is_of_mocha(root: Element) -> bool:
    """Its own reporter can be given another name, and alone dates a suite as HTTP does."""
    return root["name"] == "Mocha Tests" or root["timestamp"].endswith(" GMT")


def _is_of_pytest(suite: Element) -> bool:
    is_named = suite["name"].startswith("pytest")
    return suite.tag == "testsuite" and (is_named or list(suite.attributes) == _PYTEST_SUITE)


def _has_todo(suite: Element, held: _SuiteCounts) -> bool:
    is_of_jest = suite.parent is not None and suite.parent["name"] == "jest tests"
    counted = _number(suite, "tests", "errors")
    return is_of_jest and bool(suite["tests"]) and held.cases > max(counted, held.unpassed)


def _counts_otherwise(suite: Element) -> bool:
    """pytest counts subtests as tests too, and Catch2 and doctest count assertions."""
    is_of_catch = suite["hostname"] == "tbd" or "doctest_version" in suite.attributes
    return is_of_catch or _is_of_pytest(suite)


def _suite_gap(suite: Element, held: _SuiteCounts) -> str:
    """Says how a suite shows that some of its cases, or of their failures, are not in it."""
    name = f"the suite {suite['name']}" if suite["name"] else "a suite"
    for child in suite.children:
        if child.tag in _FAILURES and child.parent is suite:
            why = cleaned(_reason(child))
            return f"the run was interrupted, as {name} failed" + (f" ({why})" if why else "")
    if (failures := _number(suite, "failures", "errors")) and not held.failed:
        return f"{name} counts {failures} as failed, and has no such case"
    if suite.tag != "testsuite" or _counts_otherwise(suite):
        return ""
    absent, skipped = _number(suite, "tests") - held.cases, _number(suite, *_SKIP_COUNTS)
    if skipped and absent <= 0 and held.cases and not held.unpassed:
        return f"{name} counts {skipped} as skipped, and has no such case"
    if suite.attributes.keys().isdisjoint(_SKIP_COUNTS):
        # mocha-junit-reporter leaves out the skipped cases, and counts them only for the file.
        skipped = _number(_root(suite), *_SKIP_COUNTS)
    if absent > skipped + held.retries:
        share = f"{held.cases} of its {suite['tests']} cases"
        return f"the run was interrupted, as {name} has only {share}"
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
    tag, message = child.tag, _message(child)
    if tag == "property":
        runner_text.add_property(case, child["name"], child["value"])
    elif tag in _FAILURES and (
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
    """Under <skipped> can be an expected failure, or a test that ctest could not start."""
    message = skipped["message"]
    if skipped["type"] in ("pytest.xfail", "XFAIL"):
        return "[NOTRUN]" not in message
    by_ctest = (
        case["status"] == "notrun" and case["name"] == case["classname"] and not case["result"]
    )
    is_asked_for = message.startswith(("SKIP_", "Disabled")) or not message
    return message in _NOT_STARTED or (by_ctest and not is_asked_for)


def _message(element: Element) -> str:
    return "" if element["message"] in _NO_MESSAGE and element.text else element["message"]


def _reason(element: Element) -> str:
    message = _message(element).removeprefix("reason: ")
    return runner_text.reason_in(message) or runner_text.reason_in_output(element.text)
