"""Where today's report has the cells that the first release put elsewhere.

With these, a baseline of that release passes against the same inputs.
"""

from opcov.compare.snapshot import CellKey, Snapshot
from opcov.proto.report_pb2 import Cell

# That release counted the cases of both for one backend.
_DEVICES = ("cpu", "cuda")


def has_moved(key: CellKey, new: Snapshot) -> bool:
    """Tells whether what a cell held is now in other cells."""
    if key not in new.cells:
        # That release took a case's parameters for a part of its op or backend: `cpu[f16]`.
        op = key.op._replace(name=key.op.name.partition("[")[0])
        if CellKey(key.suite, op, key.backend.partition("[")[0]) in new.cells:
            return True
    return bool(heirs(key, new))


def heirs(key: CellKey, new: Snapshot) -> list[str]:
    """Returns the devices that fall back to one which had a column, if each has the op."""
    names = new.falling_back_to.get(key.backend)
    if not names or new.at(key).cell.registered:
        return []
    return names if all(new.at(key._replace(backend=n)).cell.registered for n in names) else []


def on_all_devices(key: CellKey, old: Snapshot, new: Snapshot) -> Cell:
    """Returns the new cell, with the counts of the devices that now have columns of their own."""
    names = {name for device in _DEVICES for name in (device, f"{key.backend}-{device}")}
    keys = (key._replace(backend=name) for name in names - old.backends.keys())
    others = [new.cells[each].cell for each in keys if each in new.cells]
    if not others:
        return new.at(key).cell
    total = Cell()
    for field in ("passed", "failed", "flaky", "skipped", "unavailable"):
        setattr(total, field, sum(getattr(cell, field) for cell in (new.at(key).cell, *others)))
    return total
