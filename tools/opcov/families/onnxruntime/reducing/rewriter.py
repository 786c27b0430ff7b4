"""Comments out entries of a kernel table, so that what is left still compiles."""

import collections
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from opcov.families.onnxruntime.reading.tables import Surroundings, is_entry
from opcov.families.onnxruntime.reducing.pieces import EntrySpan, Kernel, ParsedFile, before_space
from opcov.plugin.c import CodeError, split_arguments, to_bytes, unmask

_COMMA = re.compile(r"\s*,")
_LIST_END = re.compile(r"\s*(?:#.*\s*)*(?:\}|\Z)")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_INDENT = re.compile(r"(?:\r\n?|\n)[ \t]*")
_FREE_LINE_END = re.compile(r"[ \t]*(?://|\r|\n|\Z)")
_VOID = re.compile(r"<\s*void\s*>")


class _Edit(NamedTuple):
    """A part of `Code.text` to comment out, and the code to write before it."""

    start: int
    end: int
    code: str = ""


def comment_out(parsed: ParsedFile, unwanted: Callable[[Kernel], bool]) -> bytes:
    """Returns the file, with the unwanted kernels commented out."""
    code, done = parsed.code, 0
    pieces: list[str] = []
    first_break = _LINE_BREAK.search(code.written)
    for edit in sorted(_Planner(parsed, unwanted).edits()):
        start, end = code.written_span(edit.start, edit.end)
        part = code.written[start:end]
        if _FREE_LINE_END.match(code.written, end):
            comment = _line_comments(part)
        elif "/*" not in part and "*/" not in part:
            comment = f"/* {part} */"
        else:
            comment = _line_comments(part) + (first_break[0] if first_break else "\n")
        pieces += code.written[done:start], edit.code, comment
        done = end
    return to_bytes("".join(pieces) + code.written[done:])


def _line_comments(part: str) -> str:
    return "// " + _INDENT.sub(r"\g<0>// ", part)


class _Planner:
    """Decides what to comment out: each unwanted entry, and one comma with it."""

    def __init__(self, parsed: ParsedFile, unwanted: Callable[[Kernel], bool]) -> None:
        self._code, self._tables = parsed.code, parsed.tables
        self._sites = [
            (site, [not unwanted(each) for each in site.kernels]) for site in parsed.sites
        ]
        # For each table, the conditions under which it is sure to have an entry.
        self._filled: dict[int, set[frozenset[str]]] = collections.defaultdict(set)
        self._fill(*self._tables.placeholders)
        for site, wanted in self._sites:
            self._fill(*(each for each, stays in zip(site.settings, wanted, strict=True) if stays))
        # Where the run of edits that ends at an offset starts.
        self._runs: dict[int, int] = {}

    def edits(self) -> Iterator[_Edit]:
        for site, wanted in self._sites:
            try:
                if not all(wanted):
                    yield from self._edit(site, wanted)
            except CodeError as why:
                self._fill(*site.settings)
                op = site.kernels[wanted.index(False)].op
                line = self._code.line(site.start)
                self._code.source.warn(
                    line, f"a kernel of {op} stays, as {why.problem}", why.remedy
                )

    def _fill(self, *settings: Surroundings) -> None:
        for setting in settings:
            self._filled[setting.table].add(_conditions(setting))

    def _edit(self, site: EntrySpan, wanted: list[bool]) -> list[_Edit]:
        """Raises `CodeError` if the entry cannot be taken out."""
        forms = self._forms(site)
        items = forms[0]
        if any(wanted) or any(_VOID.search(item) for form in forms for item in form):
            if len(forms) > 1:
                raise CodeError(
                    "its wrapper has several definitions and holds entries that are needed",
                    "Settle their conditions with --define or --undefine.",
                )
            stays = iter(wanted)
            kept = [item for item in items if not item or _VOID.search(item) or next(stays)]
            return [_Edit(site.start, site.end, unmask(", ".join(kept)).strip() + " ")]
        for setting in site.settings:
            if not any(sure <= _conditions(setting) for sure in self._filled[setting.table]):
                raise CodeError(
                    "its table could be empty without it, which does not compile",
                    "Start the table with BuildKernelCreateInfo<void>, and skip that in its loop.",
                )
        if not items[0] and not items[-1]:
            return [_Edit(site.start, site.end, ", ")]
        if not items[0] or not items[-1]:
            return [_Edit(site.start, site.end)]
        return self._with_comma(site)

    def _forms(self, site: EntrySpan) -> list[list[str]]:
        """Returns the entries in each text that a site can stand for. A spare comma gives ""."""
        written = self._code.text[site.start : site.end]
        if "#" in written:
            raise CodeError("a directive cuts its entry", "Put whole entries under the #if.")
        texts = self._tables.expansions.get(site.end, [written])
        forms = [split_arguments(" ".join(text.split())) for text in texts]
        if written.startswith("&") and not forms[0][0].startswith("&"):
            forms[0][0] = "&" + forms[0][0]
        if (
            not all(setting.table for setting in site.settings)
            or not all(is_entry(item) for form in forms for item in form if item)
            or len({(not form[0], not form[-1]) for form in forms}) > 1
        ):
            raise CodeError(
                "it is not a plain entry of a table",
                "List it in an array of BuildKernelCreateInfoFn, or take it out by hand.",
            )
        return forms

    def _with_comma(self, site: EntrySpan) -> list[_Edit]:
        text = self._code.text
        first = before_space(text, site.start)
        first = self._runs.get(first, first)
        if comma := _COMMA.match(text, site.end):
            self._runs[comma.end()] = first
            if comma.end() == site.end + 1:
                return [_Edit(site.start, comma.end())]
            return [_Edit(site.start, site.end), _Edit(comma.end() - 1, comma.end())]
        if _LIST_END.match(text, site.end):
            return [_Edit(site.start, site.end)]
        if text.endswith(",", 0, first):
            return [_Edit(first - 1, first), _Edit(site.start, site.end)]
        raise CodeError("no comma stands beside its entry", "Put a comma after each entry.")


def _conditions(setting: Surroundings) -> frozenset[str]:
    return frozenset(branch.text for branch in setting.context.branches)
