"""A model in ONNX Runtime's own format, `.ort`, as the ONNX model that it holds.

The file is a flatbuffer, and the numbers here are the places of fields in its schema, `ort.fbs`.
"""

import mmap
import os
import struct
from collections.abc import Iterator
from typing import Any

from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.plugin import Options, Source, library

_SIGNATURE = b"ORTM"
_MAX_DEPTH = 30
_TENSOR, _SEQUENCE, _MAP = 1, 2, 3


def recognizes(source: Source, options: Options) -> bool:
    """Takes the name on trust, so that a broken file is named and not passed over."""
    return source.name.lower().endswith(".ort") or is_one(source)


def is_one(source: Source) -> bool:
    """Tells whether a file has the signature. A pipe cannot be mapped, so it is taken for ONNX."""
    return os.path.isfile(source.path) and is_signed(source.head())


def is_signed(head: bytes) -> bool:
    """Tells whether the start of a file has the signature."""
    return head[4:8] == _SIGNATURE


def read(source: Source) -> tuple[str, onnx.Model]:
    """Returns the version of the format that a file is in, and its model."""
    flatbuffers = library("flatbuffers", "flatbuffers", str(source.path))
    model = onnx.Model()
    try:
        with (
            source.path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            session = _File(flatbuffers, data).table_at(0)
            if not (stored := session.table(1)) or not (graph := stored.table(7)):
                raise ValueError("it has no graph")
            model.ir_version = stored.number(0, "Int64")
            for each in stored.tables(1):
                model.opset_import.add(domain=each.text(0), version=each.number(1, "Int64"))
            _graph(graph, model.graph, _MAX_DEPTH)
            return session.text(0), model
    except (ValueError, TypeError, OSError, struct.error) as error:
        raise source.error(
            0,
            "this is not a model in ONNX Runtime's own format: it is corrupt, cut short, or nested "
            f"over {_MAX_DEPTH} graphs deep",
            "Convert or download the model again.",
        ) from error


class _File:
    """A flatbuffer. Its parts can be shared, so it counts what is read against its size."""

    def __init__(self, flatbuffers: Any, data: mmap.mmap) -> None:
        self.flatbuffers, self._data = flatbuffers, data
        self._whole = flatbuffers.Table(data, 0)
        self._left = 32 * len(data)

    def table_at(self, offset: int) -> "_Table":
        self._spend(16)
        return _Table(self, self.flatbuffers.Table(self._data, self._whole.Indirect(offset)))

    def text_at(self, offset: int) -> str:
        data: bytes = self._whole.String(offset)
        self._spend(16 + len(data))
        return data.decode(errors="replace")

    def _spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise ValueError("its parts repeat without end")


class _Table:
    def __init__(self, file: _File, table: Any) -> None:
        self._file, self._table = file, table

    def has(self, field: int) -> bool:
        return bool(self._table.Offset(4 + 2 * field))

    def number(self, field: int, kind: str = "Int32") -> int:
        flags = getattr(self._file.flatbuffers.number_types, f"{kind}Flags")
        return int(self._table.GetSlot(4 + 2 * field, 0, flags))

    def text(self, field: int) -> str:
        offset = self._table.Offset(4 + 2 * field)
        return self._file.text_at(self._table.Pos + offset) if offset else ""

    def table(self, field: int) -> "_Table | None":
        offset = self._table.Offset(4 + 2 * field)
        return self._file.table_at(self._table.Pos + offset) if offset else None

    def texts(self, field: int) -> Iterator[str]:
        return map(self._file.text_at, self._items(field))

    def tables(self, field: int) -> Iterator["_Table"]:
        return map(self._file.table_at, self._items(field))

    def _items(self, field: int) -> range:
        if not (offset := self._table.Offset(4 + 2 * field)):
            return range(0)
        start = self._table.Vector(offset)
        return range(start, start + 4 * self._table.VectorLen(offset), 4)


def _graph(stored: _Table, graph: onnx.Graph, depth_left: int) -> None:
    if depth_left < 0:
        raise ValueError("it is nested too deeply")
    graph.SetInParent()
    for value in stored.tables(1):
        if not value.has(0):
            raise ValueError("a value has no name")
        _type(value.table(2), graph.value_info.add(name=value.text(0)).type, _MAX_DEPTH)
    graph.input.extend(onnx.Value(name=name) for name in stored.texts(5))
    graph.output.extend(onnx.Value(name=name) for name in stored.texts(6))
    for each in stored.tables(2):
        node = graph.node.add(name=each.text(0), domain=each.text(2), op_type=each.text(5))
        node.input.extend(each.texts(8))
        node.output.extend(each.texts(9))
        # Every value has its type stated, so only the attributes that hold nodes matter.
        for attribute in each.tables(10):
            if inner := attribute.table(7):
                _graph(inner, node.attribute.add(name=attribute.text(0)).g, depth_left - 1)


def _type(stored: _Table | None, type_: onnx.Type, depth_left: int) -> None:
    if not (stored and depth_left and (value := stored.table(2))):
        return
    kind = stored.number(1, "Uint8")
    if kind == _TENSOR:
        type_.tensor_type.elem_type = value.number(0)
    elif kind == _SEQUENCE:
        _type(value.table(0), type_.sequence_type.elem_type, depth_left - 1)
    elif kind == _MAP:
        type_.map_type.key_type = value.number(0)
        _type(value.table(1), type_.map_type.value_type, depth_left - 1)
