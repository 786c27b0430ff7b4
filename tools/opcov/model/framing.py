"""Puts its length in front of a binary file of ours, since one that is cut short can still parse.

The length is a protobuf field that the messages reserve, so any other reader passes over it.
"""

import struct

# The tag of field 2047, as a fixed64.
_TAG = b"\xf9\x7f"
_HEADER = struct.Struct("<2sQ")


def frame(data: bytes) -> bytes:
    """Returns a serialized message behind its length."""
    return _HEADER.pack(_TAG, len(data)) + data


def is_framed(data: bytes) -> bool:
    """Tells whether a file starts with its length."""
    return data.startswith(_TAG)


def unframe(data: bytes) -> bytes:
    """Returns the message in a file, which can be several framed ones end to end.

    Raises:
        ValueError: It is not as long as it says.
    """
    parts, at = [], 0
    while data.startswith(_TAG, at):
        start = at + _HEADER.size
        if start > len(data) or (at := start + _HEADER.unpack_from(data, at)[1]) > len(data):
            raise ValueError("cut short")
        parts.append(data[start:at])
    return b"".join((*parts, data[at:]))
