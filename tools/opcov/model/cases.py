"""What the name and the keys of a test case say, and its identity."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence

from opcov.proto.facts_pb2 import Device, Result

BACKEND_KEYS = ("target_backends", "backend")
TYPE_KEYS = ("types", "type", "dtype")
# The devices that runners add to names, in the order in which one stands for a whole backend.
DEVICES = ("cpu", "cuda")

# Other properties, such as a duration, can differ from run to run.
_TELLING = ("op", "domain", "case", *BACKEND_KEYS)
_DEVICE = re.compile(f"_({'|'.join(DEVICES)})(?=\\[|$)")
# googletest numbers a case that has parameters.
_INDEX = re.compile(r"/[0-9]+$")
_UNSTEADY = re.compile(r"0x[0-9a-fA-F]{6}|-byte object <")
# Two ids need to differ only where both of their cases change at once, in one cell.
_ID_BYTES = 3
# The bit that is set in the id of a case that passed only on a retry.
FLAKY_BIT = 1
_ID_BITS = (1 << 8 * _ID_BYTES) - 1 - FLAKY_BIT

CaseKey = tuple[str, ...]


def case_key(case: Result.Case) -> CaseKey:
    """Returns what a case has in common with its other runs: its group, name and subject."""
    subject = (case.keys.get(key, "") for key in _TELLING) if case.keys else ()
    return case.group, case.name, *filter(None, subject), *[f"#{case.ordinal}"] * bool(case.ordinal)


def keys_of(stated: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """Returns tags, properties or a pattern's groups as keys: in lower case, and none empty."""
    return {key.strip().lower(): value.strip() for key, value in stated if value}


def split_parameters(name: str) -> tuple[str, str]:
    """Returns `test_add` and `f16-cpu` for `test_add[f16-cpu]`."""
    if not name.endswith("]") or "[" not in name[1:]:
        return name, ""
    start = name.index("[", 1)
    return _INDEX.sub("", name[:start]), name[start + 1 : -1]


def parameter_words(parameters: str) -> list[str]:
    """Returns each value among a case's parameters, as pytest or googletest prints them."""
    return re.findall(r"""[^-\s,()\[\]"']+""", parameters)


def spelled_keys(parts: Sequence[str]) -> dict[str, str]:
    """Reads `[SRC, ]KEY, VALUE, ...`, which is what follows the suite in a name split at `__`."""
    odd = len(parts) % 2
    keys = {"src": parts[0]} if odd else {}
    for at in range(odd, len(parts), 2):
        keys[parts[at].lower()] = parts[at + 1]
    return keys


def keyed_opset(keys: Mapping[str, str]) -> int:
    """Returns the opset that the key `opset` names, or zero."""
    text = keys.get("opset", "")
    # A column of numbers with an empty value is often saved as `13.0`.
    found = re.fullmatch(r"([0-9]{1,9})(?:\.0+)?", text) if text else None
    return int(found[1]) if found else 0


def keyed_types(keys: Mapping[str, str]) -> tuple[str, ...]:
    """Returns the types that the key `types`, `type` or `dtype` lists."""
    for key in TYPE_KEYS:
        if text := keys.get(key):
            return tuple(filter(None, map(str.strip, re.split("[,;|]", text))))
    return ()


def split_device(name: str) -> tuple[str, str]:
    """Returns `test_abs` and `cuda` for `test_abs_cuda`. Most names have no device."""
    found = _DEVICE.search(name)
    return (name[: found.start()] + name[found.end() :], found[1]) if found else (name, "")


def device_in(backend: str) -> str:
    """Returns the device that a backend's name holds, if it holds one."""
    return next((device for device in DEVICES if device in backend.casefold()), "")


def backend_of(device: Device, given: str) -> str:
    """Returns the backend of a case that ran on a device, given that of its test or its file.

    The given one stands for the device that its name holds, or else for the first that ran.
    """
    if not device.name or not given:
        return given or device.name
    if device.name == (device_in(given) or next(iter(device.active), "")):
        return given
    return device.name if given.casefold() in DEVICES else f"{given}-{device.name}"


def case_id(name: str) -> int:
    """Returns a short hash of a name. It is the same in a passing suite and in a failing one."""
    return zlib.crc32(name.replace("_failing", "").encode(errors="replace")) & _ID_BITS


def whole_name(group: str, name: str) -> str:
    """Returns what a case is called in every run.

    googletest's index changes when a value is put before it, and a value's address or bytes can
    change at any time.
    """
    bare, parameters = split_parameters(name)
    if parameters:
        name = name.partition("[")[0] if _UNSTEADY.search(parameters) else f"{bare}[{parameters}]"
    return f"{group}.{name}"


def row_group(opset: int, types: Iterable[str]) -> str:
    """Returns what stands for the group of a table's row, as rows can differ in only these."""
    return " ".join((*types, *[str(opset)] * bool(opset)))


def pack_ids(ids: Sequence[int]) -> bytes:
    """Returns ids as a cell stores them."""
    return b"".join([number.to_bytes(_ID_BYTES, "big") for number in sorted(ids)])


def unpack_ids(data: bytes) -> list[int]:
    """Returns the ids that a cell stores."""
    starts = range(0, len(data), _ID_BYTES)
    return [int.from_bytes(data[at : at + _ID_BYTES], "big") for at in starts]
