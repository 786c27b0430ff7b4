"""Finds the devices that fall back to the kernels of `DEVICE_DEFAULT`."""

import json
from collections.abc import Collection, Iterable, Sequence

from opcov.plugin import Deferred, Facts, Settings, backends_in

DEFAULT = "default"


def sighting(backend: str, devices: Collection[str]) -> Deferred:
    """Returns the backend that the user gave for a file, and the devices that the file names."""
    return Deferred(linker="tensorflow", data=json.dumps([backend, sorted(devices)]).encode())


def link(facts: Facts, data: Sequence[bytes], _settings: Settings) -> None:
    """Tells the merge which backends fall back to `default`."""
    if any(each.fallback == each.backend == DEFAULT for each in facts.registrations):
        for name in _devices(map(json.loads, data)):
            facts.backends_read.append(name)
            facts.traits.add(
                backend=name, name="fallback_device", value=DEFAULT, names_fallback=True
            )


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
