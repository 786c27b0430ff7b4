"""Puts each case on the device that a runner added to its name, as in `test_abs_cuda`."""

import collections
from collections.abc import Iterable, Sequence

from opcov.merge.cases.case import NO_RESULT, Case
from opcov.merge.ops.record_names import RecordNames

# Before a device, these show that it is a part of the name, as in `test_copy_to_cuda`.
_PREPOSITIONS = ("_to", "_from")


class Devices:
    """The devices of each backend that the inputs name."""

    def __init__(self, records: RecordNames) -> None:
        self._names, self._records = records.devices, records
        # For each backend whose names' endings are devices: those that ran, its own one first.
        self._active: dict[str, list[str]] = {}
        # The backends whose first names with endings had those by chance.
        self._by_chance: set[str] = set()
        self._ran: dict[str, list[str]] = collections.defaultdict(list)

    def learn(self, cases: Iterable[Case]) -> None:
        """Takes in more names. A backend stands for a device of the first names that have any."""
        by_backend: dict[str, list[Case]] = collections.defaultdict(list)
        for case in cases:
            by_backend[case.backend.casefold()].append(case)
        for backend, own in by_backend.items():
            ended = [(case, *split) for case in own if (split := self._names.split(case.name))[1]]
            ran = {device for case, _, device in ended if _runs(case)}
            if len(ended) < len(own) and not (own[0].observed or self._ran[backend]):
                ran.add(self._names.first)  # In a list, a name with no ending is for any device.
            self._ran[backend] += self._names.in_order(ran.difference(self._ran[backend]))
            if not ended or backend in self._by_chance:
                continue
            if backend in self._active:
                self._active[backend] += self._names.in_order(ran)
            elif self._are_devices(backend, ended):
                home = self._names.within(backend, {device for _, _, device in ended})
                self._active[backend] = [*filter(None, [home]), *self._ran[backend]]
            else:
                self._by_chance.add(backend)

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
        """One name's ending can be chance, unless what comes before it is a record's name."""
        names = {(bare.partition("[")[0], device) for _, bare, device in ended}
        telling = [bare for bare, _ in names if not bare.endswith(_PREPOSITIONS)]
        has_twins = len(dict(names)) < len(names)
        if has_twins or len(telling) > 1 or (telling and not backend):
            return True
        return any(self._records.find(case.name) not in ("", case.name) for case, _, _ in ended)


def _runs(case: Case) -> bool:
    return case.outcome != NO_RESULT and not case.collected
