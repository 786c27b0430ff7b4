"""An op resolver of LiteRT or tflite-micro, as registrations."""

import re

from opcov.families.litert.resolvers import calls, methods
from opcov.plugin import (
    UNDEFINES,
    Facts,
    Op,
    Options,
    Registration,
    Source,
    definitions,
    excerpt,
    parse_range,
)
from opcov.plugin.c import Call, CallFinder, Code, conditions, unmask

_BUILTIN = re.compile(rb"\bAddBuiltin\s*\(\s*[\w:]{0,80}BuiltinOperator")
_CUSTOM = re.compile(rb'\bAddCustom\s*\(\s*"')
_PASTED = re.compile(r"(?:\.|->)\s*Add\s*##")
_DEFINE = "Give the value of a constant, or of a header's macro, with --define NAME=VALUE."


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file adds ops to a resolver."""
    data = source.data()
    if b"AddBuiltin" in data and _BUILTIN.search(data):
        return True
    if b"Resolver" not in data and b"resolver" not in data:
        return False
    text = data.decode(errors="replace")
    return bool(_CUSTOM.search(data) or (calls.MICRO.search(text) and methods.names_in(text)))


def read(source: Source, options: Options) -> Facts:
    """Returns a registration for each call outside comments and dead branches."""
    code, facts = Code(source), Facts()
    reader = calls.ResolverCalls(code, options)
    called = methods.names_in(code.text) if reader.is_micro else set()
    names = {"AddBuiltin", "AddCustom", *called}
    found = []
    for call in CallFinder(code, names, definitions(options), options[UNDEFINES], names).calls():
        fields = {"call": call.name} if call.name in called else reader.fields(call, None)
        if fields is None or call.arguments is None or call.stand_ins:
            use = excerpt(unmask(" ".join(f"{call.name}({call.arguments or ''})".split())))
            source.skip(code.line(call.offset), f"cannot tell which op {use} adds", _DEFINE)
        elif fields:
            found.append(_registration(code, call, fields))
    for pasted in _PASTED.finditer(code.text):
        problem = "this macro makes the name of a method, which is not read"
        source.skip(code.line(pasted.start()), problem, "Spell out the calls.")
    if not found:
        return facts
    # A program has only the ops that it adds, so it does not share a column with the library.
    runtime = "tflite-micro" if reader.is_micro else "litert"
    backend = options.backend or ("program" if called else runtime)
    facts.backends_read.append(backend)
    for registration in found:
        registration.backend = backend
        if registration.op.name:
            facts.registrations.append(registration)
        else:
            methods.add(facts, registration)
    reader.finish(facts)
    return facts


def _registration(code: Code, call: Call, fields: dict[str, str]) -> Registration:
    try:
        versions = parse_range(fields["start"], fields["end"]) if "start" in fields else None
    except ValueError as error:
        raise code.error(call.offset, str(error), _DEFINE) from error
    return Registration(
        op=Op(name=fields.get("op")),
        versions=versions,
        custom=bool(fields.get("custom")),
        call=fields.get("call"),
        conditions=conditions(call.context),
        origin=code.source.origin(code.line(call.offset)),
    )
