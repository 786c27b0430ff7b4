"""Reads the members of an API: a Rust struct's public fields, or a C struct's function pointers."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator

from opcov.families.bindings import STRUCT
from opcov.plugin import (
    DOMAIN,
    UNDEFINES,
    Facts,
    InputError,
    Options,
    Source,
    definitions,
    excerpt,
    some_of,
)
from opcov.plugin.c import Code, Preprocessor, Token, closings, tokens

_STRUCTS_NAMED = 20
# Conditional compilation can define a struct more than once.
MAX_DEFINITIONS = 32

_HEAD = re.compile(
    r"""
    \b(?P<typedef>typedef\s+(?:const\s+)?)?(?:struct|class)\b\s*
    (?:\w+\s*\(\(?[^()]*\)\)?\s*|\[\[[^][]*\]\]\s*|[A-Z_]+\s+(?!final\b|where\b)(?=\w)){0,4}
    (?:(?P<name>\w+)\s*(?:final\s*)?)?
    (?:(?:[:<]|\bwhere\b)[^;{}]{0,1000})?  # bases, or generics
    \{
    """,
    re.VERBOSE,
)
_NAME_AFTER = re.compile(r"\s*(\w+)")
_ALIAS = re.compile(r"\btypedef\s+struct\s+(\w+)\s+(\w+)\s*;")
_RUST_FIELD = re.compile(r"\bpub\b\s*(?:\([^()]*\)\s*)?(?:r#)?(\w+)\s*:")

# These match tokens that are joined by spaces, with parentheses and braces emptied of inner ones.
_POINTER = re.compile(r"\( (?:\w+ )*\* (?:\w+ )*?(\w+) \) \(")
_FUNCTION_TYPE = re.compile(r"\b(\w+) (?:\) )?\(")
_MACRO_USE = re.compile(r"(?:\w+ )*?(?<!\w)([A-Z][A-Z\d_]+) \(")
_FIELD = re.compile(r"(?:const )?(\w+) (\* )?(?:const )?(\w+(?: , \w+)*)(?: = .*)?")
_DATA_TYPE = re.compile(r"bool|char|double|float|int|long|short|unsigned|u?int\w+_t|s?size_t")


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file in a folder defines the struct."""
    return options[STRUCT] in _bodies(tokens.code_of(source))


def read(source: Source, options: Options) -> Facts:
    """Returns a declaration for each member of `options[STRUCT]`."""
    code, struct = tokens.code_of(source), options[STRUCT]
    structs = _bodies(code)
    if struct not in structs:
        raise _unknown_struct(source, struct, structs)
    bodies = structs[struct]
    if len(bodies) > MAX_DEFINITIONS:
        raise code.error(
            bodies[MAX_DEFINITIONS].start,
            f"struct {struct} has more than the limit of {MAX_DEFINITIONS} definitions",
            "Give the one header that defines the API.",
        )
    if bodies[-1].stop == len(code.text):
        raise code.error(bodies[-1].start, f"struct {struct} never ends", "Close its brace.")
    rust = tokens.is_rust(source)
    facts = Facts()
    for member in _rust_fields(code, bodies) if rust else _c_members(code, bodies, options):
        declaration = facts.declarations.add(origin=source.origin(code.line(member.offset)))
        declaration.op.name, declaration.op.domain = member.text, options[DOMAIN]
    if not facts.declarations:
        raise code.error(
            bodies[0].start,
            f"struct {struct} has no {'`pub` fields' if rust else 'function pointers'}",
            "Check that --struct names the API's table of functions, and that it is not opaque or "
            "compiled out in this file.",
        )
    return facts


def _bodies(code: Code) -> dict[str, list[range]]:
    """Returns the offsets inside each struct's braces, under its tag and its typedefs.

    Conditional compilation can give a name several bodies. One that never closes runs to the end.
    """
    text, closing = code.text, closings(code.text, "{", "}")
    found: dict[str, list[range]] = {}
    for head in _HEAD.finditer(text):
        body = range(head.end(), closing.get(head.end(), len(text)))
        after = _NAME_AFTER.match(text, body.stop + 1) if head["typedef"] else None
        for name in filter(None, {head["name"], after and after[1]}):
            found.setdefault(name, []).append(body)
    for tag, alias in _ALIAS.findall(text):
        if tag in found:
            found.setdefault(alias, found[tag])
    return found


def _unknown_struct(source: Source, struct: str, there: Collection[str]) -> InputError:
    problem = f"the file defines no struct {excerpt(struct)}"
    if not there:
        return source.error(0, problem, "It defines none at all. Give the file that has its body.")
    named = difflib.get_close_matches(struct, there, _STRUCTS_NAMED, cutoff=0)
    return source.error(0, problem, f"Give --struct one of: {some_of(named, len(there))}.")


def _rust_fields(code: Code, bodies: list[range]) -> Iterator[Token]:
    for body in bodies:
        for field in _RUST_FIELD.finditer(code.text, body.start, body.stop):
            yield from tokens.split(field[1], field.start(1))


def _c_members(code: Code, bodies: list[range], options: Options) -> Iterator[Token]:
    # The presets are macros that well-known headers take from another.
    preprocessor = Preprocessor(
        code, {**options.presets(STRUCT), **definitions(options)}, options[UNDEFINES]
    )
    stream = tokens.Expanded(preprocessor, within=bodies).tokens
    is_function = dict(_typedefs(stream))
    for body in bodies:
        for statement in _statements(token for token in stream if token.offset in body):
            names = set(_declared_names(code, statement, is_function))
            yield from (token for token in dict.fromkeys(statement) if token.text in names)


def _declared_names(code: Code, statement: list[Token], is_function: dict[str, bool]) -> list[str]:
    """Returns the function pointers that one statement of a struct declares."""
    text, offset = _spell(statement), statement[0].offset
    if statement[0].text in ("typedef", "using", "static", "static_assert"):
        return []
    if pointers := _POINTER.findall(text):
        return pointers
    if macro := _MACRO_USE.match(text):
        raise code.error(
            offset,
            f"cannot tell what {macro[1]} declares, since this file does not define it",
            f"Headers are not read. Say it with --define '{macro[1]}(NAME, ...)=void (*NAME)()'.",
        )
    if field := _FIELD.fullmatch(text):
        type_, star, names = field.groups()
        if is_function.get(type_):
            return str(names).split(" , ")
        if not (star or type_ in is_function or _DATA_TYPE.fullmatch(type_)):
            code.source.omit(
                code.line(offset),
                f"{names} is left out, since this file does not say that {type_} is a function",
                f"If it is one, say so with --define '{type_}=FUNCTION'.",
            )
    return []


def _typedefs(stream: list[Token]) -> Iterator[tuple[str, bool]]:
    """Yields the name of each typedef, and whether it is of a function or a pointer to one."""
    yield "FUNCTION", True
    rest = iter(stream)
    for token in rest:
        if token.text in ("typedef", "using") and (statement := next(_statements(rest), None)):
            text = _spell(statement)
            function = _POINTER.search(text) or _FUNCTION_TYPE.search(text)
            if token.text == "using":
                yield statement[0].text, "(" in text
            else:
                yield (function[1], True) if function else (statement[-1].text, False)


def _statements(stream: Iterable[Token]) -> Iterator[list[Token]]:
    """Splits at semicolons and after methods. It drops what is in braces or inner parentheses."""
    statement: list[Token] = []
    braces = parentheses = 0
    is_method = False
    for token in stream:
        text = token.text
        braces += (text == "{") - (text == "}")
        parentheses += text == "("
        if braces or parentheses > 1:
            pass
        elif text == ":" and statement and statement[-1].text in ("public", "protected", "private"):
            statement, is_method = [], False
        elif text == ";" or (text == "}" and is_method):
            if statement:
                yield statement
            statement, is_method = [], False
        else:
            statement.append(token)
            is_method |= text == "("
        parentheses -= text == ")"
    if statement:
        yield statement


def _spell(statement: list[Token]) -> str:
    return " ".join(token.text for token in statement)
