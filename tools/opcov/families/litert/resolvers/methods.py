"""The op that each method of a `MicroMutableOpResolver` adds, such as `AddConv2D`."""

import json
from collections.abc import Sequence

from absl import logging
from google.protobuf import json_format

from opcov.families.litert import UNNAMED_CUSTOM_OPS
from opcov.families.litert.models import opcodes
from opcov.plugin import (
    Facts,
    InputError,
    Registration,
    Settings,
    backends_in,
    loose,
    place,
)


def builtin_of(method: str) -> str:
    """Returns the builtin that a method is named for, if any."""
    name = opcodes.BY_LOOSE_NAME.get(loose(method.removeprefix("Add")), "")
    return "" if name in opcodes.NOT_OPS else name


def add(facts: Facts, registration: Registration) -> None:
    """Adds the op of a `call`. Unless the method is named for a builtin, `link` will find it."""
    if name := builtin_of(registration.call):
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
            facts.traits.add(
                backend=backend, name=UNNAMED_CUSTOM_OPS, value="true", hides_custom_ops=True
            )
        for given in facts.inputs:
            if called.origin.file in given.files:
                given.omissions.add(problem=problem, remedy=remedy, origin=called.origin)
