"""Writes a zip to import from, with the bytecode of each module beside its source.

Arguments: the zip, and a file that lists for each member its name and then its path, one a line.
The zip holds no time and no path of this machine. Another version of Python uses the sources.
"""

import importlib.util
import marshal
import pathlib
import sys
import zipfile

# PEP 552: the bytecode names its source by a hash, which is not checked.
_HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little")

output, listing = sys.argv[1:]
lines = pathlib.Path(listing).read_text(encoding="utf-8").splitlines()
with zipfile.ZipFile(output, "w") as archive:
    for name, path in zip(lines[::2], lines[1::2], strict=True):
        data = pathlib.Path(path).read_bytes()
        archive.writestr(zipfile.ZipInfo(name), data)
        if name.endswith(".py"):
            code = marshal.dumps(compile(data, name, "exec"))
            bytecode = _HEADER + importlib.util.source_hash(data) + code
            archive.writestr(zipfile.ZipInfo(f"{name}c"), bytecode)
