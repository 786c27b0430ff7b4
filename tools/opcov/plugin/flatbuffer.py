"""The FlatBuffers library's tables, with the checks of bounds that it leaves to its caller."""

import contextlib
import mmap
import os
import struct
from collections.abc import Iterator
from typing import Any

from opcov.plugin import Source, library

# Reading an item of a list counts as much as reading this many bytes of text.
_ITEM_COST = 32


class CorruptError(Exception):
    """Says what is wrong with a buffer."""


@contextlib.contextmanager
def root_of(source: Source) -> Iterator["FlatTable"]:
    """Opens a file of any size, and gives the table that holds all others."""
    flatbuffers = library("flatbuffers", "flatbuffers", str(source.path))
    with contextlib.ExitStack() as stack:
        data: bytes | mmap.mmap
        if os.path.isfile(source.path):
            file = stack.enter_context(source.path.open("rb"))
            data = stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        else:
            data = source.data()
        yield FlatTable(FlatBuffer(flatbuffers, data), flatbuffers.Table(data, 0).Indirect(0))


class FlatBuffer:
    """A file's bytes, of which only those that are asked for are read."""

    def __init__(self, flatbuffers: Any, data: bytes | mmap.mmap) -> None:
        self.data, self.size = data, len(data)
        self.numbers, self.table = flatbuffers.number_types, flatbuffers.table.Table
        self._steps_left = self.size * _ITEM_COST

    def check(self, start: int, length: int) -> None:
        """Refuses a part that is not within the file."""
        if start < 0 or start + length > self.size:
            raise CorruptError(f"it refers to byte {start + length:,}, and has {self.size:,}")

    def spend(self, steps: int) -> None:
        """Keeps time linear in the file's size, though its tables can share one long vector."""
        self._steps_left -= steps
        if self._steps_left < 0:
            raise CorruptError("its lists have more items than the file has bytes")


class FlatTable:
    """One table. A field is known by its place in the schema, counted from 0."""

    def __init__(self, buffer: FlatBuffer, position: int) -> None:
        self.buffer, numbers = buffer, buffer.numbers
        buffer.check(position, 4)
        self._table = buffer.table(buffer.data, position)
        layout = position - self._table.Get(numbers.SOffsetTFlags, position)
        buffer.check(layout, 4)
        length = self._table.Get(numbers.VOffsetTFlags, layout)
        buffer.check(layout, length + length % 2)

    def number(self, field: int, kind: str = "Int32", default: int = 0) -> int:
        """Returns a whole number."""
        flags = getattr(self.buffer.numbers, f"{kind}Flags")
        offset = self._offset(field, flags.bytewidth)
        return int(self._table.Get(flags, self._table.Pos + offset)) if offset else default

    def extent(self, field: int, width: int) -> range:
        """Returns where each item of a vector is, and reads none."""
        offset = self._offset(field, 4)
        return self._items_at(self._table.Pos + offset, width) if offset else range(0)

    def has(self, field: int) -> bool:
        """Tells whether a field is stored."""
        return bool(self._offset(field, 0))

    def text(self, field: int, longest: int | None = None) -> str:
        """Returns a string, or its start."""
        return self._decode(self.extent(field, 1)[:longest])

    def texts(self, field: int) -> Iterator[str]:
        """Yields a vector of strings."""
        return (self._decode(self._items_at(position, 1)) for position in self._vector(field))

    def integers(self, field: int) -> tuple[int, ...]:
        """Returns a vector of `int`."""
        where = self._vector(field)
        return struct.unpack_from(f"<{len(where)}i", self.buffer.data, where.start)

    def first(self, field: int, code: str) -> Any:
        """Returns the first number of a vector, whose type `struct` calls `code`, or else 0."""
        where = self.extent(field, struct.calcsize(code))
        return struct.unpack_from(f"<{code}", self.buffer.data, where.start)[0] if where else 0

    def table(self, field: int) -> "FlatTable | None":
        """Returns a table, unless it is absent."""
        offset = self._offset(field, 4)
        return self._table_at(self._table.Pos + offset) if offset else None

    def tables(self, field: int) -> Iterator["FlatTable"]:
        """Yields a vector of tables."""
        return map(self._table_at, self._vector(field))

    def _vector(self, field: int) -> range:
        where = self.extent(field, 4)
        self.buffer.spend(len(where) * _ITEM_COST)
        return where

    def _table_at(self, pointer: int) -> "FlatTable":
        return FlatTable(self.buffer, self._table.Indirect(pointer))

    def _items_at(self, pointer: int, width: int) -> range:
        self.buffer.check(head := self._table.Indirect(pointer), 4)
        length = self._table.Get(self.buffer.numbers.UOffsetTFlags, head) * width
        self.buffer.check(head + 4, length)
        return range(head + 4, head + 4 + length, width)

    def _decode(self, where: range) -> str:
        self.buffer.spend(len(where))
        return self.buffer.data[where.start : where.stop].decode(errors="replace")

    def _offset(self, field: int, width: int) -> int:
        offset: int = self._table.Offset(4 + 2 * field)
        if offset:
            self.buffer.check(self._table.Pos + offset, width)
        return offset
