"""The FlatBuffers library's tables, with the checks of bounds that it leaves to its caller."""

import mmap
import struct
from collections.abc import Iterator
from typing import Any


class CorruptError(Exception):
    """Says what is wrong with a buffer."""


class FlatBuffer:
    """A file's bytes, of which only those that are asked for are read."""

    def __init__(self, flatbuffers: Any, data: bytes | mmap.mmap) -> None:
        self.data, self.size = data, len(data)
        self.numbers, self.table = flatbuffers.number_types, flatbuffers.table.Table
        self._steps_left = self.size

    def root(self) -> "FlatTable":
        """Returns the table that holds all others."""
        return FlatTable(self, self.table(self.data, 0).Indirect(0))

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
        self._buffer, numbers = buffer, buffer.numbers
        buffer.check(position, 4)
        self._table = buffer.table(buffer.data, position)
        layout = position - self._table.Get(numbers.SOffsetTFlags, position)
        buffer.check(layout, 4)
        length = self._table.Get(numbers.VOffsetTFlags, layout)
        buffer.check(layout, length + length % 2)

    def number(self, field: int, kind: str, default: int = 0) -> int:
        """Returns a field of a kind such as `Int32`."""
        flags = getattr(self._buffer.numbers, f"{kind}Flags")
        offset = self._offset(field, flags.bytewidth)
        return int(self._table.Get(flags, self._table.Pos + offset)) if offset else default

    def extent(self, field: int, width: int) -> range:
        """Returns where each item of a vector is, and reads none."""
        if not (offset := self._offset(field, 4)):
            return range(0)
        self._buffer.check(self._table.Indirect(self._table.Pos + offset), 4)
        start, length = self._table.Vector(offset), self._table.VectorLen(offset) * width
        self._buffer.check(start, length)
        return range(start, start + length, width)

    def text(self, field: int, longest: int) -> str:
        """Returns the start of a string."""
        where = self.extent(field, 1)[:longest]
        return self._buffer.data[where.start : where.stop].decode(errors="replace")

    def integers(self, field: int) -> tuple[int, ...]:
        """Returns a vector of `int`."""
        where = self.extent(field, 4)
        self._buffer.spend(len(where))
        return struct.unpack_from(f"<{len(where)}i", self._buffer.data, where.start)

    def table(self, field: int) -> "FlatTable | None":
        """Returns a table, unless it is absent."""
        offset = self._offset(field, 4)
        return (
            FlatTable(self._buffer, self._table.Indirect(self._table.Pos + offset))
            if offset
            else None
        )

    def tables(self, field: int) -> Iterator["FlatTable"]:
        """Yields a vector of tables."""
        where = self.extent(field, 4)
        self._buffer.spend(len(where))
        return (FlatTable(self._buffer, self._table.Indirect(position)) for position in where)

    def _offset(self, field: int, width: int) -> int:
        offset: int = self._table.Offset(4 + 2 * field)
        if offset:
            self._buffer.check(self._table.Pos + offset, width)
        return offset
