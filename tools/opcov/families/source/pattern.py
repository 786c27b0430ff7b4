"""Reads registrations, declarations or notes that a user's regular expression describes."""

import functools
import pathlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from opcov.families.source import COMMENTS, MIN_OPSET, PATTERN, code_facts
from opcov.families.source.mentions import FIRST_OF_MACRO, Mentions
from opcov.families.source.sites import STRING, Structure
from opcov.families.source.stubs import stub_at
from opcov.plugin import (
    UNDEFINES,
    Facts,
    InputError,
    Options,
    Registration,
    Source,
    definitions,
    excerpt,
    parse_version,
)
from opcov.plugin.c import (
    Code,
    Context,
    LiveCode,
    Preprocessor,
    Stretch,
    conditions,
    languages,
    unmask,
)

_GROUPS = ("op", "domain", "backend", "start", "end", "types", "note")
_OF_LATEST = {"start", "end", "types"}
_WHAT = {"declared": "declaration", "kernels": "registration", "notes": "note"}
_NAME_THE_BACKEND = (
    "Add a group (?P<backend>...), or name the backend: --kernels BACKEND=PATH, "
    "or `backend` in a BUILD file."
)


class _Found(NamedTuple):
    """An op, and what the matches say of it. Each note has its line."""

    line: int
    place: tuple[int, int]
    span: Stretch
    groups: dict[str, str]
    notes: list[tuple[int, str]]


def recognizes(source: Source, options: Options) -> bool:
    """Tells the files in a folder that the pattern matches, outside comments, from the rest."""
    code = None
    try:
        code = Code(source, _language(source, options))
        text = unmask(code.text)
    except InputError:
        # It is refused only if it seems to hold a match.
        text = source.data().decode(errors="replace")
    if _compile(source, options).search(text):
        return True
    names = _guise(options).names if source.searched and code_facts.is_code(source) else None
    return bool(names and code and names.search(code.text))


def read(source: Source, options: Options) -> Facts:
    """Returns a fact for each op that is matched outside comments and dead branches."""
    pattern = _compile(source, options)
    language = _language(source, options)
    code = Code(source, language)
    live = None
    if language is languages.C:
        preprocessor = Preprocessor(code, definitions(options), options[UNDEFINES])
        live = LiveCode(preprocessor, directives=True)
    text, facts = (live or code).text, Facts()
    structure = Structure(code, text)
    is_kernels = options.role == "kernels" and code_facts.is_code(source) and not options[COMMENTS]
    mentions = Mentions(structure, options, facts) if is_kernels else None
    for found in _ops(code, pattern.finditer(unmask(text)), live):
        if registration := _registration(source, found, options):
            if mentions:
                site = next(structure.sites(*_token_at(text, *found.place)), None)
                mentions.take(registration, site and site.form, stub_at(structure, found.place[1]))
            else:
                facts.registrations.append(registration)
            for line, note in found.notes:
                facts.notes.add(
                    op=registration.op,
                    backend=registration.backend,
                    text=note,
                    origin=source.origin(line),
                )
    if options.role == "declared" and facts.registrations:
        return code_facts.as_declarations(facts)
    if options.role == "notes":
        facts = Facts(notes=facts.notes)
    is_empty = not facts.ListFields() and not _matches_only_dead_code(pattern, code, text)
    if mentions and (guise := _guise(options)).names:
        spans = (found.span(found.lastindex or 0) for found in guise.names.finditer(text))
        mentions.finish((site for span in spans for site in structure.sites(*span)), guise.prefix)
    if is_empty:
        if source.searched:
            return facts
        hint = "" if options[COMMENTS] else " Text in comments counts only with `comments`."
        raise source.error(
            0,
            f"the pattern {excerpt(options[PATTERN])} matches no {_WHAT[options.role]}",
            f"Check the pattern against the file.{hint}",
        )
    if options.role != "notes":
        backends = {*facts.backends_read, *(each.backend for each in facts.registrations)}
        facts.backends_read[:] = [options.backend] if options.backend else sorted(backends)
    return facts


class _Guise(NamedTuple):
    """How the names that a pattern takes are spelled: what finds any such, and how each starts."""

    names: re.Pattern[str] | None
    prefix: str


@functools.lru_cache(maxsize=2)
def _guise(options: Options) -> _Guise:
    if options.role != "kernels":
        return _Guise(None, "")
    before, _, after = options[PATTERN].partition("(?P<op>")
    literal = re.sub(r"\\[a-zA-Z]", " ", before)
    prefix = re.findall(r"[\w:]*\Z", literal)[0].lstrip(":")
    if re.search(r"""["']\]?\Z""", literal.removesuffix(prefix)):
        return _Guise(STRING, prefix)
    if prefix := prefix.rpartition(":")[2]:
        # `re` finds a leading literal much faster than a word boundary.
        return _Guise(re.compile(rf"{prefix}(?<!\w{prefix})\w+"), prefix)
    if method := re.match(r"[^)]*\)::(\w+)", after):
        return _Guise(re.compile(rf"\b(\w+)(?=::{method[1]}\b)|{FIRST_OF_MACRO}", re.MULTILINE), "")
    return _Guise(None, "")


