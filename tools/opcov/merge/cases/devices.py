"""Puts each case on the device that a runner added to its name, as in `test_abs_cuda`."""

import collections
from collections.abc import Iterable, Sequence

from opcov.merge.cases.case import NO_RESULT, Case
from opcov.merge.ops.record_names import RecordNames
from opcov.model.devices import DeviceNames

# Before a device, these show that it is a part of the name, as in `test_copy_to_cuda`.
_PREPOSITIONS = ("_to", "_from")


class Devices:
    """The devices of each backend that the inputs name."""

    def __init__(self, names: DeviceNames, records: RecordNames) -> None:
        self._names, self._records = names, records
        # For each backend whose names' endings are devices: those that ran, its own one first.
        self._active: dict[str, list[str]] = {}
        self._endings: dict[str, set[str]] = collections.defaultdict(set)
        self._ran: dict[str, list[str]] = collections.defaultdict(list)

    def learn(self, cases: Iterable[Case]) -> None:
        """Takes in more names. A backend stands for a device of the first names that have any."""
        by_backend: dict[str, list[Case]] = collections.defaultdict(list)
        for case in cases:
            by_backend[case.backend.casefold()].append(case)
        for backend, own in by_backend.items():
            ended = [(case, *split) for case in own if (split := self._names.split(case.name))[1]]
            ran = {device for case, _, device in ended if _runs(case)}
            if len(ended) < len(own) and not own[0].observed:
                ran.add(self._names.first)  # In a list, a name with no ending is for any device.
            self._ran[backend] += self._names.in_order(ran.difference(self._ran[backend]))
            if ended and (self._are_devices(backend, ended) or backend in self._active):
                home = self._names.within(backend, self._endings[backend])
                self._active[backend] = [home, *self._ran[backend]] if home else self._ran[backend]

    def place(self, case: Case) -> None:
        """Moves a case to the backend of its device, if its name ends in one."""
        given, active = case.backend, self._active.get(case.backend.casefold())
        if active is None or not (device := self._names.split(case.name)[1]):
            return
        case.device = device
        if not active and case.collected:
            active = [self._names.first]
        is_home = device in active[:1]
        case.idle = bool(active) and device not in active
        if not given or (not is_home and given.casefold() in active[:1]):
            case.backend = device
        elif active and not is_home:
            case.backend = f"{given}-{device}"

    def _are_devices(self, backend: str, ended: Sequence[tuple[Case, str, str]]) -> bool:
        """One ending can be chance, but not two different ones, nor one after a record's name."""
        endings, by_chance = self._endings[backend], set()
        for _, bare, device in ended:
            if not bare.partition("[")[0].endswith(_PREPOSITIONS):
                endings.add(device)
            by_chance.add((bare, device))
        has_twins = len({bare for bare, _ in by_chance}) < len(by_chance)
        if has_twins or len(endings) > 1 or (endings and not backend):
            return True
        return any(self._records.find(case.name) not in ("", case.name) for case, _, _ in ended)


def _runs(case: Case) -> bool:
    return case.outcome != NO_RESULT and not case.collected
