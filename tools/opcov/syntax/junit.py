"""JUnit XML, as Bazel, pytest, googletest and Surefire write it."""

import dataclasses
import re
from xml.parsers import expat

from opcov.model.cases import keys_of
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Result

MAX_DEPTH = 100

# For a test that writes no XML, Bazel makes up a case for each shard. They are all one test.
_SHARD = re.compile(r"_shard_[0-9]+/[0-9]+$")

_REMEDY = "Run the tests again, and give the XML that the test runner writes."


@dataclasses.dataclass
class Document:
    """One file: the names of its `<testsuite>` elements, and its cases. Either may be none."""

    suites: set[str] = dataclasses.field(default_factory=set)
    cases: list[Result.Case] = dataclasses.field(default_factory=list)


def parse(source: Source) -> Document:
    """Reads a file."""
    return _Parser(source).parse()


class _Parser:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._document = Document()
        # Each element that is open, and its name attribute.
        self._open: list[tuple[str, str]] = []
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = lambda _: self._open.pop()
        self._expat.EntityDeclHandler = lambda *_: self._refuse("it defines XML entities")
        self._expat.AttlistDeclHandler = lambda *_: self._refuse("it defines attribute lists")

    def parse(self) -> Document:
        try:
            self._expat.Parse(self._source.data().lstrip(), True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            self._refuse(f"it is malformed or cut off ({str(error).partition(': line')[0]})")
        return self._document

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open and tag not in ("testsuites", "testsuite"):
            self._refuse("it does not start with <testsuites> or <testsuite>")
        if len(self._open) >= MAX_DEPTH:
            self._refuse(f"it is nested over {MAX_DEPTH} deep")
        if tag in ("testsuite", "testcase") and "name" in attributes:
            attributes["name"] = _SHARD.sub("", attributes["name"])
        if tag == "testsuite":
            self._document.suites.add(attributes.get("name", ""))
        elif tag == "testcase":
            self._document.cases.append(self._case(attributes))
        elif any(parent == "testcase" for parent, _ in self._open[-2:]):
            _describe(self._document.cases[-1], tag, attributes)
        self._open.append((tag, attributes.get("name", "")))

    def _case(self, attributes: dict[str, str]) -> Result.Case:
        ran = attributes.get("status") not in ("notrun", "skipped", "disabled")
        ran &= attributes.get("result") not in ("skipped", "suppressed")
        # googletest gives a parameter's printed value here, and its index in the name.
        parameter = attributes.get("value_param", "").strip('"')
        return Result.Case(
            name=attributes.get("name", "") + (f"[{parameter}]" if parameter else ""),
            group=attributes.get("classname") or self._open[-1][1],
            outcome=Result.PASSED if ran else Result.NO_RESULT,
        )

    def _refuse(self, why: str) -> None:
        line = self._expat.CurrentLineNumber
        raise self._source.error(line, f"this is not JUnit XML: {why}", _REMEDY)


def _describe(case: Result.Case, tag: str, attributes: dict[str, str]) -> None:
    # pytest files a test that ran, and failed as it was marked to, under <skipped>.
    xfail = attributes.get("type") == "pytest.xfail"
    message = attributes.get("message", "")
    # It files one that passed, against a strict mark, under <failure>.
    if tag == "failure" and message.startswith("[XPASS(strict)]"):
        return
    if tag in ("failure", "error") or (xfail and "[NOTRUN]" not in message):
        case.outcome = Result.FAILED
    elif tag == "skipped" and case.outcome != Result.FAILED:
        case.outcome = Result.NO_RESULT
    elif tag in ("flakyFailure", "flakyError") and case.outcome == Result.PASSED:
        case.outcome = Result.FLAKY
    elif tag == "property":
        case.keys.update(keys_of([(attributes.get("name", ""), attributes.get("value"))]))
