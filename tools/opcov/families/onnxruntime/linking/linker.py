"""Joins what the files of ONNX Runtime's sources say, each of which was read alone."""

import collections
import posixpath
from collections.abc import Iterable, Sequence
from typing import Any

from absl import logging

from opcov.families.onnx import CASTS_TRAIT, DEFAULT_DOMAIN, RUNTIME_TRAIT
from opcov.families.onnxruntime.cpp.interpreter import Interpreter
from opcov.families.onnxruntime.cpp.symbols import Symbols
from opcov.families.onnxruntime.linking import helpers, schemas
from opcov.families.onnxruntime.linking.accounts import leave_out, shaped
from opcov.families.onnxruntime.linking.definitions import give_types
from opcov.families.onnxruntime.reading.builders import provider_of
from opcov.families.onnxruntime.reading.kernels import NAME_THE_DOMAIN
from opcov.families.onnxruntime.units import NO_DEFINITION, Unit
from opcov.plugin import Facts, InputError, Omission, OpKey, Registration, Settings, place

# The domains of the nodes that a provider which compiles graphs is offered.
_OFFERED = (DEFAULT_DOMAIN, "ai.onnx.ml", "com.microsoft", "com.ms.internal.nhwc")


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Gives table entries their types, and adds the kernels and schemas that code builds."""
    units = [Unit.parse(each) for each in data]
    kernels = [unit for unit in units if unit.role == "kernels"]
    _remove_entries(facts.registrations, _mark_dead_functions(units))

    defined: set[str] = set()
    for role in ("declared", "kernels"):
        own = [unit for unit in units if unit.role == role]
        interpreter = Interpreter(Symbols(own), sum(map(len, data)))
        declared, problems = schemas.read(own, interpreter, facts)
        facts.declarations.extend(shaped(declared, own, facts))
        leave_out(facts, role, problems)
        if role == "declared":
            defined = {each.op.name for each in declared if each.op.domain == DEFAULT_DOMAIN}

    give_types(facts.registrations, kernels, interpreter)
    found, problems = helpers.read(kernels, interpreter, facts)
    facts.registrations.extend(shaped(found, kernels, facts))
    leave_out(facts, "kernels", problems)
    if defined:
        _set_aside_part_of_onnx(facts, defined)
    _give_builders_domains(facts, {unit.file for unit in kernels if unit.lists_builders})
    _name_unread_providers(facts, kernels)
    files = {unit.file for unit in kernels}
    for backend in {each.backend for each in facts.registrations if each.origin.file in files}:
        facts.traits.add(backend=backend, name=RUNTIME_TRAIT, value="onnxruntime")
        if backend.casefold() == "cpu":
            facts.traits.add(backend=backend, name=CASTS_TRAIT, value="float")
    _warn_of_unknown_types(facts.registrations, any(unit.definitions for unit in kernels))


def link_includes(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Accounts for each `#include` in a table, unless a file of that name was read as kernels."""
    files = (file for given in facts.inputs if given.role == "kernels" for file in given.files)
    read = set(map(posixpath.basename, files))
    unread = (each for each in map(Omission.FromString, data) if each.name not in read)
    leave_out(facts, "kernels", unread)


