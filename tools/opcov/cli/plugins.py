"""The plug-ins of a command. Only what the user names is loaded."""

import argparse
import pathlib
from typing import TYPE_CHECKING

from opcov.cli import values
from opcov.inputs import plugins
from opcov.inputs.registry import Registry, built_in

if TYPE_CHECKING:
    from opcov.project.file import Project


def add_flag(parser: argparse._ActionsContainer) -> None:
    """Adds the flag that `registry` takes."""
    values.add_repeated(
        parser, "--plugin", "MODULE", "a Python module, or a .py file, that is a plug-in", _module
    )


def registry(flags: argparse.Namespace, project: "Project | None" = None) -> Registry:
    """Returns what the families state, and the plug-ins of the flags and of the project."""
    named = [(name, pathlib.Path()) for name in getattr(flags, "plugin", ())]
    named += project.plugins if project else []
    families = plugins.load(named)
    flags.files_read += map(pathlib.Path, families)
    return Registry(families) if families else built_in()


def _module(text: str) -> str:
    return str(values.path(text)) if text.startswith(values.RUNFILES) else text
