"""The flag that names a project file."""

import argparse
import os
import pathlib
from typing import TYPE_CHECKING

from opcov.cli import values
from opcov.model.errors import InputError

if TYPE_CHECKING:
    from opcov.project.file import Project

DEFAULT = pathlib.Path("opcov.toml")


def add_flag(parser: argparse._ActionsContainer) -> None:
    """Adds the flag that `find` takes."""
    values.add_path(
        parser,
        "--project",
        "FILE",
        f"a project file that describes the inputs; with nothing else given, ./{DEFAULT}",
    )


def find(flags: argparse.Namespace, *, otherwise: str = "") -> "Project | None":
    """Returns the project that the flags name.

    Args:
        flags: The flags.
        otherwise: What else the user could have given, if the command has nothing else to go on.
            The default project must then exist.
    """
    if not flags.project and not otherwise:
        return None
    if not flags.project and not os.path.exists(DEFAULT):
        raise InputError(
            "opcov",
            f"there is nothing to read, and no ./{DEFAULT}",
            f"Give {otherwise}, or --project.",
        )
    # No action has a project, and every one would pay for the import.
    from opcov.project.file import Project

    flags.files_read.append(flags.project or DEFAULT)
    return Project(flags.project or DEFAULT)
