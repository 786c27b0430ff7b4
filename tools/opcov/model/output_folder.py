"""Writes files of any kind into a folder, and replaces only those that an earlier run wrote.

Such files have no mark by which to know them, so the folder keeps a hidden list of their hashes.
"""

import hashlib
import json
import os
import pathlib
from collections.abc import Iterable, Mapping

from opcov.model import writing
from opcov.model.source import Source

LIST = ".opcov-files"


def write(
    folder: pathlib.Path,
    files: Mapping[str, bytes],
    outdated: Iterable[str] = (),
    *,
    keep_list: bool = True,
) -> None:
    """Writes all the files or, if one would replace a file of the user's, none.

    Args:
        folder: Where to write.
        files: The content of each, by its path below the folder.
        outdated: Files there to delete, if an earlier run wrote them and they are unchanged.
        keep_list: False for a folder that is made anew each time.
    """
    hashes = _read_list(folder / LIST)
    for name, data in files.items():
        if _hash_of(folder / name) not in (None, hashes.get(name), _hash(data), _hash(b"")):
            raise writing.foreign(folder / name, "Choose another --output-dir.")
    for name, data in files.items():
        writing.write(data, folder / name)
        hashes[name] = _hash(data)
    for name in outdated:
        if name in hashes and hashes.pop(name) == _hash_of(folder / name):
            (folder / name).unlink()
    if keep_list:
        writing.write(json.dumps(hashes, indent=1, sort_keys=True).encode(), folder / LIST)


def _read_list(path: pathlib.Path) -> dict[str, str]:
    """A list that is absent or damaged vouches for no file."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, RecursionError, TypeError, ValueError):
        return {}


def _hash_of(path: pathlib.Path) -> str | None:
    return _hash(Source(path, path.name).data()) if os.path.isfile(path) else None


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
