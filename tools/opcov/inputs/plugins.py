"""Loads the modules that a user names, and stands between their mistakes and the report."""

import contextlib
import dataclasses
import importlib
import os
import pathlib
import sys
import traceback
import types
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from opcov.model.errors import InputError
from opcov.model.formats import Format, Unsupported
from opcov.model.options import Option, Options
from opcov.model.source import Source
from opcov.model.versions import OPEN, to_span
from opcov.plugin.family import DumpPart, Family, MacroPreset, Reducer
from opcov.plugin.probes import Prober
from opcov.proto.facts_pb2 import Conventions, Declaration, Facts, Registration, Use

_SHORT_FORM = ("FORMATS", "PRESETS", "UNSUPPORTED")
_PLUGIN_REMEDY = "Fix the plug-in or, if the file is at fault, have it raise `source.error(...)`."
_PACKAGE = str(pathlib.Path(__file__).parent.parent)


def load(named: Iterable[tuple[str, pathlib.Path]]) -> dict[str, Family]:
    """Returns the family of each plug-in by its file, given its name and where to look for it."""
    modules = (import_module(*each) for each in dict.fromkeys(named))
    files = {os.path.realpath(each.__file__ or each.__name__): each for each in modules}
    return {each.__file__ or each.__name__: _family_of(each) for each in files.values()}


def import_module(
    name: str, folder: pathlib.Path = pathlib.Path(), kind: str = "plug-in"
) -> types.ModuleType:
    """Returns a user's `.py` file, or a module in a folder, or else an installed one."""
    path = folder / (name if name.endswith(".py") else f"{name.replace('.', '/')}.py")
    with _blamed(f"{kind} {name}", kind):
        if name.endswith(".py") or os.path.isfile(path):
            return _run(path)
        _importable(folder)
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
            problem = f"there is no {path}, and no such module is installed"
            raise InputError(f"{kind} {name}", problem, "Correct the name.") from error


def _family_of(module: types.ModuleType) -> Family:
    """`FORMATS`, `PRESETS` and `UNSUPPORTED` are short for a `FAMILY` with those arguments."""
    file, stated = module.__file__ or module.__name__, vars(module)
    short = {name.lower(): stated[name] for name in _SHORT_FORM if name in stated}
    if isinstance(stated.get("FAMILY"), Family):
        family: Family = stated["FAMILY"]
    elif "formats" in short:
        family = Family(**short)
    else:
        raise InputError(
            file,
            "the plug-in has no list FORMATS of `opcov.plugin.Format`, and no `Family` as FAMILY",
            "Add one. A module that a plug-in only imports goes in `plugin_deps`, or beside it.",
        )
    if problem := next(_misshapen(family), ""):
        raise InputError(file, problem, "See docs/plugins.md.")
    return _blaming(family, file)


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, kind) for each in value)


def _is_dict_of(value: object, keys: type, holds: Callable[[object], bool]) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(key, keys) and holds(each) for key, each in value.items()
    )


def _misshapen(family: Family) -> Iterator[str]:
    """Yields what a type checker would say. Nothing after the first problem can be trusted."""
    lists = {"formats": Format, "unsupported": Unsupported, "conventions": Conventions}
    for field, kind in {**lists, "devices": str}.items():
        if not _is_list_of(getattr(family, field), kind):
            yield f"its `{field}` is not a list of `{kind.__name__}`"
    if not (_is_list_of(family.finishers, object) and all(map(callable, family.finishers))):
        yield "its `finishers` is not a list of functions"
    dicts = {"linkers": str, "listings": str, "models": Format, "installed": Format}
    for field, keys in dicts.items():
        if not _is_dict_of(getattr(family, field), keys, callable):
            yield f"its `{field}` is not a dict from `{keys.__name__}` to a function"
    if not _is_dict_of(family.dumps, str, lambda parts: _is_dict_of(parts, str, callable)):
        yield "its `dumps` is not a dict of dicts of functions"
    if not _is_dict_of(family.probers, str, lambda each: isinstance(each, Prober)):
        yield "its `probers` is not a dict of `Prober`"
    if not isinstance(family.reducer, Reducer | None):
        yield "its `reducer` is not a `Reducer`"
    if not all(_is_list_of(format_.options, Option) for format_ in family.formats):
        yield "a format's `options` is not a list of `Option`"
    if not all(each in family.formats and "records" in each.roles for each in family.models):
        yield "one of its `models` is not among its formats of the role `records`"
    if not _is_dict_of(family.presets, str, lambda known: isinstance(known, Mapping)):
        yield "its `presets` is not a dict of dicts"
    for name, preset in family.presets.get("macros", {}).items():
        if not (
            isinstance(preset, dict) and _is_list_of(preset.get("macros", preset.get("calls")), str)
        ):
            yield f"the preset {name} is not a dict with a list `macros`"
        for key in preset.keys() - MacroPreset.__annotations__.keys():
            yield f"the preset {name} has the unknown key {key}"


def _blaming(family: Family, file: str) -> Family:
    """Returns a family whose functions name the plug-in's line if they fail."""

    def guarded(functions: Mapping[Any, Callable[..., Any]]) -> dict[Any, Callable[..., Any]]:
        return {formats.get(key, key): _blamed(file)(each) for key, each in functions.items()}

    def whole(part: DumpPart) -> DumpPart:
        return _blamed(file)(lambda: list(part()))

    formats = {format_: _checked(format_) for format_ in family.formats}
    reducer = family.reducer
    return family._replace(
        formats=list(formats.values()),
        linkers=guarded(family.linkers),
        finishers=list(map(_blamed(file), family.finishers)),
        models=guarded(family.models),
        installed=guarded(family.installed),
        listings=guarded(family.listings),
        dumps={
            package: {name: whole(part) for name, part in parts.items()}
            for package, parts in family.dumps.items()
        },
        reducer=reducer and reducer._replace(reduce=_blamed(file)(reducer.reduce)),
    )


def _checked(format_: Format) -> Format:
    """Returns a format whose mistakes are errors about the file that it was given."""

    def read(source: Source, options: Options) -> Facts:
        facts = _blamed(str(source.path))(format_.read)(source, options)
        return _completed(facts, source, options.backend)

    def recognizes(source: Source, options: Options) -> bool:
        assert format_.recognizes
        return _blamed(str(source.path))(format_.recognizes)(source, options)

    advises = format_.advises and _blamed(format_.name)(format_.advises)
    return dataclasses.replace(
        format_, read=read, recognizes=format_.recognizes and recognizes, advises=advises
    )


@contextlib.contextmanager
def _blamed(place: str, kind: str = "plug-in") -> Iterator[None]:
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
            f"the {kind} failed{at} with {type(error).__name__}: {error}",
            _PLUGIN_REMEDY if kind == "plug-in" else f"Fix the {kind}, or install what it needs.",
        ) from error


def _completed(facts: object, source: Source, backend: str) -> Facts:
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
