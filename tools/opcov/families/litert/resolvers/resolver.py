"""An op resolver of LiteRT or tflite-micro, as registrations."""

import re

from opcov.families.litert.resolvers import calls, linking
from opcov.families.litert.resolvers.program import GENERAL_METHODS, Program
from opcov.plugin import (
    UNDEFINES,
    Facts,
    Op,
    Options,
    Registration,
    Source,
    backends_in,
    definitions,
    excerpt,
    parse_range,
    parse_types,
)
from opcov.plugin.c import Call, CallFinder, Code, conditions, unmask

_PASTED = re.compile(r"(?:\.|->)\s*Add\s*##")
# A method can be given a kernel: `Register_CONV_2D_INT8()` takes int8 alone.
_FOR_ONE_TYPE = re.compile(r"Register_\w+_(INT8|INT16)(?:REF)?\s*\(")
_PLAIN_KERNEL = re.compile(r"(?:::)?(?:tflite::)?Register_(?!\w*(?:INT|FLOAT))[A-Z0-9_]+\s*\(\s*\)")
_DEFINE = "Give the value of a constant, or of a header's macro, with --define NAME=VALUE."


def read(source: Source, options: Options) -> Facts:
    """Returns a registration for each call outside comments and dead branches."""
    code, facts = Code(source), Facts()
    reader = calls.ResolverCalls(code, options)
    program = Program(code.text)
    called = program.methods() if reader.is_micro else set()
    names = {*GENERAL_METHODS, *called}
    found = []
    for call in CallFinder(code, names, definitions(options), options[UNDEFINES], names).calls():
        if program.is_of_another_class(call):
            continue
        fields = {"call": call.name} if call.name in called else reader.fields(call, None)
        if fields is None or call.arguments is None or call.stand_ins:
            use = excerpt(unmask(" ".join(f"{call.name}({call.arguments or ''})".split())))
            source.skip(code.line(call.offset), f"cannot tell which op {use} adds", _DEFINE)
        elif fields:
            found.append(_registration(code, call, fields))
            program.place(call, found[-1])
    program.limit(definitions(options))
    for pasted in _PASTED.finditer(code.text):
        problem = "this macro makes the name of a method, which is not read"
        source.skip(code.line(pasted.start()), problem, "Spell out the calls.")
    if not found:
        return facts
    # A program has only the ops that it adds, so it does not share a column with the library.
    runtime = "tflite-micro" if reader.is_micro else "litert"
    backend = options.backend or ("program" if any(not each.op.name for each in found) else runtime)
    facts.backends_read.append(backend)
    for registration in found:
        registration.backend = backend
        if registration.op.name:
            facts.registrations.append(registration)
        else:
            linking.add_method(facts, registration)
    for name, value in program.traits(source.name):
        for each in backends_in(backend):
            facts.traits.add(backend=each, name=name, value=value)
    reader.finish(facts)
    return facts


def _registration(code: Code, call: Call, fields: dict[str, str]) -> Registration:
    try:
        versions = parse_range(fields["start"], fields["end"]) if "start" in fields else None
    except ValueError as error:
        raise code.error(call.offset, str(error), _DEFINE) from error
    chosen = "" if "op" in fields else unmask(call.arguments or "").strip()
    narrowed = _FOR_ONE_TYPE.search(chosen)
    return Registration(
        types=parse_types(narrowed[1].lower()) if narrowed else (),
        types_unknown=f"the program chooses the kernel {excerpt(chosen)}"
        if chosen and not _PLAIN_KERNEL.fullmatch(chosen)
        else "",
        op=Op(name=fields.get("op")),
        versions=versions,
        custom=bool(fields.get("custom")),
        call=fields.get("call"),
        conditions=conditions(call.context),
        origin=code.source.origin(code.line(call.offset)),
    )
