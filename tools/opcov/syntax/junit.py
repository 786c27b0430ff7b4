"""The elements of JUnit XML. What each runner means by them is for `syntax.runner_xml`."""

import dataclasses
from collections.abc import Callable
from xml.parsers import expat

from opcov.model.source import Source

MAX_DEPTH = 100
# Of each element's text, this much is kept from its start, and as much from its end.
_KEPT_TEXT = 4000
_SUITES = "testsuites", "testsuite"

REMEDY = "Run the tests again, and give the XML that the test runner writes."


@dataclasses.dataclass(slots=True)
class Element:
    """One element. Its `children` are all the elements within it, but for suites and cases."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Element | None"
    children: list["Element"]
    text: str = ""

    def __getitem__(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")


def parse(
    source: Source, on_case: Callable[[Element], None], on_suite: Callable[[Element], None]
) -> None:
    """Hands over each case and each suite as it ends, the root last. It keeps none of them."""
    _Parser(source, {"testcase": on_case, **dict.fromkeys(_SUITES, on_suite)}).parse()


class _Parser:
    def __init__(self, source: Source, takers: dict[str, Callable[[Element], None]]) -> None:
        self._source, self._takers = source, takers
        self._open: list[Element] = []
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text
        self._expat.EntityDeclHandler = lambda *_: self._refuse("it defines XML entities")
        self._expat.AttlistDeclHandler = lambda *_: self._refuse("it defines attribute lists")

    def parse(self) -> None:
        try:
            self._expat.Parse(self._source.data().lstrip(), True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            self._refuse(f"it is malformed or cut off ({str(error).partition(': line')[0]})")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open and tag not in _SUITES:
            self._refuse("it does not start with <testsuites> or <testsuite>")
        if len(self._open) >= MAX_DEPTH:
            self._refuse(f"it is nested over {MAX_DEPTH} deep")
        parent = self._open[-1] if self._open else None
        element = Element(tag, attributes, self._expat.CurrentLineNumber, parent, [])
        if tag not in self._takers:
            next(e for e in reversed(self._open) if e.tag in self._takers).children.append(element)
        self._open.append(element)

    def _end(self, tag: str) -> None:
        element = self._open.pop()
        if take := self._takers.get(tag):
            take(element)
            element.children.clear()

    def _text(self, more: str) -> None:
        element = self._open[-1]
        if element.tag not in self._takers:
            text = element.text + more
            too_long = len(text) > 2 * _KEPT_TEXT
            element.text = f"{text[:_KEPT_TEXT]}\n{text[-_KEPT_TEXT:]}" if too_long else text

    def _refuse(self, why: str) -> None:
        line = self._expat.CurrentLineNumber
        raise self._source.error(line, f"this is not JUnit XML: {why}", REMEDY)
