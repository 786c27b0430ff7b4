"""Puts its length in front of a binary file of ours, since one that is cut short can still parse.

The length is spelled as a protobuf field that the message does not have, so any other reader passes
over it. The field's tag tells what kind of file it is.
"""

import struct

# Field 2047, as a fixed64. Every release reads the reports of those before it, so this stays.
REPORT = b"\xf9\x7f"
# Field 2046. Take the next lower one whenever older files of facts would be misread.
FACTS = b"\xf1\x7f"

_HEADER = struct.Struct("<2sQ")


def frame(data: bytes, tag: bytes = REPORT) -> bytes:
    """Returns a serialized message behind its length."""
    return _HEADER.pack(tag, len(data)) + data


def unframe(data: bytes, tag: bytes = REPORT) -> bytes:
    """Returns the message in a file, which can be several framed ones end to end.

    Raises:
        ValueError: It is not as long as it says.
    """
    parts, at = [], 0
    while at < len(data):
        start = at + _HEADER.size
        if start > len(data) or not data.startswith(tag, at):
            raise ValueError("no length where one should be")
        at = start + _HEADER.unpack_from(data, at)[1]
        if at > len(data):
            raise ValueError("cut short")
        parts.append(data[start:at])
    return b"".join(parts)