def link_domains(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Accounts for each kernel whose domain is not known, if a declared op may be its op."""
    known = {(each.backend, OpKey.of(each.op)) for each in facts.registrations}
    declared = collections.defaultdict(list)
    for each in facts.declarations:
        if each.op.domain and not each.with_kernels:
            declared[each.op.name].append(OpKey.of(each.op))
    omissions = [
        Omission(
            problem=f"this may be a kernel of {op}, but {kernel.op.domain} is not known",
            remedy=NAME_THE_DOMAIN,
            origin=kernel.origin,
            hides_registrations=True,
        )
        for kernel in map(Registration.FromString, data)
        for op in declared[kernel.op.name]
        if (kernel.backend, op) not in known
    ]
    leave_out(facts, "kernels", omissions)


def _mark_dead_functions(units: Sequence[Unit]) -> dict[str, set[int]]:
    """Returns each file's lines that only dead branches call, as training's are by default."""
    callers = collections.defaultdict(set)
    for unit in units:
        for name in unit.called:
            callers[name].add(unit.file)
    not_called = {name for unit in units for name in unit.not_called}
    lines: dict[str, set[int]] = {}
    for unit in units:
        unit.dead = lines.setdefault(unit.file, set())
        for name, first, last in unit.extents:
            # Other files have the last word: its own may call it only to export it.
            if name in not_called and callers[name] <= {unit.file}:
                unit.dead.update(range(first, last + 1))
    return {file: dead for file, dead in lines.items() if dead}


def _remove_entries(registrations: Any, dead: dict[str, set[int]]) -> None:
    """Takes out those at dead lines, and the classes that a file with no other entries declares."""
    of_dead_files = [
        (index, each.origin, each.kind)
        for index, each in enumerate(registrations if dead else ())
        if each.origin.file in dead
    ]
    alive = {
        at.file
        for _, at, kind in of_dead_files
        if at.line not in dead[at.file] and kind != Registration.UNLISTED
    }
    for index, at, _ in reversed(of_dead_files):
        if at.file not in alive or at.line in dead[at.file]:
            del registrations[index]


def _set_aside_part_of_onnx(facts: Facts, defined: set[str]) -> None:
    """The few ops that a tree defines in ONNX's domain must not pass for all that it has."""
    declared = [
        each
        for each in facts.declarations
        if each.op.domain in ("", DEFAULT_DOMAIN) and not each.with_kernels
    ]
    registered = {each.op.name for each in facts.registrations if each.op.domain == DEFAULT_DOMAIN}
    if all(each.op.name in defined for each in declared) and registered - defined:
        for each in declared:
            each.with_kernels = True
        problem = "ONNX's own ops are not declared, so the percentages are of the tree's own"
        remedy = "Give --declared the schemas.json of `opcov dump onnx` too, or ONNX's headers."
        logging.warning("%s", InputError(DEFAULT_DOMAIN, problem, remedy))


def _give_builders_domains(facts: Facts, files: set[str]) -> None:
    """A builder goes by an op's name, so it stands for the op of that name in each domain."""
    if not files:
        return
    known = {OpKey.of(each.op) for each in facts.declarations}
    known.update(OpKey.of(each.op) for each in facts.registrations)
    bare = {each.op.name for each in facts.declarations if not each.op.domain}
    seen = set()
    for index in reversed(range(len(facts.registrations))):
        each = facts.registrations[index]
        if each.op.domain or each.origin.file not in files:
            continue
        # OpenVINO lists an op again for each device that gained it.
        key = each.backend, each.op.name, *(condition.text for condition in each.conditions)
        if key in seen:
            del facts.registrations[index]
            continue
        seen.add(key)
        name = each.op.name
        domains = [DEFAULT_DOMAIN] if name in bare else []
        domains += [d for d in _OFFERED if (d, name) in known and d not in domains]
        each.op.domain, *others = domains or [DEFAULT_DOMAIN]
        for domain in others:
            other = facts.registrations.add()
            other.CopyFrom(each)
            other.op.domain = domain


def _name_unread_providers(facts: Facts, units: Sequence[Unit]) -> None:
    read = {backend.casefold() for backend in facts.backends_read}
    for unit in units:
        name = unit.file.rpartition("/")[2].partition("_execution_provider")[0]
        if unit.left_out and read.isdisjoint(
            (unit.backend.casefold(), provider_of(unit.file), name)
        ):
            problem, remedy = unit.left_out
            omission = Omission(unit="file", problem=problem, remedy=remedy, origin=unit.origin())
            leave_out(facts, "kernels", [omission])


def _warn_of_unknown_types(registrations: Iterable[Registration], any_definitions: bool) -> None:
    unknown = [
        each
        for each in registrations
        if each.types_unknown
        and each.kind == each.KERNEL
        and (any_definitions or each.types_unknown != NO_DEFINITION)
    ]
    if unknown:
        first = min(unknown, key=lambda each: (each.origin.file, each.origin.line))
        more = f" and of {len(unknown) - 1} more kernels" if len(unknown) > 1 else ""
        problem = f"the types of {first.op.name}{more} are not known: {first.types_unknown}"
        remedy = (
            "Give the whole tree, and settle its conditions with --preset, --define or --undefine. "
            "The layout `kernels` has each cause."
        )
        logging.warning("%s", InputError(place(first.origin), problem, remedy))
