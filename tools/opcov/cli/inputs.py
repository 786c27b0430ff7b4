"""The flags that name inputs, and the reading of those inputs."""

import argparse
import dataclasses
import pathlib
from collections.abc import Iterator

from opcov.cli import preprocessor, progress, values
from opcov.inputs import stored
from opcov.model.errors import InputError
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Facts, Origin, Registration
from opcov.proto.report_pb2 import Report
from opcov.readers import formats
from opcov.readers.options import OPEN_ENDS
from opcov.syntax.labels import normal_label

# Each flag's role in the table of formats, whether it takes `BACKEND=`, and its help.
_INPUTS = {
    "declared": ("declared", False, "operator set headers, schema dumps, op lists or API structs"),
    "kernels": ("kernels", True, "C++ registrations, kernel tables, resolve rules and the like"),
    "used": ("used", True, "the sources of a binding, which call the members of --struct"),
    "records": ("records", False, "ONNX models or Caffe2 zips"),
    "passing": ("tests", True, "tests that are expected to pass, as `bazel query` prints them"),
    "failing": ("tests", True, "tests that are expected to fail"),
    "results": ("results", True, "Bazel's JSON build events, or JUnit XML"),
    "cases": ("cases", False, "CSV of the records that each test runs"),
    "waivers": ("waivers", False, "CSV of the cells to leave out, with reasons"),
    "facts": ("facts", False, "what `opcov extract` wrote"),
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that `read` takes."""
    inputs = parser.add_argument_group(
        "inputs", "Each can repeat or take several, and a PATH can be a folder."
    )
    for flag, (_, takes_backend, help_) in _INPUTS.items():
        inputs.add_argument(
            f"--{flag}",
            action="extend",
            nargs="+",
            default=[],
            type=values.named_path if takes_backend else lambda text: ("", values.path(text)),
            metavar="[BACKEND=]PATH" if takes_backend else "PATH",
            help=help_,
        )
    inputs.add_argument(
        "--builtin",
        action="extend",
        nargs="+",
        default=[],
        type=values.pair,
        metavar="BACKEND=[DOMAIN:]OP",
        help="an op that a backend handles with no kernel",
    )

    how = parser.add_argument_group("how to read them")
    for role in dict.fromkeys(role for role, _, _ in _INPUTS.values()):
        if len(names := formats.format_names(role)) > 1:
            how.add_argument(f"--{role}-format", choices=names, help="if not by the extension")
    how.add_argument(
        "--search", action="store_true", help="pick among the files given, as among a folder's"
    )
    how.add_argument("--domain", default="", help="the domain of ops that are given with none")
    preprocessor.add_flags(how)
    how.add_argument(
        "--pattern",
        default="",
        type=values.regex,
        metavar="REGEX",
        help="matches one registration, with groups op and domain, backend, start, end or types",
    )
    how.add_argument(
        "--macro",
        action="append",
        default=[],
        help="a registration macro with its arguments named, or a preset such as tflite",
    )
    how.add_argument("--struct", default="", metavar="NAME", help="the API struct in --declared")
    how.add_argument(
        "--call",
        action="append",
        default=[],
        metavar="MACRO",
        help="a macro or accessor through which --used calls the API",
    )
    how.add_argument(
        "--open-end",
        default="",
        choices=OPEN_ENDS,
        help="what a range with no end covers, in a table or a pattern",
    )
    how.add_argument(
        "--name-pattern",
        default="",
        type=values.regex,
        metavar="REGEX",
        help="finds keys in a test's name, with groups such as op and backend",
    )
    how.add_argument("--label", type=normal_label, help="the Bazel target that supplies the inputs")


def read(flags: argparse.Namespace) -> Facts:
    """Reads every input that the flags name."""
    facts = Facts()
    for more in read_parts(flags):
        facts.MergeFrom(more)
    return facts


def read_parts(flags: argparse.Namespace) -> Iterator[Facts]:
    """Yields the same facts a file at a time."""
    with progress.Status() as status:
        yield from _read_each(flags, status)
    origin = Origin(label=flags.label or "--builtin")
    for backend, text in flags.builtin:
        op = OpKey.parse(text).message()
        builtin = Registration(op=op, backend=backend, kind=Registration.BUILTIN, origin=origin)
        yield Facts(registrations=[builtin])


def read_report(path: pathlib.Path) -> Report:
    """Reads a saved report or a baseline."""
    return stored.read_report(formats.source_for(path))


def read_whole_report(path: pathlib.Path) -> Report:
    """Reads a saved report, for a command that needs what a baseline leaves out."""
    report = read_report(path)
    if report.baseline:
        raise InputError(
            str(path),
            "this is a baseline, which has no findings, conditions or type constraints",
            "Give the report itself: `opcov report --format json`, or the target NAME_json.",
        )
    return report


def _read_each(flags: argparse.Namespace, status: progress.Status) -> Iterator[Facts]:
    common = dataclasses.replace(
        preprocessor.read(flags),
        domain=flags.domain,
        pattern=flags.pattern,
        macros=tuple(flags.macro),
        struct=flags.struct,
        calls=tuple(flags.call),
        open_end=flags.open_end,
        name_pattern=flags.name_pattern,
    )
    for flag, (role, _, _) in _INPUTS.items():
        format_name = getattr(flags, f"{role}_format", None) or ""
        for backend, paths in _groups(getattr(flags, flag), together=flags.search):
            options = dataclasses.replace(
                common, backend=backend, expected_to_fail=flag == "failing"
            )
            status.text = f"Reading {paths[0]}"
            if flags.search:
                files = formats.search(role, paths, options, format_name, flags.label or "")
            else:
                files = formats.find(role, paths[0], options, format_name, flags.label or "")
            for number, facts in enumerate(formats.read_all(files, options), 2):
                yield facts
                status.text = f"Reading file {number} of {paths[0]}"


def _groups(
    given: list[tuple[str, pathlib.Path]], *, together: bool
) -> list[tuple[str, list[pathlib.Path]]]:
    """Returns each path with its backend, or else all the paths of each backend."""
    if not together:
        return [(backend, [path]) for backend, path in given]
    backends = dict.fromkeys(backend for backend, _ in given)
    return [(name, [path for backend, path in given if backend == name]) for name in backends]
