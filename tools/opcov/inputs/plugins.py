"""Loads the modules that a user names, and stands between their mistakes and the report."""

import contextlib
import importlib
import os
import pathlib
import sys
import traceback
import types
from collections.abc import Iterator

from opcov.model.errors import InputError
from opcov.model.formats import Format, Unsupported
from opcov.model.options import Option
from opcov.model.source import Source
from opcov.model.versions import OPEN, to_span
from opcov.proto.facts_pb2 import Declaration, Facts, Registration, Use

_PACKAGE = str(pathlib.Path(__file__).parent.parent)


def load(name: str, folder: pathlib.Path) -> types.ModuleType:
    """Returns a plug-in: a `.py` file, or a module in a folder, or else an installed one."""
    path = folder / (name if name.endswith(".py") else f"{name.replace('.', '/')}.py")
    with blamed(f"plug-in {name}"):
        if name.endswith(".py") or os.path.isfile(path):
            module = _run(path)
        else:
            _importable(folder)
            try:
                module = importlib.import_module(name)
            except ModuleNotFoundError as error:
                if not f"{name}.".startswith(f"{error.name}."):
                    raise
                raise InputError(
                    f"plug-in {name}",
                    f"there is no {path}, and no such module is installed",
                    "Correct the name.",
                ) from error
    if not _is_list_of(getattr(module, "FORMATS", None), Format):
        raise InputError(
            module.__file__ or name,
            "the plug-in has no list FORMATS of `opcov.plugin.Format`",
            "Add one. A module that a plug-in only imports goes in `plugin_deps`, or beside it.",
        )
    if problem := _misshapen(module):
        raise InputError(module.__file__ or name, problem, "See docs/plugins.md.")
    return module


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, kind) for each in value)


def _misshapen(module: types.ModuleType) -> str:
    presets = getattr(module, "PRESETS", {})
    if not all(_is_list_of(format_.options, Option) for format_ in module.FORMATS):
        return "a format's `options` is not a list of `Option`"
    if not _is_list_of(getattr(module, "UNSUPPORTED", ()), Unsupported):
        return "UNSUPPORTED is not a list of `Unsupported`"
    if not isinstance(presets, dict) or not _is_list_of(list(presets.values()), dict):
        return "PRESETS is not a dict of dicts"
    for name, preset in presets.get("macros", {}).items():
        if not (isinstance(preset, dict) and _is_list_of(preset.get("macros"), str)):
            return f"the preset {name} is not a dict with a list `macros`"
    return ""


@contextlib.contextmanager
def blamed(place: str) -> Iterator[None]:
    """Turns whatever a plug-in raises into an error that names its line."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [
            f"{frame.filename}:{frame.lineno}"
            for frame in frames
            if not frame.filename.startswith((_PACKAGE, "opcov/", "<", sys.base_prefix))
        ]
        at = f" at {theirs[-1]}" if theirs else ""
        raise InputError(
            place,
            f"the plug-in failed{at} with {type(error).__name__}: {error}",
            "Fix the plug-in or, if the file is at fault, have it raise `source.error(...)`.",
        ) from error


def complete(facts: object, source: Source, backend: str) -> Facts:
    """Checks what a plug-in's reader returned, and fills in the backend and the file."""
    if not isinstance(facts, Facts):
        raise _mistake(source, f"returned {type(facts).__name__}", "Return `Facts`.")
    for field, listed in facts.ListFields():
        if field.message_type and "origin" in field.message_type.fields_by_name:
            for fact in (each for each in listed if not each.origin.file):
                fact.origin.MergeFrom(source.origin())
    uses = (use for record in facts.records for use in record.uses)
    named: list[Declaration | Registration | Use] = [
        *facts.declarations,
        *facts.registrations,
        *uses,
    ]
    if not all(each.op.name for each in named):
        raise _mistake(source, "gave an op with no name", "Set `op.name`.")
    if not all(test.label for test in facts.tests):
        raise _mistake(source, "gave a test with no label", "Set `label` to its name.")
    for registration in facts.registrations:
        registration.backend = registration.backend or backend
        start, end = to_span(registration.versions)
        if not start <= end <= OPEN:
            raise _mistake(source, f"gave the versions {start}-{end}", "Use `parse_range`.")
        if not registration.backend:
            raise source.error(
                registration.origin.line,
                "this kernel has no backend",
                "Name it: --kernels BACKEND=PATH, or `backend` in a BUILD or project file.",
            )
    return facts


def _mistake(source: Source, problem: str, remedy: str) -> InputError:
    return source.error(0, f"the plug-in's reader {problem}", remedy)


def _importable(folder: pathlib.Path) -> None:
    """The folder comes last, so that no file in it stands in for a module that opcov needs."""
    if (entry := str(folder.absolute())) not in sys.path:
        sys.path.append(entry)


def _run(path: pathlib.Path) -> types.ModuleType:
    code = Source(path, path.name).data()
    _importable(path.parent)
    module = types.ModuleType(f"opcov_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(code, str(path), "exec", dont_inherit=True), vars(module))
    return module
