"""The devices that test runners add to names, as in `test_abs_cuda`."""

import re
from collections.abc import Collection, Sequence

# A runner can go on with the element types, as in `test_abs_cuda_float32`.
_TYPES = r"(?:_(?:bool|[a-z]{0,2}(?:float|int|complex)[0-9]+(?:_e[0-9]m[0-9][a-z]*)?)){0,4}"


class DeviceNames:
    """Those that the families know.

    Attributes:
        all: In the order in which one stands for a whole backend.
        first: The one that a test runs on if nothing says otherwise.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self.all, self.first = names, names[0] if names else ""
        either = "|".join(map(re.escape, names)) or "(?!)"
        self._ending = re.compile(rf"_(?<!__)({either})(?={_TYPES}(?:\[|$))").search

    def split(self, name: str) -> tuple[str, str]:
        """Returns `test_abs` and `cuda` for `test_abs_cuda`. Most names have no device."""
        found = self._ending(name)
        return (name[: found.start()] + name[found.end() :], found[1]) if found else (name, "")

    def within(self, backend: str, seen: Collection[str] = ()) -> str:
        """Returns the device that a backend's name holds, as `CUDA_EP` does.

        Every runner knows the first two devices, and many call any other by one of those. So
        `npu` holds a device only if that is among those `seen` in the names of its tests.
        """
        words = re.findall("[a-z]+", backend.casefold())
        held = (
            name
            for name in self.in_order({*self.all[:2], *seen})
            for word in words
            if name in (word[: len(name)], word[-len(name) :])
        )
        return next(held, "")

    def in_order(self, names: Collection[str]) -> list[str]:
        """Sorts some of them."""
        return [name for name in self.all if name in names]
