"""Joins what the files of ONNX Runtime's sources say, each of which was read alone."""

import collections
import fnmatch
from collections.abc import Iterable, Sequence
from typing import Any

from absl import logging

from opcov.families.onnx import DEFAULT_DOMAIN, RUNTIME_TRAIT
from opcov.families.onnxruntime import cpp_helpers, cpp_schemas
from opcov.families.onnxruntime.cpp_builders import provider_of
from opcov.families.onnxruntime.cpp_definitions import Definitions
from opcov.families.onnxruntime.cpp_interpreter import Interpreter
from opcov.families.onnxruntime.cpp_symbols import Symbols
from opcov.families.onnxruntime.cpp_units import NO_DEFINITION, Unit
from opcov.model.errors import InputError, place
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Facts, Omission, Registration
from opcov.proto.report_pb2 import Settings

# The domains of the nodes that a provider which compiles graphs is offered.
_OFFERED = (DEFAULT_DOMAIN, "ai.onnx.ml", "com.microsoft", "com.ms.internal.nhwc")


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Gives table entries their types, and adds the kernels and schemas that code builds."""
    units = [Unit.parse(each) for each in data]
    kernels = [unit for unit in units if unit.role == "kernels"]
    dead = _Dead(units)
    dead.remove(facts.registrations)

    for role in ("declared", "kernels"):
        own = [unit for unit in units if unit.role == role]
        interpreter = Interpreter(Symbols(own), sum(map(len, data)))
        schemas = cpp_schemas.read(own, interpreter, facts, dead.holds)
        for omission in schemas:
            _leave_out(facts, role, omission)

    Definitions(kernels, interpreter).give_types(facts.registrations)
    found, problems = cpp_helpers.read(kernels, interpreter, dead.holds, facts)
    by_file = {unit.file: unit for unit in kernels}
    facts.registrations.extend(
        each for each in found if not _is_excluded(each, by_file[each.origin.file])
    )
    for omission in problems:
        _leave_out(facts, "kernels", omission)
    _give_builders_domains(facts, {unit.file for unit in kernels if unit.lists_builders})
    _name_unread_providers(facts, kernels)
    for backend in {each.backend for each in facts.registrations if each.origin.file in by_file}:
        facts.traits.add(backend=backend, name=RUNTIME_TRAIT, value="onnxruntime")
    _warn_of_unknown_types(facts.registrations, any(unit.definitions for unit in kernels))


class _Dead:
    """The functions that are called only in dead branches, as training's are by default."""

    def __init__(self, units: Sequence[Unit]) -> None:
        live: dict[str, set[Unit]] = collections.defaultdict(set)
        dead: dict[str, set[Unit]] = collections.defaultdict(set)
        for unit in units:
            for name in unit.called:
                live[name].add(unit)
            for name in unit.not_called:
                dead[name].add(unit)
        self._lines: dict[str, list[range]] = collections.defaultdict(list)
        for unit in units:
            for name, first, last in unit.extents:
                # Other files have the last word: its own may call it only to export it.
                if dead[name] and all(each.file == unit.file for each in live[name]):
                    self._lines[unit.file].append(range(first, last + 1))

    def holds(self, file: str, line: int) -> bool:
        return any(line in lines for lines in self._lines.get(file, ()))

    def remove(self, registrations: Any) -> None:
        """Takes out their entries, and the classes that a file with no other entries declares."""
        if not self._lines:
            return
        of_file = collections.defaultdict(list)
        for index, each in enumerate(registrations):
            if each.origin.file in self._lines:
                of_file[each.origin.file].append((index, each))
        gone = []
        for file, own in of_file.items():
            live = [each for _, each in own if not self.holds(file, each.origin.line)]
            is_dead = all(each.kind == each.UNLISTED for each in live)
            gone += [index for index, each in own if is_dead or self.holds(file, each.origin.line)]
        for index in sorted(gone, reverse=True):
            del registrations[index]


def _is_excluded(registration: Registration, unit: Unit) -> bool:
    names = registration.op.name, str(OpKey.of(registration.op))
    return any(fnmatch.fnmatchcase(name, glob) for glob in unit.exclude_ops for name in names)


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
        domains = [DEFAULT_DOMAIN] * (name in bare)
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
            _leave_out(facts, "kernels", omission)


def _leave_out(facts: Facts, role: str, omission: Omission) -> None:
    """Does as `Source.skip` and `Source.leave_out`, for a file that has been read."""
    is_file = omission.unit == "file"
    problem = (
        f"left out, as {omission.problem}" if is_file else f"{omission.problem}, so it is left out"
    )
    logging.warning("%s", InputError(place(omission.origin), problem, omission.remedy))
    for given in facts.inputs:
        if given.role == role and omission.origin.file in given.files:
            given.omissions.append(omission)
            if is_file:
                given.files.remove(omission.origin.file)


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
        more = f" and of {len(unknown) - 1} more kernels" * (len(unknown) > 1)
        problem = f"the types of {first.op.name}{more} are not known: {first.types_unknown}"
        remedy = (
            "Give the whole tree, and settle its conditions with --preset, --define or --undefine. "
            "The layout `kernels` has each cause."
        )
        logging.warning("%s", InputError(place(first.origin), problem, remedy))
