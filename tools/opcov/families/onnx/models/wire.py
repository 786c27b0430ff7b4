"""Reads a protobuf message from a file, passing over the fields that its definition leaves out.

A model is nearly all weights. Long fields are stepped over or entered here, and runs of short ones
go to protobuf a piece at a time, so memory follows what is kept and not the size of the file.
"""

import functools
import os
import re
from typing import BinaryIO, TypeVar

from google.protobuf.message import DecodeError, Message

_Message = TypeVar("_Message", bound=Message)

# Protobuf reads past a field shorter than this sooner than we can step into it.
_LONG_FIELD = 2**14
_PIECE = 2**20
# Protobuf's own limit.
_MAX_DEPTH = 100

_VARINT, _FIXED64, _DELIMITED, _FIXED32 = 0, 1, 2, 5
_SCALARS = {_VARINT: rb"[\x80-\xff]{0,9}[\x00-\x7f]", _FIXED64: rb".{8}", _FIXED32: rb".{4}"}


def read(file: BinaryIO, kind: type[_Message]) -> _Message:
    """Returns the message that a file holds.

    Raises:
        DecodeError: It is corrupt, cut short, or nested too deeply.
    """
    size = os.fstat(file.fileno()).st_size
    if size <= _PIECE:
        return kind.FromString(file.read())
    message = kind()
    _fill(message, file.fileno(), 0, size, _MAX_DEPTH)
    return message


def _fill(message: Message, file: int, start: int, end: int, depth_left: int) -> None:
    if not depth_left:
        raise DecodeError("nested too deeply")
    fields = message.DESCRIPTOR.fields_by_number
    position = start
    while position < end:
        number, payload, after = _field(file, position, end)
        field = fields.get(number)
        if field and field.type == field.TYPE_BYTES:
            field = None  # Long bytes are data, such as a compiled graph.
        if after - payload >= _LONG_FIELD and (field is None or field.message_type):
            _merge(message, file, start, position)
            if field:
                member = getattr(message, field.name)
                child = member if isinstance(member, Message) else member.add()
                child.SetInParent()
                _fill(child, file, payload, after, depth_left - 1)
            start = after
        elif after - start >= _PIECE:
            _merge(message, file, start, after)
            start = after
        position = after
    _merge(message, file, start, end)


def _merge(message: Message, file: int, start: int, end: int) -> None:
    if start < end:
        # A message never gives memory back, so what is discarded must not pass through ours.
        piece = type(message).FromString(os.pread(file, end - start, start))
        piece.DiscardUnknownFields()
        message.MergeFrom(piece)


def _field(file: int, start: int, end: int) -> tuple[int, int, int]:
    """Returns a field's number, where its bytes start if it has a length, and where it ends.

    A list of numbers can be written as one field for each. Such a run counts as one field.
    """
    head = os.pread(file, 24, start)
    tag, tag_size = _varint(head, 0)
    if tag & 7 == _DELIMITED:
        length, head_size = _varint(head, tag_size)
        payload, after = start + head_size, start + head_size + length
    else:
        pattern = _run_of(head[:tag_size], tag & 7)
        run = pattern.match(os.pread(file, min(_LONG_FIELD, end - start), start))
        if not run:
            raise DecodeError("a number is cut short")
        payload = after = start + run.end()
    if after > end or not tag >> 3:
        raise DecodeError("a field has no number, or runs past its message")
    return tag >> 3, payload, after


@functools.lru_cache
def _run_of(tag: bytes, wire_type: int) -> re.Pattern[bytes]:
    if wire_type not in _SCALARS:
        raise DecodeError("unknown wire type")
    return re.compile(b"(?:%s%s)+" % (re.escape(tag), _SCALARS[wire_type]), re.DOTALL)


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """Returns a number, and the index after it."""
    value = 0
    for count, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, start + count + 1
    raise DecodeError("a number is cut short")
