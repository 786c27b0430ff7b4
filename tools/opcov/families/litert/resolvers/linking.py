"""What a resolver's own file does not show: the ops that it borrows, and those of its methods."""

import json
import re
from collections.abc import Sequence

from absl import logging
from google.protobuf import json_format

from opcov.families.litert import UNNAMED_CUSTOM_OPS
from opcov.families.litert.models import opcodes
from opcov.plugin import (
    Facts,
    InputError,
    Origin,
    Registration,
    Settings,
    backends_in,
    loose,
    place,
)
from opcov.plugin.c import Code

_WHOLE = r"(?:Builtin\w{0,20}Op|AllOps)Resolver\w{0,40}"
_USE = re.compile(rf"\b(?:{_WHOLE}\b|(?:AddAll|ChainOpResolver)(?=\s*\())")
_CONSTRUCTOR = re.compile(rf"\b({_WHOLE})\s*::\s*\1\s*\(")
_REMEDY = "Give the source of that resolver too, for the same backend."


def note_borrowing(facts: Facts, code: Code) -> None:
    """Tells the linker if a file takes ops from a resolver that it does not define."""
    if (use := _USE.search(code.text)) and not _CONSTRUCTOR.search(code.text):
        for backend in facts.backends_read:
            data = [backend, code.source.name, code.line(use.start()), use[0]]
            facts.deferred.add(linker="litert-borrowing", data=json.dumps(data).encode())


def link_borrowing(facts: Facts, data: Sequence[bytes], _settings: Settings) -> None:
    """Leaves a backend's other ops unknown, unless some file that borrows nothing adds builtins."""
    uses = sorted(set(map(tuple, map(json.loads, data))))
    borrowers = {file for _, file, _, _ in uses}
    supplied = {
        each.backend.casefold()
        for each in facts.registrations
        if not each.custom and each.origin.file not in borrowers
    }
    inputs = {file: each for each in facts.inputs if each.role == "kernels" for file in each.files}
    for backend, file, line, name in uses:
        if backend.casefold() not in supplied and file in inputs:
            origin, problem = Origin(file=file, line=line), f"the ops of {name} are not known"
            logging.warning("%s", InputError(place(origin), problem, _REMEDY))
            inputs[file].omissions.add(
                problem=problem, remedy=_REMEDY, origin=origin, hides_registrations=True
            )


def add_method(facts: Facts, registration: Registration) -> None:
    """Adds the op of a `call`. One that is not named for a builtin is left for `link_methods`."""
    if name := opcodes.builtin_of(registration.call):
        registration.op.name = name
        facts.registrations.append(registration)
    else:
        data = json.dumps(json_format.MessageToDict(registration), sort_keys=True)
        facts.deferred.add(linker="litert-methods", data=data.encode())


def link_methods(facts: Facts, data: Sequence[bytes], _settings: Settings) -> None:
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
        mark_unnamed_ops(facts, called.backend)
        for given in facts.inputs:
            if called.origin.file in given.files:
                given.omissions.add(problem=problem, remedy=remedy, origin=called.origin)


def mark_unnamed_ops(facts: Facts, backends: str) -> None:
    """Notes that some backends have custom ops whose names are not known."""
    for name in backends_in(backends):
        facts.traits.add(backend=name, name=UNNAMED_CUSTOM_OPS, value="true", hides_custom_ops=True)
