"""What the readers of registrations in source code share."""

import re
from collections.abc import Mapping

from opcov.families.source.sites import Structure
from opcov.plugin import (
    DOMAIN,
    DOMAIN_CONSTANTS,
    OPEN_END,
    OPEN_ENDS,
    UNDEFINES,
    Facts,
    Op,
    Options,
    Origin,
    Registration,
    Schema,
    Source,
    definitions,
    excerpt,
    types,
    versions,
)
from opcov.plugin.c import Code, LiveCode, Preprocessor, languages

_CONSTANT = re.compile(r"(?:\w*::)*(k[A-Z]\w*)")


def is_code(source: Source) -> bool:
    """Tells whether a file is in a language that kernels are written in."""
    return source.path.suffix.lower() in languages.CODE_SUFFIXES


def code_of(source: Source) -> Code:
    """Returns a file in its own language, or else as C."""
    return Code(source, languages.language_of(source.path) if is_code(source) else languages.C)


def structure_of(code: Code, options: Options) -> tuple[Structure, LiveCode | None]:
    """Returns a file's code, less the directives and the dead branches that C has."""
    source = code.source
    if is_code(source) and languages.language_of(source.path) is not languages.C:
        return Structure(code, code.text), None
    live = LiveCode(Preprocessor(code, definitions(options), options[UNDEFINES]))
    return Structure(code, live.text), live


def registration(fields: Mapping[str, str], origin: Origin, options: Options) -> Registration:
    """Reads the field `op`, and any of `backend`, `domain`, `start`, `end` and `types`.

    A preset's reader can also give `custom`, `call`, `fallback` and `types_unknown`.

    Raises:
        ValueError: The domain, the versions or the types cannot be read.
    """
    found = Registration(
        op=Op(domain=_domain(fields.get("domain", ""), options), name=fields["op"]),
        backend=fields.get("backend"),
        matching=OPEN_ENDS.get(options[OPEN_END], Registration.UNSTATED),
        types=types.parse(fields.get("types", "")),
        origin=origin,
        custom=bool(fields.get("custom")),
        call=fields.get("call"),
        fallback=fields.get("fallback"),
        types_unknown=fields.get("types_unknown"),
    )
    start, end = fields.get("start", ""), fields.get("end", "")
    if start:
        found.versions.CopyFrom(versions.parse_range(start, end))
    elif end:
        raise ValueError(f"the version range ends at {excerpt(end)} but has no start")
    return found


def _domain(written: str, options: Options) -> str:
    constant, given = _CONSTANT.fullmatch(written), options[DOMAIN_CONSTANTS]
    name = constant[1] if constant and written not in given else written
    domain = given.get(name, options.presets(DOMAIN_CONSTANTS).get(name))
    if constant and domain is None:
        raise ValueError(f"the domain constant {excerpt(written)} needs a --domain-constant")
    return (written if domain is None else domain) or options[DOMAIN]


def as_declarations(matched: Facts) -> Facts:
    """Turns registrations into declarations. Where one has a version, a schema starts there."""
    facts = Facts(notes=matched.notes)
    for each in matched.registrations:
        schemas = [Schema(since=each.versions.start)] if each.HasField("versions") else []
        facts.declarations.add(op=each.op, schemas=schemas, origin=each.origin)
    return facts
