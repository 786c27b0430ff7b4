"""Finds the devices that a runner added to its cases' names, as in `test_abs_cuda`."""

import collections
import copy
from collections.abc import Sequence

from opcov.merge.test_names import TestNamer
from opcov.model import cases
from opcov.proto.facts_pb2 import Result


def with_devices(results: Sequence[Result], namer: TestNamer) -> list[Result]:
    """Returns the results, with the device of each case that has one."""
    by_backend: dict[tuple[str, ...], list[Result]] = collections.defaultdict(list)
    for result in results:
        by_backend[tuple(map(str.casefold, namer.backends_of(result)))].append(result)
    found = []
    for backends, own in by_backend.items():
        if active := _active(own, has_backend=bool(backends)):
            own = copy.deepcopy(own)
            for case in (case for result in own for case in result.cases):
                if device := cases.split_device(case.name)[1]:
                    case.device.name = device
                    case.device.active.extend(active)
        found += own
    return found


def _active(results: Sequence[Result], *, has_backend: bool) -> list[str]:
    """Returns the devices that ran a case, if the endings of the names are devices at all.

    A name can end in `_cuda` by chance, but not one that has a twin in `_cpu`, nor every name.
    """
    twins: dict[str, set[str]] = collections.defaultdict(set)
    ran, all_have_one = set(), True
    for case in (case for result in results for case in result.cases):
        name, device = cases.split_device(case.name)
        all_have_one &= bool(device)
        if device:
            twins[name].add(device)
            if case.outcome != Result.NO_RESULT:
                ran.add(device)
    # With one device, a backend that the user names is that device.
    tell_apart = len(set().union(*twins.values())) > 1 or not has_backend
    if (all_have_one and tell_apart) or any(len(own) > 1 for own in twins.values()):
        return [device for device in cases.DEVICES if device in ran]
    return []
