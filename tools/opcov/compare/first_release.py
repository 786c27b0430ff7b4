"""Where today's report has the cells that the first release put elsewhere.

With these, a baseline of that release passes against the same inputs.
"""

from collections.abc import Mapping

from opcov.compare import passes
from opcov.compare.sides import ABSENT, Key, Side
from opcov.model.cases import DEVICES
from opcov.model.reports import FALLBACK_DEVICE
from opcov.proto.report_pb2 import Cell, Report


class Moves:
    """Follows the cells of an old report into a new one, given the new one's cells."""

    def __init__(self, old: Report, new: Report, after: Mapping[Key, Side]) -> None:
        self._after = after
        self._fallbacks = {
            each.name.casefold(): each.traits.get(FALLBACK_DEVICE) for each in new.backends
        }
        self._new_columns = self._fallbacks.keys() - {each.name.casefold() for each in old.backends}

    def was_misread(self, key: Key) -> bool:
        """Tells whether a case's parameters were taken for a part of a key, as in `cpu[f16]`."""
        suite, op, backend = key
        bare = suite, op._replace(name=op.name.partition("[")[0]), backend.partition("[")[0]
        return key not in self._after and bare in self._after

    def heirs(self, key: Key) -> list[str]:
        """Returns the devices that fall back to one which had a column, if each has the op."""
        suite, op, backend = key
        if self._after.get(key, ABSENT).cell.registered:
            return []
        heirs = [name for name, device in self._fallbacks.items() if device == backend]
        sides = (self._after.get((suite, op, name), ABSENT) for name in heirs)
        return heirs if all(side.cell.registered for side in sides) else []

    def on_all_devices(self, key: Key, now: Cell) -> Cell:
        """Returns a cell with the cases of every device, as they all counted for one backend."""
        suite, op, backend = key
        devices = {name for device in DEVICES for name in (device, f"{backend}-{device}")}
        sides = (self._after.get((suite, op, name)) for name in devices & self._new_columns)
        others = [side.cell for side in sides if side]
        return passes.together([now, *others]) if others else now
