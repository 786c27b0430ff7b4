"""Reads which members of an API struct a binding uses, in Rust, C or C++."""

import re
from collections.abc import Iterator

from opcov.families.bindings import CALLS, STRUCT, api_struct, member_access, wrappers
from opcov.families.bindings.api_names import ApiNames
from opcov.plugin import DOMAIN, UNDEFINES, Facts, Options, Source, definitions
from opcov.plugin.c import Code, Preprocessor, Token, conditions, tokens

DEFAULT_BINDING = "binding"

_RUST_MACRO = re.compile(
    r"\b(\w+)\s*!\s*[\[({]\s*(?:@\s*(\w+)\s*:\s*)?(?:unsafe\s+)?(?!unsafe\b)([^\W\d]\w*)"
)


def recognizes(source: Source, options: Options) -> bool:
    """In a folder, the file that defines the struct is no part of the binding."""
    return not source.searched or not api_struct.recognizes(source, options)


def read(source: Source, options: Options) -> Facts:
    """Returns a registration for each place that calls a member, or takes its pointer."""
    if not options[STRUCT]:
        raise source.error(0, "nothing says which API this file uses", "Name it with --struct.")
    code, names = tokens.code_of(source), ApiNames(options[STRUCT], options[CALLS])
    binding = options.backend or DEFAULT_BINDING
    facts = Facts(backends_read=[binding])
    rust = tokens.is_rust(source)
    stream = tokens.split(code.text) if rust else _expanded(code, names, options)
    wrappers.note(facts, code, stream, names)
    members = (_in_rust if rust else _in_c)(code, stream, names)
    for member in sorted(members, key=lambda token: token.offset):
        use = facts.registrations.add(
            backend=binding, origin=source.origin(code.line(member.offset))
        )
        use.op.name, use.op.domain = member.text, options[DOMAIN]
        use.conditions.extend(conditions(member.context))
    return facts


def _in_rust(code: Code, stream: list[Token], names: ApiNames) -> Iterator[Token]:
    for call in _RUST_MACRO.finditer(code.text):
        if names.owns_macro(call[1], call[2]):
            yield from tokens.split(call[3], call.start(3))
    members = _accessed(code, stream, names, rust=True)
    yield from (member for member in members if "$" not in member.text)


def _expanded(code: Code, names: ApiNames, options: Options) -> list[Token]:
    file = tokens.Expanded(
        Preprocessor(code, definitions(options), options[UNDEFINES], opaque=names.given)
    )
    return [*file.tokens, *file.idle_macros(besides=names.given)]


def _in_c(code: Code, stream: list[Token], names: ApiNames) -> Iterator[Token]:
    for member in (
        *_accessed(code, stream, names, rust=False),
        *_first_arguments(stream, names),
        *_member_pointers(stream, names),
    ):
        if "$" not in member.text:
            yield member
        else:
            code.source.skip(
                code.line(member.offset),
                "this macro calls a member that its argument names, and its uses in other files "
                "are not counted",
                "If the member is its first argument, name it with --call. Otherwise give it with "
                "--define 'NAME(PARAMETERS)=BODY'.",
            )


def _accessed(code: Code, stream: list[Token], names: ApiNames, *, rust: bool) -> Iterator[Token]:
    doubtful: dict[str, Token] = {}
    for member, receiver, called, source in member_access.accesses(
        stream, rust=rust, telling=names.is_telling
    ):
        if receiver in names.given or names.owns(source):
            yield member
        elif source == receiver and not called and names.is_vague(receiver):
            doubtful.setdefault(receiver, member)
    for variable, member in doubtful.items():
        code.source.skip(
            code.line(member.offset),
            f"this file does not say which API {variable} is, so calls through it are not counted",
            "Name each macro, accessor or variable that stands for the struct with --call.",
        )


def _member_pointers(stream: list[Token], names: ApiNames) -> Iterator[Token]:
    """Yields `Member` of each `&Struct::Member`, whatever namespaces the struct is in."""
    for at in range(1, len(stream) - 2):
        if stream[at].text == names.struct and stream[at + 1].text == "::":
            before = at - 1
            while before > 0 and stream[before].text == "::":
                before -= 2 if tokens.is_name(stream[before - 1].text) else 1
            if stream[before].text == "&" and tokens.is_name(stream[at + 2].text):
                yield stream[at + 2]


def _first_arguments(stream: list[Token], names: ApiNames) -> Iterator[Token]:
    """Yields `Member` of each `MACRO(Member, ...)`, for the macros that the user named."""
    for macro, opening, member in zip(stream, stream[1:], stream[2:], strict=False):
        is_macro = macro.text in names.given and macro.text.isupper() and opening.text == "("
        if is_macro and tokens.is_name(member.text):
            yield member
