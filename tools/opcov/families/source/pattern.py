"""Reads registrations, or declarations, that a user's regular expression describes."""

import bisect
import re

from opcov.families.source import PATTERN, code_facts
from opcov.model.errors import InputError, excerpt
from opcov.plugin import UNDEFINES, Facts, Options, Registration, Source, definitions
from opcov.syntax.c import languages
from opcov.syntax.c.formulas import Context, conditions
from opcov.syntax.c.lexing import Code, unmask
from opcov.syntax.c.preprocessor import Preprocessor, Stretch

_GROUPS = ("op", "domain", "backend", "start", "end", "types")
_WHAT = {"declared": "declaration", "kernels": "registration"}
_NAME_THE_BACKEND = (
    "Add a group (?P<backend>...), or name the backend: --kernels BACKEND=PATH, "
    "or `backend` in a BUILD file."
)


def recognizes(source: Source, options: Options) -> bool:
    """Tells the files in a folder that the pattern matches, outside comments, from the rest."""
    try:
        text = unmask(Code(source, languages.language_of(source.path)).text)
    except InputError:
        # It is refused only if it seems to hold a match.
        text = source.data().decode(errors="replace")
    return bool(_compile(source, options).search(text))


def read(source: Source, options: Options) -> Facts:
    """Returns one registration for each match outside comments and dead branches."""
    pattern = _compile(source, options)
    language = languages.language_of(source.path)
    code = Code(source, language)
    text, spans = code.text, [Stretch(0, len(code.text), Context())]
    if language is languages.C:
        preprocessor = Preprocessor(code, definitions(options), options[UNDEFINES])
        spans = list(preprocessor.spans())
        text = preprocessor.text_of(spans)
    starts = [span.start for span in spans]
    facts = Facts()
    for match in pattern.finditer(unmask(text)):
        # A pattern such as `^\s*...` takes in the blank lines before a registration.
        line = code.line(match.end() - len(match[0].lstrip()))
        span = spans[bisect.bisect_right(starts, max(match.start("op"), match.start())) - 1]
        groups = {name: value.strip() for name, value in match.groupdict("").items()}
        if _settle_parameters(source, line, span, match, groups):
            registration = _registration(source, line, groups, options)
            registration.conditions.extend(conditions(span.context))
            facts.registrations.append(registration)
    if options.role == "declared" and facts.registrations:
        return code_facts.as_declarations(facts.registrations)
    if not facts.registrations and not _matches_only_dead_code(pattern, code, text):
        if source.searched:
            return facts
        raise source.error(
            0,
            f"the pattern {excerpt(options[PATTERN])} matches no {_WHAT[options.role]}",
            "Check the pattern against the file. Text in comments does not count.",
        )
    backends = {registration.backend for registration in facts.registrations}
    facts.backends_read.extend([options.backend] if options.backend else sorted(backends))
    return facts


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
        source.warn(
            line,
            f"the pattern matches a parameter of {span.macro.name}, which is not expanded",
            f"If the uses of {span.macro.name} register ops, make the pattern match them.",
        )
    return False


def _registration(
    source: Source, line: int, groups: dict[str, str], options: Options
) -> Registration:
    if not groups["op"]:
        raise source.error(
            line, "the pattern matches here with an empty op", "Make its op group match a name."
        )
    backend = options.backend or groups.get("backend", "")
    if options.role == "kernels" and not backend:
        raise source.error(line, "the pattern matches here with no backend", _NAME_THE_BACKEND)
    try:
        return code_facts.registration({**groups, "backend": backend}, source.origin(line), options)
    except ValueError as error:
        raise source.error(
            line, str(error), "Fix the line, or what the pattern's groups take from it."
        ) from error
