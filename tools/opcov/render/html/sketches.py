"""The sketch of a row, a cell, a registration or a test: the fields that decide how it looks.

A sketch has no name, file or line, so a large report has few different ones. Each function here
returns the same object for equal sketches, and what the page works out from one is done once.
"""

import dataclasses
import functools
import operator
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from opcov.model import versions
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Note, Registration, Schema, TypeSet, Waiver
from opcov.proto.report_pb2 import Backend, Cell, Counts, Row, TestRun

_Message = TypeVar("_Message")
_Key = TypeVar("_Key", str, int)

# For each slot of a type combination: the name of its constraint, and then its types.
Slots = tuple[tuple[str, ...], ...]
# How many cases passed, failed and were flaky.
Tally = tuple[int, int, int]

_CELL_FIELDS = """state evidence registered behind function builtin composite run_time fallback
passed failed flaky skipped unavailable unreported indirect""".split()
_KERNEL_FIELDS = "kind matching composite run_time fallback types_unknown".split()
_TEST_FIELDS = "evidence passed failed flaky skipped reason claims".split()
_cell_values = operator.attrgetter(*_CELL_FIELDS)
_kernel_values = operator.attrgetter(*_KERNEL_FIELDS)
_test_values = operator.attrgetter(*_TEST_FIELDS)


@dataclasses.dataclass(frozen=True, eq=False)
class Sketch(Generic[_Message]):
    """Holds a message that is never changed. Unlike a message, it can be the key of a cache."""

    message: _Message


def of_backend(backend: Backend) -> Sketch[Backend]:
    """Returns how far a backend's inputs can be trusted."""
    return _backend(backend.registrations_read, tuple(backend.incomplete), backend.claims)


def of_row(row: Row) -> Sketch[Row]:
    """Returns a row's kind, and its schemas' opsets and type constraints."""
    schemas = [(s.since, s.function, _slots(s.type_constraints)) for s in row.schemas[:]]
    return _row(row.kind, tuple(schemas))


def of_kernel(kernel: Registration) -> Sketch[Registration]:
    """Returns a registration without its types, which `types_of` gives."""
    opsets = kernel.versions
    # `HasField` is slow, and only a range that starts at 0 can be an absent one.
    span = versions.to_span(opsets) if opsets.start or kernel.HasField("versions") else None
    conditions = tuple(each.text for each in kernel.conditions) if kernel.conditions else ()
    return _kernel(_kernel_values(kernel), span, conditions)


def types_of(kernel: Registration) -> tuple[Slots, ...]:
    """Returns the type combinations of a registration."""
    return tuple([_slots(combination.slots) for combination in kernel.types[:]])


def with_types(kernel: Sketch[Registration], types: Sequence[Slots]) -> Registration:
    """Puts together what `of_kernel` and `types_of` returned."""
    whole = Registration()
    whole.CopyFrom(kernel.message)
    for slots in types:
        whole.types.add(slots=_type_sets(slots))
    return whole


def of_test(test: TestRun) -> Sketch[TestRun]:
    """Returns a test's counts, without its cases."""
    return _test(_test_values(test))


def of_cell(cell: Cell, tests: tuple[Sketch[TestRun], ...]) -> Sketch[Cell]:
    """Returns a cell with the given sketches of its tests, and with no registrations or types."""
    fails = None
    if cell.passed and cell.failed:
        fails = tuple(cell.fails_for), tuple(cell.fails_with), versions.to_span(cell.fails_at)
    return _cell(
        _cell_values(cell),
        tuple(map(versions.to_span, cell.versions[:])),
        tests,
        tuple(cell.conditions) if cell.conditions else (),
        tuple(cell.records) if cell.records else (),
        tuple(waiver.reason for waiver in cell.waivers) if cell.waivers else (),
        tuple(note.text for note in cell.notes) if cell.notes else (),
        tallies(cell.by_opset),
        fails,
    )


def tallies(counts: Mapping[_Key, Counts]) -> tuple[tuple[_Key, Tally], ...]:
    """Returns the entries of a cell's `by_type` or `by_opset`, in order."""
    if not counts:
        return ()
    return tuple(sorted((key, (n.passed, n.failed, n.flaky)) for key, n in counts.items()))


def to_counts(tally: Tally) -> Counts:
    """Returns a tally as a message."""
    passed, failed, flaky = tally
    return Counts(passed=passed, failed=failed, flaky=flaky)


def _slots(slots: Sequence[TypeSet]) -> Slots:
    return tuple([(slot.constraint, *slot.types[:]) for slot in slots[:]])


def _type_sets(slots: Slots) -> list[TypeSet]:
    return [TypeSet(constraint=constraint, types=types) for constraint, *types in slots]


@functools.cache
def _backend(read: bool, incomplete: tuple[str, ...], claims: bool) -> Sketch[Backend]:
    return Sketch(Backend(registrations_read=read, incomplete=incomplete, claims=claims))


@functools.cache
def _row(kind: "Row.Kind", schemas: tuple[tuple[int, bool, Slots], ...]) -> Sketch[Row]:
    messages = [
        Schema(since=since, function=function, type_constraints=_type_sets(constraints))
        for since, function, constraints in schemas
    ]
    return Sketch(Row(kind=kind, schemas=messages))


@functools.cache
def _kernel(
    values: tuple[Any, ...], span: Span | None, conditions: tuple[str, ...]
) -> Sketch[Registration]:
    kernel = Registration(**dict(zip(_KERNEL_FIELDS, values, strict=True)))
    if span:
        kernel.versions.CopyFrom(versions.to_range(span))
    for text in conditions:
        kernel.conditions.add(text=text)
    return Sketch(kernel)


@functools.cache
def _test(values: tuple[Any, ...]) -> Sketch[TestRun]:
    return Sketch(TestRun(**dict(zip(_TEST_FIELDS, values, strict=True))))


@functools.cache
def _cell(
    values: tuple[Any, ...],
    spans: tuple[Span, ...],
    tests: tuple[Sketch[TestRun], ...],
    conditions: tuple[str, ...],
    records: tuple[str, ...],
    waivers: tuple[str, ...],
    notes: tuple[str, ...],
    by_opset: tuple[tuple[int, Tally], ...],
    fails: tuple[tuple[str, ...], tuple[str, ...], Span] | None,
) -> Sketch[Cell]:
    cell = Cell(
        **dict(zip(_CELL_FIELDS, values, strict=True)),
        versions=map(versions.to_range, spans),
        tests=[test.message for test in tests],
        conditions=conditions,
        records=records,
        waivers=[Waiver(reason=reason) for reason in waivers],
        notes=[Note(text=text) for text in notes],
        by_opset={opset: to_counts(tally) for opset, tally in by_opset},
    )
    if fails:
        types, axes, opsets = fails
        cell.MergeFrom(Cell(fails_for=types, fails_with=axes, fails_at=versions.to_range(opsets)))
    return Sketch(cell)
