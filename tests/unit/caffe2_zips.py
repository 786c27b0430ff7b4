"""Serialized Caffe2 tests, written byte by byte."""

import io
import zipfile


def operator(name):
    """Returns an OperatorDef with an input (field 1), a type (4) and an argument (5)."""
    name = name.encode() if isinstance(name, str) else name
    return b"\x0a\x01X" + b"\x22" + bytes([len(name)]) + name + b"\x2a\x06\x0a\x04axis"


def archive(members, method=zipfile.ZIP_DEFLATED):
    """Returns a zip of these files."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as file:
        for name, content in members.items():
            file.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()
