"""Writes what an installed package knows, as files that a report can read."""

import pathlib
from collections.abc import Collection, Sequence

from absl import logging

from opcov.inputs.registry import Registry
from opcov.model import output_folder
from opcov.model.errors import InputError, choose_among


def write(
    registry: Registry, package: str, folder: pathlib.Path, only: Sequence[str], *, keep_list: bool
) -> None:
    """Writes all the files and folders of a package's dump, or else only those named."""
    if not (parts := registry.dumps.get(package)):
        problem = f"there is no package {package} to ask"
        raise InputError("opcov dump", problem, choose_among(package, registry.dumps))
    for name in only:
        if name not in parts:
            raise InputError("--only", f"there is no {name} to dump", choose_among(name, parts))
    # Nothing is written unless all of it can be.
    files = {path: data for name in only or parts for path, data in parts[name]()}
    output_folder.write(folder, files, outdated=_others(folder, files), keep_list=keep_list)
    if others := _others(folder, files):
        logging.warning(
            "%s: %d files, such as %s, are not of this dump\n  Remove them, or use a new folder.",
            *(folder, len(others), others[0]),
        )


def _others(folder: pathlib.Path, files: Collection[str]) -> list[str]:
    """Returns what else is in the folders of a dump."""
    tops = {path.partition("/")[0] for path in files if "/" in path}
    found = (path for top in tops for path in (folder / top).rglob("*") if path.is_file())
    return sorted({path.relative_to(folder).as_posix() for path in found}.difference(files))
