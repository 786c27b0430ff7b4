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
    source: Source,
    on_case: Callable[[Element], None],
    on_suite: Callable[[Element], None],
    on_comment: Callable[[str], None],
) -> None:
    """Hands over each case and each suite as it ends, the root last. It keeps none of them."""
    takers = {"testcase": on_case, **dict.fromkeys(_SUITES, on_suite)}
    parser, opened = expat.ParserCreate(), list[Element]()
    # Nothing may come before an XML declaration, but a script can leave blank lines there.
    data = (whole := source.data()).lstrip()
    blank = whole.count(b"\n", 0, len(whole) - len(data))

    def refuse(why: str) -> None:
        raise source.error(
            blank + parser.CurrentLineNumber, f"this is not JUnit XML: {why}", REMEDY
        )

    def start(tag: str, attributes: dict[str, str]) -> None:
        if not opened and tag not in _SUITES:
            refuse("it does not start with <testsuites> or <testsuite>")
        if len(opened) >= MAX_DEPTH:
            refuse(f"it is nested over {MAX_DEPTH} deep")
        parent = opened[-1] if opened else None
        element = Element(tag, attributes, blank + parser.CurrentLineNumber, parent, [])
        if tag not in takers:
            next(each for each in reversed(opened) if each.tag in takers).children.append(element)
        opened.append(element)

    def end(tag: str) -> None:
        element = opened.pop()
        if take := takers.get(tag):
            take(element)
            element.children.clear()

    def add_text(more: str) -> None:
        if (element := opened[-1]).tag not in takers:
            text = element.text + more
            too_long = len(text) > 2 * _KEPT_TEXT
            element.text = f"{text[:_KEPT_TEXT]}\n{text[-_KEPT_TEXT:]}" if too_long else text

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = add_text, True
    parser.CommentHandler = on_comment
    parser.EntityDeclHandler = lambda *_: refuse("it defines XML entities")
    parser.AttlistDeclHandler = lambda *_: refuse("it defines attribute lists")
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        refuse(f"it is malformed or cut off ({str(error).partition(': line')[0]})")
