"""Compares the kernels that are read from the sources with OperatorKernels.md and with the wheel.

A row is one provider, op and range of versions, with the types of each constraint. The wheel is
the installed onnxruntime, which should be of the tree's release. Where it was built from another
commit, a row is explained if the tree's own OperatorKernels.md says what we do.
"""

import argparse
import collections
import csv
import pathlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from opcov.inputs import stored
from opcov.inputs.description import source_for
from opcov.model import types, versions
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Report

FOUND, EXACT = 0.99, 0.95

_PROVIDER = re.compile(r"## Operators implemented by (\w+)ExecutionProvider")
_DOMAIN = re.compile(r"\|\*\*Operator Domain:\*\* \*(.*?)\*")
_CONSTRAINT = re.compile(r"\*\*(\w+)\*\* = ([^<]*)")
_PARAMETER = re.compile(r"\*(in|out)\* (\S+):\*\*(.*?)\*\*")


class Key(NamedTuple):
    """What a row is about."""

    backend: str
    domain: str
    op: str
    span: versions.Span

    def __str__(self) -> str:
        return f"{self.backend} {self.domain}:{self.op} {versions.spell([self.span])}"


# Each constraint with one of its types. A type that is not known is the pair ("", the reason).
Rows = dict[Key, set[tuple[str, str]]]
# The ways to call each op, by its domain and name.
Signatures = dict[tuple[str, str], set[tuple[tuple[str, ...], ...]]]


def run(flags: argparse.Namespace) -> int:
    """Prints the figures, and then each row that differs."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        report = report_of(flags.tree, folder)
        opcov("dump", "onnxruntime", f"--output-dir={folder / 'wheel'}")
        wheel = wheel_rows((folder / "wheel/kernels.csv").read_text("utf-8"))
    published, signatures = doc_rows((flags.tree / "docs/OperatorKernels.md").read_text("utf-8"))
    ours = report_rows(report)
    print("| Against | Provider | Rows | Found | Exact types | Unknown | Explained | Wrong |")
    print("|---|---" + "|--:" * 6 + "|")
    notes: list[str] = []
    holds = [
        _compare(title, backend, theirs, ours, published, notes)
        for title, theirs in (("`OperatorKernels.md`", published), ("The wheel", wheel))
        for backend in sorted({key.backend for key in theirs})
    ]
    own = report_signatures(report)
    differing = [op for op, listed in signatures.items() if listed != own.get(op, set())]
    print(
        f"\nThe same parameters for {len(signatures) - len(differing)} of {len(signatures)} ops.\n"
    )
    print(*notes, *(f"parameters differ: {':'.join(op)}" for op in differing), sep="\n")
    return int(not all(holds))


def opcov(*arguments: str) -> None:
    """Runs the command line."""
    subprocess.run([sys.executable, "-m", "opcov", *arguments], check=True)


def report_of(tree: pathlib.Path, folder: pathlib.Path) -> Report:
    """Reads a tree as the manual says to, with the schemas of the installed onnx."""
    from opcov.families.onnx import export_schemas

    schemas, output = folder / "schemas.json", folder / "report.pb"
    schemas.write_bytes(export_schemas.dump())
    inputs = "--preset=onnxruntime", f"--kernels={tree}", f"--declared={schemas}"
    opcov("report", *inputs, f"--output={output}")
    return stored.read_report(source_for(output))


def doc_rows(page: str) -> tuple[Rows, Signatures]:
    """Reads OperatorKernels.md."""
    rows: Rows = {}
    signatures: Signatures = {}
    backend = domain = op = ""
    for line in page.splitlines():
        cells = line.split("|")
        if found := _PROVIDER.match(line):
            backend = found[1].lower()
        elif found := _DOMAIN.match(line):
            domain = found[1]
        elif len(cells) == 6 and (ends := [int(n) for n in re.findall(r"\d+", cells[3])]):
            op = cells[1] or op
            span = ends[0], versions.OPEN if "+" in cells[3] else ends[-1]
            rows[Key(backend, domain, op, span)] = {
                (name, type_.strip())
                for name, listed in _CONSTRAINT.findall(cells[4])
                for type_ in listed.split(", ")
            }
            if cells[2]:
                ways = cells[2].split("<br><br>or<br><br>")
                signatures[domain, op] = {tuple(_PARAMETER.findall(way)) for way in ways}
    return rows, signatures


def wheel_rows(table: str) -> Rows:
    """Reads the kernel table of `opcov dump onnxruntime`."""
    rows: Rows = collections.defaultdict(set)
    for row in csv.DictReader(table.splitlines()):
        span = versions.to_span(versions.parse_range(row["start"], row["end"]))
        key = Key(row["backend"], row["domain"], row["op"], span)
        rows[key] |= {*_pairs(Registration(types=types.parse(row["types"])))}
    return rows


def report_rows(report: Report) -> Rows:
    """Returns the rows of a report."""
    rows: Rows = collections.defaultdict(set)
    for row in report.rows:
        for cell in row.cells:
            for each in cell.registrations:
                span = versions.to_span(each.versions)
                rows[Key(cell.backend, row.op.domain, row.op.name, span)] |= {*_pairs(each)}
    return rows


def report_signatures(report: Report) -> Signatures:
    """Returns the parameters of each of a report's ops."""

    def spell(direction: str, parameters: Any) -> list[tuple[str, ...]]:
        return [(direction, each.name, each.type) for each in parameters]

    return {
        (row.op.domain, row.op.name): {
            (*spell("in", each.inputs), *spell("out", each.outputs)) for each in row.schemas
        }
        for row in report.rows
    }


def _pairs(registration: Registration) -> Iterator[tuple[str, str]]:
    if registration.types_unknown:
        yield "", registration.types_unknown
        return
    for slot in (slot for whole in registration.types for slot in whole.slots):
        yield from ((slot.constraint, name) for name in slot.types)


def _compare(
    title: str, backend: str, theirs: Rows, ours: Rows, published: Rows, notes: list[str]
) -> bool:
    keys = sorted(key for key in theirs if key.backend == backend)
    counts: dict[str, int] = collections.Counter()
    for key in keys:
        own, why = ours.get(key), ""
        if own == theirs[key]:
            verdict = "exact"
        elif unknown := sorted(reason for name, reason in own or () if not name):
            verdict, why = "unknown", unknown[0]
        else:
            verdict, why = "explained" if own == published.get(key) else "wrong", "not found"
            if own is not None:
                why = f"only ours {sorted(own - theirs[key])}, theirs {sorted(theirs[key] - own)}"
        counts[verdict] += 1
        if verdict != "exact":
            notes.append(f"{title}: {verdict}: {key}: {why}")
    for key in sorted(key for key in ours if key.backend == backend and key not in theirs):
        # The page's generator writes no row for a kernel that has no constraint.
        notes.append(f"{title}: only ours: {key}{'' if ours[key] else ', with no constraint'}")
    found = sum(key in ours for key in keys)
    figures = (
        len(keys),
        found,
        *(counts[name] for name in ("exact", "unknown", "explained", "wrong")),
    )
    print(f"| {title} | {backend} |", *(f"{figure:,} |" for figure in figures))
    return (
        found >= FOUND * len(keys) and counts["exact"] >= EXACT * len(keys) and not counts["wrong"]
    )