def _token_at(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens a match to the word or the string that it is a part of."""
    near = max(start - 80, 0)
    tokens = re.finditer(r"""["'][\uf000-\uf07f]+|\w+""", text[near : end + 80])
    spans = ((near + each.start(), near + each.end()) for each in tokens)
    return next((span for span in spans if span[1] > start), (start, end))


def _language(source: Source, options: Options) -> re.Pattern[str]:
    """A file with no name is in no language, so nothing in it is a comment."""
    return languages.language_of(pathlib.PurePath() if options[COMMENTS] else source.path)


def _ops(code: Code, matches: Iterable[re.Match[str]], live: LiveCode | None) -> list[_Found]:
    """A match that leaves the group `op` out says more about the op before it."""
    source, whole = code.source, Stretch(0, len(code.text), Context())
    ops: list[_Found] = []
    latest = None
    for match in matches:
        # A pattern such as `^\s*...` takes in the blank lines before a registration.
        line = code.line(match.end() - len(match[0].lstrip()))
        span = live.span_at(max(match.start("op"), match.start())) if live else whole
        groups = {name: value.strip() for name, value in match.groupdict("").items()}
        note = " ".join(groups.pop("note", "").split())
        stated = {name: value for name, value in groups.items() if value}
        if match["op"] is not None or not (stated or note) or stated.keys() - _OF_LATEST:
            latest = _Found(line, match.span("op"), span, groups, [])
            if _settle_parameters(source, line, span, match, groups):
                ops.append(latest)
        elif latest is None:
            raise source.error(
                line, "the pattern matches here before any op", "Put this after its op."
            )
        elif twice := [name for name in stated if latest.groups.get(name)]:
            raise source.error(
                line,
                f"this is a second `{twice[0]}` for the op on line {latest.line}",
                "Check that the pattern matches the op that this belongs to.",
            )
        else:
            latest.groups.update(stated)
        if note:
            latest.notes.append((code.line(match.start("note")), note))
    return ops


def _matches_only_dead_code(pattern: re.Pattern[str], code: Code, live: str) -> bool:
    return not pattern.search(unmask(live)) and bool(pattern.search(unmask(code.text)))


def _compile(source: Source, options: Options) -> re.Pattern[str]:
    try:
        pattern = re.compile(options[PATTERN], re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise source.error(
            0,
            f"the pattern {excerpt(options[PATTERN])} is not a regular expression: {error}",
            r"Use Python's syntax, in which a literal parenthesis is \(.",
        ) from error
    for name in pattern.groupindex:
        if name not in _GROUPS:
            raise source.error(
                0,
                f"the pattern has the unknown group {excerpt(name)}",
                f"Name groups from: {', '.join(_GROUPS)}.",
            )
    if "op" not in pattern.groupindex:
        raise source.error(
            0, "the pattern has no group named op", r"Mark the op's name, as in (?P<op>\w+)."
        )
    if options.role == "notes" and "note" not in pattern.groupindex:
        raise source.error(0, "the pattern has no group named note", "Mark it, as in (?P<note>.*).")
    if options.role == "kernels" and not options.backend and "backend" not in pattern.groupindex:
        raise source.error(0, "the pattern's registrations have no backend", _NAME_THE_BACKEND)
    return pattern


def _settle_parameters(
    source: Source, line: int, span: Stretch, match: re.Match[str], groups: dict[str, str]
) -> bool:
    """Tells whether a match is a registration, and not a `#define` that stands for any.

    Types that are a macro's parameters are not known, and are taken out of `groups`.
    """
    if not span.macro or not span.macro.parameters:
        return True
    parameters = set(span.macro.parameters)
    if not parameters.isdisjoint(re.findall(r"\w+", groups.get("types", ""))):
        del groups["types"]
    if all(parameters.isdisjoint(re.findall(r"\w+", value)) for value in groups.values()):
        return True
    if match.start("op") > match.string.find(")", span.start):
        source.skip(
            line,
            f"the pattern matches a parameter of {span.macro.name}, which is not expanded",
            f"If the uses of {span.macro.name} register ops, make the pattern match them.",
        )
    return False


def _registration(source: Source, found: _Found, options: Options) -> Registration | None:
    """Returns nothing for a range that ends before `min_opset`."""
    line, groups = found.line, found.groups
    if not groups["op"]:
        raise source.error(
            line, "the pattern matches here with an empty op", "Make its op group match a name."
        )
    backend = options.backend or groups.get("backend", "")
    if options.role == "kernels" and not backend:
        raise source.error(line, "the pattern matches here with no backend", _NAME_THE_BACKEND)
    try:
        made = code_facts.registration({**groups, "backend": backend}, source.origin(line), options)
        oldest = parse_version(str(options[MIN_OPSET]))
    except ValueError as error:
        raise source.error(
            line, str(error), "Fix the line, or what the pattern's groups take from it."
        ) from error
    made.conditions.extend(conditions(found.span.context))
    if made.versions.HasField("end") and made.versions.end < oldest:
        source.warn(line, f"this range ends before opset {oldest}", "Remove it, or `min_opset`.")
        return None
    if made.HasField("versions"):
        made.versions.start = max(made.versions.start, oldest)
    return made
