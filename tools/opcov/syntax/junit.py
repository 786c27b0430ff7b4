"""The elements of JUnit XML. What each runner means by them is for `syntax.runner_xml`."""

import dataclasses
from xml.parsers import expat

from opcov.model.source import Source

MAX_DEPTH = 100
# Of each element's text, this much is kept from its start, and as much from its end.
_KEPT_TEXT = 4000

REMEDY = "Run the tests again, and give the XML that the test runner writes."


@dataclasses.dataclass(slots=True)
class Element:
    """One element. Only a case has `children`, which are all that lie within it."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Element | None"
    text: str = ""
    children: list["Element"] = dataclasses.field(default_factory=list)

    def __getitem__(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")


@dataclasses.dataclass
class Document:
    """One file: its root and its `<testsuite>` elements, and its `<testcase>` elements."""

    suites: list[Element] = dataclasses.field(default_factory=list)
    cases: list[Element] = dataclasses.field(default_factory=list)


def parse(source: Source) -> Document:
    """Reads a file."""
    return _Parser(source).parse()


class _Parser:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._document = Document()
        self._open: list[Element] = []
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = lambda _: self._open.pop()
        self._expat.CharacterDataHandler = self._text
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
        parent = self._open[-1] if self._open else None
        element = Element(tag, attributes, self._expat.CurrentLineNumber, parent)
        if tag in ("testsuites", "testsuite"):
            self._document.suites.append(element)
        elif tag == "testcase":
            self._document.cases.append(element)
        elif any(each.tag == "testcase" for each in self._open[-2:]):
            self._document.cases[-1].children.append(element)
        self._open.append(element)

    def _text(self, more: str) -> None:
        element = self._open[-1]
        if element.tag not in ("testsuites", "testsuite", "testcase"):
            text = element.text + more
            too_long = len(text) > 2 * _KEPT_TEXT
            element.text = f"{text[:_KEPT_TEXT]}\n{text[-_KEPT_TEXT:]}" if too_long else text

    def _refuse(self, why: str) -> None:
        line = self._expat.CurrentLineNumber
        raise self._source.error(line, f"this is not JUnit XML: {why}", REMEDY)
