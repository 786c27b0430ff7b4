"""Cuts parts out of a C++ file, such as a function or a macro's call, to be parsed later."""

import bisect
import functools
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from opcov.families.onnxruntime.units import LINE, OPEN
from opcov.plugin.c import (
    Code,
    CodeError,
    Context,
    Macros,
    Preprocessor,
    Stretch,
    closing_parenthesis,
    closings,
    formulas,
    mask,
)

_OPENING = re.compile(r"\s*\(")
_LINK = re.compile(r"\s*\.\s*\w+\s*\(")
_BRACE = re.compile(r"[{}]")
_WORD = re.compile(r"\w+")
_LINE_START = re.compile(r"\n[^\S\n]*(?=\S)")
_SCOPE = re.compile(r"\b(?:namespace|extern)\b[^()=]*\Z|\b(?:class|struct)\b[^()=]*\Z")
_SIGNATURE = re.compile(r"\b((?:\w+ ?:: ?)?\w+) ?\(((?:[^()]|\([^()]*\))*)\)[\w &:>-]*\Z")
_TEMPLATE = re.compile(r"\btemplate ?<([^<>]*)>")
_HEAD_REACH = 1000


class Function(NamedTuple):
    """A function's definition.

    Attributes:
        name: With its class, if that is written before it.
        result: What stands before the name.
        templates: The names of its template parameters.
        parameters: What is between its parentheses.
        body: Its offsets, with the braces.
    """

    name: str
    result: str
    templates: list[str]
    parameters: str
    body: range


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str


