"""JUnit XML, as Bazel, pytest, googletest, ctest, lit, mocha and Surefire each mean it."""

import collections
import dataclasses
import itertools
import re

from opcov.model.cases import CaseKey, case_key, keys_of
from opcov.model.reasons import cleaned
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Result
from opcov.syntax import junit, runner_text
from opcov.syntax.junit import Element

# For a test that writes no XML, Bazel makes up a case for each shard. They are all one test.
_SHARD = re.compile(r"_shard_[0-9]+/[0-9]+$")
# pytest files a case that passed against its mark under <failure>.
_UNEXPECTED_PASS = re.compile(r"\[XPASS\(strict\)\]|(?:Failed: )?Unexpected success")
# ctest files these under <skipped>, and counts them as failures.
_NOT_STARTED = {
    "Unable to find executable": "did not build",
    "Required Files Missing": "lacks a file that it needs",
    "Fixture dependency failed": "its fixture failed",
}
_PYTEST_NAME = re.compile(r"test\w*(?:\[.*\])?", re.DOTALL)
_LIT_SUITE = {"name", "tests", "failures", "skipped"}


@dataclasses.dataclass
class Report:
    """One file.

    Attributes:
        suites: The names of its `<testsuite>` elements.
        cases: Its cases. One that was tried several times is there once.
        gaps: Why some tests are not in it, each with its line.
        is_list: It only lists tests, and none ran.
        hides_failures: An expected failure looks like a pass in it.
    """

    suites: set[str]
    cases: list[Result.Case] = dataclasses.field(default_factory=list)
    gaps: list[tuple[int, str]] = dataclasses.field(default_factory=list)
    is_list: bool = False
    hides_failures: bool = False


def read(source: Source) -> Report:
    """Reads a file."""
    document = junit.parse(source)
    for element in (*document.suites, *document.cases):
        if "name" in element.attributes:
            element.attributes["name"] = _SHARD.sub("", element["name"])
    report = Report({each["name"] for each in document.suites if each.tag == "testsuite"})
    report.is_list = _is_list(document)
    report.hides_failures = bool(document.cases) and all(map(_is_of_lit, document.cases))
    for element in document.cases:
        if gap := _gap(element):
            report.gaps.append((element.line, gap))
        else:
            report.cases.append(_case(element, by_lit=report.hides_failures))
    by_pytest = any(each["name"].startswith("pytest") for each in document.suites)
    report.cases = _told_apart(report.cases, by_pytest=by_pytest)
    return report


def _is_list(document: junit.Document) -> bool:
    root = document.suites[0]
    ran = any({"status", "time", "classname"} & each.attributes.keys() for each in document.cases)
    return root["name"] == "AllTests" and "failures" not in root.attributes and not ran


def _is_of_lit(case: Element) -> bool:
    suite = case.parent
    if not (suite and suite.parent and suite.parent.attributes.keys() == {"time"}):
        return False
    is_own = case["classname"].startswith(suite["name"].replace(".", "-") + ".")
    return is_own and suite.attributes.keys() - {"time"} == _LIT_SUITE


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


def _case(element: Element, *, by_lit: bool) -> Result.Case:
    case = runner_text.started(element.attributes, element.parent["name"] if element.parent else "")
    case.line = element.line
    for child in element.children:
        _describe(case, child, by_lit=by_lit)
    if case.outcome == Result.FAILED and not case.reason:
        output = (each.text for each in element.children if each.tag.startswith("system-"))
        # Bazel puts a whole log there, which differs from run to run.
        if element["status"] == "fail":
            case.reason = runner_text.reason_in_output("\n".join(output))
    return case


def _describe(case: Result.Case, child: Element, *, by_lit: bool) -> None:
    tag, message = child.tag, child["message"]
    # pytest files a case that ran, and failed as it was marked to, under <skipped>.
    xfail = child["type"] == "pytest.xfail" and "[NOTRUN]" not in message
    if tag == "property":
        case.keys.update(keys_of([(child["name"], child["value"])]))
    elif tag == "failure" and (
        _UNEXPECTED_PASS.match(message) or (by_lit and child.text.startswith("Exit Code: 0\n"))
    ):
        case.unexpected_pass = case.outcome == Result.PASSED
    elif tag in ("failure", "error") or xfail or (tag == "skipped" and message in _NOT_STARTED):
        if case.outcome != Result.FAILED or not case.reason:
            case.reason = _NOT_STARTED.get(message) or _reason(child)
        case.outcome, case.unexpected_pass, case.unavailable = Result.FAILED, False, False
    elif tag == "skipped" and case.outcome != Result.FAILED:
        runner_text.skip(case, message.removeprefix("[NOTRUN] ") or child.text or case.reason)
    elif tag in ("flakyFailure", "flakyError", "rerun") and case.outcome == Result.PASSED:
        case.outcome, case.reason = Result.FLAKY, _reason(child)


def _reason(element: Element) -> str:
    message = element["message"].removeprefix("reason: ")
    return runner_text.reason_in(message) or runner_text.reason_in_output(element.text)


def _told_apart(cases: list[Result.Case], *, by_pytest: bool) -> list[Result.Case]:
    """pytest repeats a case for each try. In other runners, two cases can have one name."""
    kept: list[Result.Case] = []
    places: dict[CaseKey, list[int]] = collections.defaultdict(list)
    for key, group in itertools.groupby(cases, case_key):
        run = list(group)
        are_tries = len(run) > 1 and _are_tries(run)
        for number, case in enumerate(run):
            if (earlier := places[key]) and (by_pytest or (number and are_tries)):
                kept[earlier[-1]] = _retried(kept[earlier[-1]], case)
            else:
                case.ordinal = len(earlier)
                earlier.append(len(kept))
                kept.append(case)
    return kept


def _are_tries(run: list[Result.Case]) -> bool:
    """Tells pytest's tries in a suite that was given another name: all but the last look passed."""
    first, before_last, last = run[0], run[-2], run[-1]
    look_passed = first.outcome == before_last.outcome == Result.PASSED
    is_telling = len(run) > 2 or last.outcome == Result.PASSED
    return look_passed and is_telling and bool(_PYTEST_NAME.fullmatch(last.name))


def _retried(earlier: Result.Case, last: Result.Case) -> Result.Case:
    """A try that is followed by another has failed, even if the XML does not say so."""
    if last.outcome == Result.PASSED and earlier.outcome != Result.NO_RESULT:
        last.outcome, last.reason = Result.FLAKY, earlier.reason
    return earlier if earlier.outcome == Result.FAILED == last.outcome else last
