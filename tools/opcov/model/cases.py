"""What the name and the keys of a test case say, and its identity."""

import functools
import re
import zlib
from collections.abc import Iterable, Sequence

from opcov.proto.facts_pb2 import Result

BACKEND_KEYS = ("target_backends", "backend")
TYPE_KEYS = ("types", "type", "dtype")
# The keys that have a meaning of their own. Any other can be an axis.
KEYS = frozenset(
    [*"op domain case opset name suite src source reason".split(), *TYPE_KEYS, *BACKEND_KEYS]
)

# googletest numbers a case that has parameters.
_INDEX = re.compile(r"/[0-9]+$")
# An address, or an object's bytes. A number of 8 or 16 hex digits is rather a value's bits.
_UNSTEADY = re.compile(r"\b0x[0-9a-fA-F]{9,12}\b|(?<=-byte object <)[^>]*")
_CONSTRAINED = re.compile(r"(\w+)\s*=\s*(.+)")
# Two ids need to differ only where both of their cases change at once, in one cell.
_ID_BYTES = 3
# The bit that is set in the id of a case that passed only on a retry.
FLAKY_BIT = 1
_ID_BITS = (1 << 8 * _ID_BYTES) - 1 - FLAKY_BIT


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


@functools.lru_cache(maxsize=2**8)
def opset_in(text: str) -> int:
    """Returns the opset that a key's value names, or zero."""
    # A column of numbers with an empty value is often saved as `13.0`.
    found = re.fullmatch(r"([0-9]{1,9})(?:\.0+)?", text)
    return int(found[1]) if found else 0


@functools.lru_cache(maxsize=2**12)
def types_in(text: str) -> tuple[str, ...]:
    """Returns the types that a key's value lists."""
    return tuple(filter(None, map(str.strip, re.split("[,;|]", text))))


@functools.lru_cache(maxsize=2**12)
def constrained(listed: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """Returns each of `types_in` after its constraint, which is empty unless it is as in `T=bool`.

    The parts of a type such as `map(int64, float)` are joined again.
    """
    whole: list[str] = []
    for part in listed:
        if whole and whole[-1].count("(") > whole[-1].count(")"):
            whole[-1] += f",{part}"
        else:
            whole.append(part)
    named = (_CONSTRAINED.fullmatch(each) or ("", "", each) for each in whole)
    return tuple((found[1], found[2]) for found in named)


def case_id(name: str) -> int:
    """Returns a short hash of a name, which is the same in `ops__…` and in `ops_failing__…`."""
    return zlib.crc32(name.replace("_failing__", "__").encode(errors="replace")) & _ID_BITS


def whole_name(
    group: str,
    name: str,
    types: Iterable[str] = (),
    opset: int = 0,
    axes: Iterable[tuple[str, str]] = (),
) -> str:
    """Returns what a case is known by in every report: its name, and what that leaves out."""
    unsaid = [word for word in (*types, str(opset or "")) if word not in name]
    unsaid += [f"{axis}={value}" for axis, value in axes]
    variant = " ".join(unsaid)
    return f"{variant}{group}.{_steady(name) or variant}"


def _steady(name: str) -> str:
    """Returns what a case is called in every run.

    googletest's index changes when a value is put before it, so the value alone names the case.
    An address or an object's bytes can change at any time, and then only the index is left to.
    """
    bare, parameters = split_parameters(name)
    if not parameters:
        return name
    return _UNSTEADY.sub("", name) if _UNSTEADY.search(parameters) else f"{bare}[{parameters}]"


def pack_ids(ids: Sequence[int]) -> bytes:
    """Returns ids as a cell stores them."""
    return b"".join([number.to_bytes(_ID_BYTES, "big") for number in sorted(ids)])


def unpack_ids(data: bytes) -> list[int]:
    """Returns the ids that a cell stores."""
    starts = range(0, len(data), _ID_BYTES)
    return [int.from_bytes(data[at : at + _ID_BYTES], "big") for at in starts]


def made_up_names(result: Result) -> list[str]:
    """A case that is named after its target's program is that target, and spells no keys."""
    names = [result.id or result.suite]
    if result.label.startswith("@"):
        names.append(f"/{result.name}")
    return [name for name in names if name]
