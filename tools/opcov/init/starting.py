"""Writes a proposal into its checkout."""

import os
import pathlib
from collections.abc import Sequence

from opcov.init import spelling
from opcov.init.proposal import propose
from opcov.model import writing
from opcov.model.errors import InputError
from opcov.plugin.starting import Starter

_NAME = "opcov.toml"


def start(folder: pathlib.Path, starters: Sequence[Starter], *, as_rules: bool) -> str:
    """Writes the project file and what it needs. Returns its text, or the same as BUILD rules."""
    _refuse_to_replace(folder / _NAME)
    proposal = propose(folder, starters)
    for name, data in proposal.files.items():
        if not (os.path.isfile(folder / name) and (folder / name).read_bytes() == data):
            _refuse_to_replace(folder / name)
    text = spelling.as_toml(proposal)
    for name, data in {**proposal.files, _NAME: text.encode()}.items():
        writing.write(data, folder / name)
    return spelling.as_rules(proposal) if as_rules else text


def _refuse_to_replace(path: pathlib.Path) -> None:
    if os.path.lexists(path):
        raise InputError(str(path), "this file is there already", "To start again, delete it.")
