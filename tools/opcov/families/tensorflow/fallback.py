"""Gives the kernels of `DEVICE_DEFAULT` to each device that has none of its own for them."""

import collections
import json
from collections.abc import Collection, Iterable, Sequence

from opcov.families.tensorflow import TENSORFLOW
from opcov.plugin import Deferred, Facts, Registration, Settings, Spelling, backends_in

DEFAULT = "default"

# What a kernel takes: an op, and the types of each attribute that it constrains.
_Takes = tuple[str, frozenset[tuple[str, frozenset[str]]]]


def sighting(backend: str, devices: Collection[str]) -> Deferred:
    """Returns the backend that the user gave for a file, and the devices that the file names."""
    return Deferred(linker="tensorflow", data=json.dumps([backend, sorted(devices)]).encode())


def link(facts: Facts, data: Sequence[bytes], _settings: Settings) -> None:
    """Replaces the backend `default` with the devices."""
    defaults = [each for each in facts.registrations if each.fallback == each.backend == DEFAULT]
    if not defaults:
        return
    devices, spelling = _devices(map(json.loads, data)), Spelling(TENSORFLOW)
    owners: dict[_Takes, set[str]] = collections.defaultdict(set)
    for each in facts.registrations:
        if not (each.fallback or each.conditions or each.types_unknown):
            for takes in _takes(each, spelling):
                owners[takes].update(backends_in(each.backend.lower()))
    for each in defaults:
        served = set.intersection(*(owners[takes] for takes in _takes(each, spelling)))
        served |= owners[each.op.name, frozenset()]
        each.backend = ", ".join(name for name in devices if name.lower() not in served)
    for name in devices:
        facts.traits.add(backend=name, name="fallback_device", value=DEFAULT, names_fallback=True)
    _drop_unused(facts)
    for listed in (facts.backends_read, *(given.backends for given in facts.inputs)):
        if DEFAULT in listed:
            listed[:] = sorted({*listed, *devices} - {DEFAULT})


def _devices(sightings: Iterable[tuple[str, list[str]]]) -> list[str]:
    """Files that are read for all their devices say what the GPU has, even if none names it."""
    columns, named, for_all = set[str](), set[str](), False
    for backend, devices in sightings:
        # XLA's devices for compiling are the only ones that take no default kernel.
        if real := [name for name in devices if not name.endswith("_jit")]:
            columns.update(backends_in(backend) or real)
            named.update(real)
            for_all |= not backend
    if for_all and "gpu" not in named:
        columns.add("gpu")
    return sorted(columns - {DEFAULT})


def _takes(kernel: Registration, spelling: Spelling) -> list[_Takes]:
    combinations = (
        zip(
            (slot.constraint for slot in whole.slots), spelling.slot_types(whole.slots), strict=True
        )
        for whole in kernel.types
    )
    return [(kernel.op.name, slots) for slots in [*map(frozenset, combinations)] or [frozenset()]]


def _drop_unused(facts: Facts) -> None:
    inputs = {file: given for given in facts.inputs for file in given.files}
    kept = []
    for each in facts.registrations:
        if each.backend or not each.fallback:
            kept.append(each)
        elif given := inputs.get(each.origin.file):
            given.omissions.add(
                unit="registration",
                name=each.op.name,
                problem="every device has a kernel of its own",
                origin=each.origin,
                intended=True,
            )
    if len(kept) < len(facts.registrations):
        del facts.registrations[:]
        facts.registrations.extend(kept)
