"""Cuts parts out of a C++ file, such as a function or a macro's call, to be parsed later."""

import bisect
import functools
import itertools
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from opcov.families.onnxruntime.units import LINE, OPEN, TABLE
from opcov.plugin.c import CodeError, Context, LiveCode, arguments_at, closings, formulas, mask

_LINK = re.compile(r"\s*\.\s*\w+\s*(?=\()")
_TABLE = re.compile(r"BuildKernelCreateInfoFn\b[\s>,\d]*(\w*)[^;(){}]{0,1000}\{")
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


class Outline(LiveCode):
    """A file's live code, with ways to find its parts."""

    @functools.cached_property
    def closed(self) -> dict[int, int]:
        """The offset of each closing brace, by the offset just past the one that it closes."""
        return closings(self.text, "{", "}")

    @functools.cached_property
    def tables(self) -> dict[int, re.Match[str]]:
        """The head of each table of kernel classes, by its brace's offset. Group 1 is its name."""
        heads = _TABLE.finditer(self.text)
        return {head.end() - 1: head for head in heads if head.end() in self.closed}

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
                except CodeError as error:
                    self.code.source.skip(self.code.line(start), error.problem, error.remedy)
                else:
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

    def part(self, place: range, *, lines: bool = False) -> str:
        """Returns some code with macros expanded and tables left out, marking `lines` if asked."""
        pieces: list[tuple[Context, str]] = []
        at = place.start
        first, last = (bisect.bisect_left(self._replaced, each) for each in (at, place.stop))
        for start in self._replaced[first:last]:
            if start >= at:
                try:
                    end, text = self._replacement(start)
                except CodeError:
                    break
                pieces += (*self._pieces(at, start, lines), (self.span_at(start).context, text))
                at = end
        return self._joined(place.start, [*pieces, *self._pieces(at, place.stop, lines)])

    @functools.cached_property
    def _replaced(self) -> list[int]:
        """Where each table starts, and each use of a macro."""
        return sorted([*self.tables, *self.offsets(each.name for each in self.macros.every())])

    def _replacement(self, start: int) -> tuple[int, str]:
        """Returns where a table or a macro's use ends, and the text that takes its place."""
        if start in self.tables:
            return self.closed[start + 1] + 1, TABLE
        end, outer = call_end(self.text, start, chain=False), self.span_at(start).context
        use = self._joined(start, self._pieces(start, end, lines=False))
        try:
            variants = self.expand(use, start)
        except CodeError:
            return end, use
        return end, " ".join(_under(each.context, outer, each.text) for each in variants)

    def _pieces(self, start: int, end: int, lines: bool) -> Iterator[tuple[Context, str]]:
        for span in self.code_between(start, end):
            text = self.text[span.start : span.end]
            yield span.context, self._marked(text, span.start) if lines else text

    def _marked(self, text: str, start: int) -> str:
        return _LINE_START.sub(lambda at: f" {LINE}{self.code.line(start + at.end())} ", text)

    def _joined(self, start: int, pieces: Iterable[tuple[Context, str]]) -> str:
        outer = self.span_at(start).context
        return "".join(
            _under(context, outer, "".join(text for _, text in group))
            for context, group in itertools.groupby(pieces, lambda piece: piece[0])
        )


def call_end(text: str, start: int, *, chain: bool = True) -> int:
    """Passes over the word at an offset, its arguments and any `.Calls()` that follow.

    Raises:
        CodeError: A parenthesis is not closed.
    """
    word = _WORD.match(text, start)
    arguments, end = arguments_at(text, word.end() if word else start)
    while chain and arguments is not None and (link := _LINK.match(text, end)):
        _, end = arguments_at(text, link.end())
    return end


def _under(context: Context, outer: Context, text: str) -> str:
    if context == outer or not text.strip():
        return text
    own = [branch.text for branch in context.branches if branch not in outer.branches]
    condition = mask(formulas.spell_all(own) + '"')
    return f' if ({OPEN}("{condition})) {{ {text} }} ' if own else text