class Outline:
    """A file's live code.

    Attributes:
        code: The file.
        text: `Code.text` up to its last live code, with directives and dead branches blank.
        macros: The bodies of the macros that it defines, by name.
    """

    def __init__(self, code: Code, preprocessor: Callable[[], Preprocessor]) -> None:
        self.code, self._preprocessor = code, preprocessor
        first = preprocessor()
        given = {name: first.macros.latest(name) for name in first.macros.names()}
        spans = list(first.spans())
        self._spans = [span for span in spans if not span.directive]
        self._starts = [span.start for span in self._spans]
        self.text = first.text_of(self._spans)
        self.macros: dict[str, list[str]] = {}
        for macro in filter(None, (*given.values(), *(span.macro for span in spans))):
            self.macros.setdefault(macro.name, []).append(macro.body)

    @functools.cached_property
    def closed(self) -> dict[int, int]:
        """The offset of each closing brace, by the offset just past the one that it closes."""
        return closings(self.text, "{", "}")

    def context(self, offset: int) -> Context:
        """Returns when the code at an offset is compiled."""
        return self._span(offset).context

    def wrappers(self, wanted: re.Pattern[str]) -> set[str]:
        """Returns the macros whose expansion may hold a match."""
        users: dict[str, list[str]] = {}
        bodies = {name: " ".join(own) for name, own in self.macros.items()}
        for name, body in bodies.items():
            for word in self.macros.keys() & _WORD.findall(body):
                users.setdefault(word, []).append(name)
        pending = [name for name, body in bodies.items() if wanted.search(body)]
        found: set[str] = set()
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += users.get(name, ())
        return found

    def offsets(self, names: Iterable[str]) -> list[int]:
        """Returns where any of some words stands."""
        text, found, wanted = self.text, [], set(names)
        if len(wanted) > 64:
            return [word.start() for word in _WORD.finditer(text) if word[0] in wanted]
        for name in wanted:
            at = text.find(name)
            while at >= 0:
                word = _WORD.match(text, at)
                if word and word[0] == name and not (at and _WORD.match(text, at - 1, at)):
                    found.append(at)
                at = text.find(name, at + len(name))
        return sorted(found)

    def calls(self, offsets: Iterable[int]) -> Iterator[range]:
        """Yields the outermost calls that start at sorted offsets, each with its `.Chain()`."""
        end = 0
        for start in offsets:
            if start >= end:
                try:
                    end = call_end(self.text, start)
                except CodeError:
                    return
                yield range(start, end)

    def functions(self, words: Collection[str]) -> Iterator[Function]:
        """Yields the functions in namespaces and classes that have any of some words in them."""
        text, closed, at = self.text, self.closed, 0
        while brace := _BRACE.search(text, at):
            before, at = at, brace.end()
            if brace[0] == "}" or at not in closed:
                continue
            start = max(before, text.rfind(";", before, at) + 1)
            if not any(text.find(word, start, closed[at]) >= 0 for word in words):
                at = closed[at] + 1
                continue
            head = " ".join(text[start : at - 1].split())[-_HEAD_REACH:]
            plain = _TEMPLATE.sub("", head)
            if _SCOPE.search(plain):
                continue
            body, at = range(at - 1, closed[at] + 1), closed[at] + 1
            if signature := _SIGNATURE.search(plain):
                listed = ",".join(_TEMPLATE.findall(head)).split(",")
                yield Function(
                    signature[1].replace(" ", ""),
                    plain[: signature.start()],
                    [found[-1] for each in listed if (found := _WORD.findall(each.split("=")[0]))],
                    signature[2],
                    body,
                )

    def parts(
        self,
        places: Sequence[range],
        *,
        replace: Mapping[range, str] | None = None,
        lines: bool = False,
    ) -> list[str]:
        """Returns the code at each place, with the file's macros expanded.

        Args:
            places: They can overlap.
            replace: Text to put in place of some of their code.
            lines: Mark the start of each line.
        """
        edits = [_Replacement(at.start, at.stop, text) for at, text in (replace or {}).items()]
        edits = sorted([*edits, *self._expansions(places, replace or ())])
        starts = [edit.start for edit in edits]
        parts = []
        for place in places:
            own = edits[
                bisect.bisect_left(starts, place.start) : bisect.bisect_left(starts, place.stop)
            ]
            parts.append(self._spliced(place, own, lines))
        return parts

    def _span(self, offset: int) -> Stretch:
        return self._spans[max(0, bisect.bisect_right(self._starts, offset) - 1)]

    def _spliced(self, place: range, edits: Sequence[_Replacement], lines: bool) -> str:
        outer, at = self.context(place.start), place.start
        if not (edits or lines) and place.stop <= self._span(at).end:
            return self.text[at : place.stop]
        pieces: list[tuple[Context, str]] = []
        for edit in (*edits, _Replacement(place.stop, place.stop, "")):
            if edit.start >= at:
                pieces += self._between(at, edit.start, lines)
                pieces.append((self.context(edit.start), edit.text))
                at = edit.end
        return "".join(
            _under(context, outer, "".join(text for _, text in group))
            for context, group in itertools.groupby(pieces, lambda piece: piece[0])
        )

    def _between(self, start: int, end: int, lines: bool) -> Iterator[tuple[Context, str]]:
        index = max(0, bisect.bisect_right(self._starts, start) - 1)
        while index < len(self._spans) and (span := self._spans[index]).start < end:
            first = max(start, span.start)
            text = self.text[first : min(end, span.end)]
            yield span.context, self._marked(text, first) if lines else text
            index += 1

    def _marked(self, text: str, start: int) -> str:
        return _LINE_START.sub(lambda at: f" {LINE}{self.code.line(start + at.end())} ", text)

    def _expansions(
        self, places: Sequence[range], besides: Iterable[range]
    ) -> Iterator[_Replacement]:
        if not self.macros:
            return
        offsets = self.offsets(self.macros)
        wanted = _within(offsets, places) - _within(offsets, besides)
        if not wanted:
            return
        preprocessor, pending, end = self._preprocessor(), sorted(wanted, reverse=True), 0
        for span in preprocessor.spans():
            while pending and pending[-1] < span.end:
                if (start := pending.pop()) >= end:
                    try:
                        edit = self._expansion(start, span, preprocessor.macros)
                    except CodeError:
                        return
                    end = edit.end
                    yield edit
            if not pending:
                return

    def _expansion(self, start: int, span: Stretch, macros: Macros) -> _Replacement:
        end = call_end(self.text, start, chain=False)
        use = (
            self.text[start:end] if end <= span.end else self._spliced(range(start, end), (), False)
        )
        try:
            variants = macros.expand(use, span.context)
        except CodeError:
            return _Replacement(start, end, use)
        return _Replacement(
            start, end, " ".join(_under(v.context, span.context, v.text) for v in variants)
        )


def call_end(text: str, start: int, *, chain: bool = True) -> int:
    """Passes over the word at an offset, its arguments and any `.Calls()` that follow.

    Raises:
        CodeError: A parenthesis is not closed.
    """
    word = _WORD.match(text, start)
    end = word.end() if word else start
    opening = _OPENING.match(text, end)
    while opening:
        end = closing_parenthesis(text, opening.end() - 1)
        opening = _LINK.match(text, end) if chain else None
    return end


def _within(offsets: Sequence[int], places: Iterable[range]) -> set[int]:
    return {
        offset
        for place in places
        for offset in offsets[
            bisect.bisect_left(offsets, place.start) : bisect.bisect_left(offsets, place.stop)
        ]
    }


def _under(context: Context, outer: Context, text: str) -> str:
    if context == outer or not text.strip():
        return text
    own = [branch.text for branch in context.branches if branch not in outer.branches]
    condition = mask(formulas.spell_all(own) + '"')
    return f' if ({OPEN}("{condition})) {{ {text} }} ' if own else text
