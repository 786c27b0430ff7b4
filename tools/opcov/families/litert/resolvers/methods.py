"""A program's calls of its `MicroMutableOpResolver`, such as `resolver.AddConv2D()`."""

import json
import re
from collections.abc import Iterator, Sequence

from absl import logging
from google.protobuf import json_format

from opcov.families.litert.models import opcodes
from opcov.plugin import (
    UNNAMED_CUSTOM_OPS,
    Facts,
    InputError,
    Registration,
    Settings,
    backends_in,
    loose,
    place,
)

_GENERAL = ("AddBuiltin", "AddCustom")
_CALL = re.compile(r"\b(\w+)(?:\s*\(\s*\))?\s*(?:\.|->)\s*(Add[A-Z]\w*)\s*\(")
_BARE_CALL = re.compile(r"(?:[;{}(]|\breturn)\s*(Add[A-Z]\w*)\s*\(")
_VARIABLE = re.compile(r"Resolver(?:\s*<[^<>;]{0,100}>)?[\s&*]+(\w+)")
_SUBCLASS = re.compile(
    r"\b(\w{0,80}Resolver)\s*::\s*\1\s*\(|\bpublic\s+[\w:]{0,80}MicroMutableOpResolver\b"
)


def names_in(text: str) -> set[str]:
    """Returns the methods that a file calls on a resolver, or within a class derived from one."""
    return {name for name in _called(text) if name not in _GENERAL}


def _called(text: str) -> Iterator[str]:
    variables = set(_VARIABLE.findall(text))
    for receiver, name in _CALL.findall(text):
        if receiver in variables or "resolver" in receiver.lower() or _builtin_of(name):
            yield name
    if _SUBCLASS.search(text):
        yield from _BARE_CALL.findall(text)


def _builtin_of(method: str) -> str:
    name = opcodes.BY_LOOSE_NAME.get(loose(method.removeprefix("Add")), "")
    return "" if name in opcodes.NOT_OPS else name


def add(facts: Facts, registration: Registration) -> None:
    """Adds the op of a `call`. Unless the method is named for a builtin, `link` will find it."""
    if name := _builtin_of(registration.call):
        registration.op.name = name
        facts.registrations.append(registration)
    else:
        data = json.dumps(json_format.MessageToDict(registration), sort_keys=True)
        facts.deferred.add(linker="litert-methods", data=data.encode())


def link(facts: Facts, data: Sequence[bytes], _settings: Settings) -> None:
    """Learns what each of the other methods adds from the resolver's header, or the schema."""
    defined = {each.call: each for each in facts.registrations if each.call}
    declared = {loose(f"Add{each.op.name}"): each for each in facts.declarations}
    for called in (json_format.Parse(each, Registration()) for each in data):
        if known := defined.get(called.call) or declared.get(loose(called.call)):
            called.op.CopyFrom(known.op)
            called.custom = isinstance(known, Registration) and known.custom
            facts.registrations.append(called)
            continue
        problem = f"nothing says which op {called.call} adds"
        remedy = "Give micro_mutable_op_resolver.h as kernels too."
        logging.warning("%s", InputError(place(called.origin), problem, remedy))
        for backend in backends_in(called.backend):
            facts.traits.add(backend=backend, name=UNNAMED_CUSTOM_OPS, value="true")
        for given in facts.inputs:
            if called.origin.file in given.files:
                given.omissions.add(problem=problem, remedy=remedy, origin=called.origin)
