"""The table of formats, and the reading of a file or a folder in any of them."""

import dataclasses
import functools
import importlib
import os
import pathlib
import types
from collections.abc import Iterable, Iterator, Sequence

from absl import logging

from opcov.inputs.folders import files_below
from opcov.model.errors import InputError
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts
from opcov.readers.options import ReadOptions
from opcov.syntax.labels import normal_path


@dataclasses.dataclass(frozen=True)
class Format:
    """One kind of file.

    Attributes:
        role: What such a file tells: the stem of its command-line flag.
        name: What users call the format, which is unique within its role.
        module: The reader: a module here with `read(source, options)`, imported on first use. If
            it has `recognizes(source, options)` too, that picks its files out of a folder.
        suffixes: The extensions that imply the format.
        option: The read option that implies the format instead, when it is set.
    """

    role: str
    name: str
    module: str
    suffixes: str
    option: str = ""


_CPP = ".c .cc .cpp .cxx .cu .cuh .def .h .hh .hip .hpp .hxx .inc .inl .ipp .mm"

# In a role that has a format with the suffix "*", a file with any other extension is in that one.
FORMATS = (
    Format("declared", "onnx-header", "families.onnx.header", ".h .hpp"),
    Format("declared", "schema-dump", "families.tables.schema_dump", ".json"),
    Format("declared", "op-list", "families.tables.op_list", ".txt .list .lst"),
    Format("declared", "op-table", "families.tables.op_table", ".csv .tsv"),
    Format("declared", "struct", "families.bindings.api_struct", f".rs {_CPP}", option="struct"),
    Format("kernels", "cpp", "families.onnxruntime.cpp_kernels", _CPP),
    Format("kernels", "table", "families.tables.kernel_table", ".csv .tsv"),
    Format("kernels", "resolve-rules", "families.onnxjs.resolve_rules", ".ts .js .mjs .cjs"),
    Format("kernels", "pattern", "families.source.pattern", "*", option="pattern"),
    Format("kernels", "macro", "families.source.user_macros", _CPP, option="macros"),
    Format("used", "calls", "families.bindings.api_calls", f".rs {_CPP}"),
    Format("records", "onnx", "families.onnx.records", ".onnx"),
    Format("records", "caffe2", "families.caffe2.zips", ".zip"),
    Format("tests", "labels", "families.bazel.label_list", ".txt *"),
    Format("tests", "query", "families.bazel.query", ".json .jsonl"),
    Format("results", "build-events", "families.bazel.event_results", ".json .jsonl"),
    Format("results", "junit", "families.runners.junit_results", ".xml"),
    Format("cases", "table", "families.tables.manifest", ".csv .tsv *"),
    Format("waivers", "table", "families.tables.waivers", ".csv .tsv *"),
    Format("facts", "binary", "inputs.stored", ".pb *"),
)

# For the roles in which a file that yields nothing is surely a mistake: what it should yield.
_MUST_YIELD = {"declared": "declarations", "kernels": "registrations"}


def format_names(role: str) -> list[str]:
    """Returns the names of a role's formats."""
    return [format_.name for format_ in FORMATS if format_.role == role]


def read_path(
    role: str, path: pathlib.Path, options: ReadOptions, format_name: str = "", label: str = ""
) -> Iterator[Facts]:
    """Yields the facts of a file, or of each fitting file below a folder.

    Args:
        role: What the file tells.
        path: The file or the folder.
        options: What the user says of it.
        format_name: Its format, if its extension does not tell.
        label: The Bazel target that supplies it, if any.
    """
    return read_all(find(role, path, options, format_name, label), options)


def read_all(files: Iterable[tuple[Source, Format]], options: ReadOptions) -> Iterator[Facts]:
    """Yields the facts of each file that `find` or `search` returned."""
    for source, format_ in files:
        role = format_.role
        logging.info("Reading %s as %s", source.path, format_.name)
        facts = _reader(format_).read(source, options)
        if role in _MUST_YIELD and not facts.ListFields():
            raise source.error(
                0,
                f"found no {_MUST_YIELD[role]} in this file, read as {format_.name}",
                "Check that it is the right file and the right format.",
            )
        yield facts


def find(
    role: str, path: pathlib.Path, options: ReadOptions, format_name: str = "", label: str = ""
) -> list[tuple[Source, Format]]:
    """Returns the files that `read_path` reads, each with its format."""
    if os.path.isdir(path):
        return search(role, [path], options, format_name, label)
    formats = _candidates(role, format_name, options)
    source = source_for(path, label)
    format_ = _by_suffix(path, formats)
    if not format_ and len(formats) > 1:
        raise source.error(0, "the extension does not tell the format", _remedy(role))
    return [(source, format_ or formats[0])]


def search(
    role: str,
    paths: Sequence[pathlib.Path],
    options: ReadOptions,
    format_name: str = "",
    label: str = "",
) -> list[tuple[Source, Format]]:
    """Picks the files that fit a role out of some files and folders. There must be one."""
    formats = _candidates(role, format_name, options)
    suffixes = " ".join(format_.suffixes for format_ in formats)
    ends = tuple(suffix.strip("*") for suffix in suffixes.split())
    found = []
    for given in paths:
        for path in files_below(given, ends) if os.path.isdir(given) else [given]:
            if format_ := _by_suffix(path, formats):
                source, reader = source_for(path, label), _reader(format_)
                if not hasattr(reader, "recognizes") or reader.recognizes(source, options):
                    found.append((source, format_))
    if not found:
        raise InputError(
            label or str(paths[0]),
            f"found nothing to read here, among the files that end in: {suffixes}",
            "Check the folder, or name the files themselves.",
        )
    return found


def source_for(path: pathlib.Path, label: str = "") -> Source:
    """Returns a file as a source, under a name that holds nothing of this machine."""
    name = normal_path(path.as_posix()) if label else os.path.relpath(path)
    return Source(path, os.fsencode(name).decode(errors="replace"), label)


def _candidates(role: str, format_name: str, options: ReadOptions) -> list[Format]:
    formats = [format_ for format_ in FORMATS if format_.role == role]
    if format_name:
        return [format_ for format_ in formats if format_.name == format_name]
    implied = [f for f in formats if f.option and getattr(options, f.option)]
    if len(implied) > 1:
        raise InputError(
            "opcov",
            "a file is read by a pattern or by macros, and both are given",
            "Use a target, or an `opcov extract`, for each.",
        )
    return implied or [format_ for format_ in formats if not format_.option]


def _by_suffix(path: pathlib.Path, formats: list[Format]) -> Format | None:
    fitting = (
        f for end in (path.suffix.lower(), "*") for f in formats if end in f.suffixes.split()
    )
    return next(fitting, None)


@functools.cache
def _reader(format_: Format) -> types.ModuleType:
    return importlib.import_module(f"opcov.{format_.module}")


def _remedy(role: str) -> str:
    known = "; ".join(f"{f.name} ({f.suffixes})" for f in FORMATS if f.role == role)
    return f"The formats are: {known}. Name one with --{role}-format, or `format` in a BUILD file."
