"""What a registration reaches, and the state that a cell is in. Nothing else decides either."""

import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.model import versions
from opcov.model.errors import InputError, place
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Backend, Cell, Row

EVERY_OPSET: Span = (0, OPEN)


def schema_starts_of(row: Row) -> list[int]:
    """Returns the opset at which each of a row's schemas starts."""
    return [schema.since for schema in row.schemas]


def reach(registration: Registration, schema_starts: Sequence[int]) -> Sequence[Span]:
    """Returns the opsets that a registration covers, with adjacent ranges joined.

    Args:
        registration: The registration. One that names no versions covers `EVERY_OPSET`.
        schema_starts: The opset at which each of the op's schemas starts, in order. If there are
            none, the registration is taken as written.
    """
    if not registration.HasField("versions"):
        return (EVERY_OPSET,)
    start, end = versions.to_span(registration.versions)
    if not schema_starts:
        return ((start, end),)
    first, last = schema_starts[0], schema_starts[-1]
    if registration.matching == Registration.BY_SCHEMA:
        # A runtime can have a schema of its own for the opsets before the op was standard.
        if start < first == end + 1:
            return ((start, end),)
        return versions.lifetimes_starting_in((start, start if end == OPEN else end), schema_starts)
    if registration.matching == Registration.UNSTATED and end == OPEN and start < last:
        raise InputError(
            place(registration.origin),
            f"{registration.op.name} is registered from {start} with no end, and the input does "
            f"not say whether that covers its later schema {last}",
            "Say what an open end means, with --open-end or `open_end`: this-schema or all-later.",
        )
    return ((max(start, first), end),) if end >= first else ()


def mark(cell: Cell, covering: Sequence[Registration]) -> None:
    """Fills in how a cell is covered, given the registrations that cover it."""
    if covering:
        cell.builtin = any(each.kind == Registration.BUILTIN for each in covering)
        cell.composite = all(each.composite for each in covering)
        cell.run_time = all(each.run_time for each in covering)
        cell.fallback = all(each.fallback for each in covering)


def is_complete(backend: Backend) -> bool:
    """Tells whether an op with no registration is known to have none on a backend."""
    return backend.registrations_read and not backend.incomplete


def state_of(cell: Cell, *, covered: bool, complete: bool) -> report_pb2.State:
    """Returns the first state that fits a cell.

    Args:
        cell: The cell, with its waivers, tests and registrations filled in.
        covered: A registration covers the op, or it is built in.
        complete: The inputs say all that the backend registers.
    """
    if cell.waivers:
        return report_pb2.WAIVED
    if cell.passed and not cell.failed:
        return report_pb2.FLAKY if cell.flaky else report_pb2.PASSING
    if cell.passed:
        return report_pb2.PARTIAL
    if complete and not covered and not cell.function:
        return report_pb2.MISSING
    if cell.failed:
        return report_pb2.FAILING
    if covered:
        return report_pb2.REGISTERED
    return report_pb2.RECORDED if cell.records else report_pb2.UNKNOWN


class Step(NamedTuple):
    """A cell at one opset, and at those that follow until the next step.

    Attributes:
        opset: That opset.
        cell: Its state, notes and test counts there.
        registrations: Those that cover it.
        tests_apply: Some of the cell's tests are known to be of this opset's schema, and count.
    """

    opset: int
    cell: Cell
    registrations: list[Registration]
    tests_apply: bool


def steps(row: Row, cell: Cell, backend: Backend) -> Iterator[Step]:
    """Yields a cell at each opset at which a schema or a registration starts or ends."""
    schema_starts, complete = schema_starts_of(row), is_complete(backend)
    reached = [(each, reach(each, schema_starts)) for each in cell.registrations]
    functions = {schema.since: schema.function for schema in row.schemas} or {0: cell.function}
    edges = {edge for _, spans in reached for start, end in spans for edge in (start, end + 1)}
    first, function = min(functions), False
    for opset in sorted(edge for edge in edges.union(functions) if first <= edge <= OPEN):
        function = functions.get(opset, function)
        covering = [each for each, spans in reached if versions.contains(spans, opset)]
        there = Cell(
            registered=bool(covering),
            function=function,
            conditions=sorted({found.text for each in covering for found in each.conditions}),
            waivers=cell.waivers,
            notes=cell.notes,
        )
        mark(there, covering)
        absent = complete and not covering and not function
        tests_apply = len(schema_starts) == 1 and not absent and bool(covering or not reached)
        if tests_apply:
            # Where an op has one schema, every test is of that one.
            there.tests.extend(cell.tests)
            there.passed, there.failed, there.flaky = cell.passed, cell.failed, cell.flaky
            there.skipped, there.indirect = cell.skipped, cell.indirect
        for tested, counts in cell.by_opset.items() if not tests_apply else ():
            # A case speaks for its schema, but not across the edge of a registration.
            reached_alike = any(versions.contains(spans, tested) for _, spans in reached)
            same_schema = bisect.bisect(schema_starts, tested) == bisect.bisect(
                schema_starts, opset
            )
            if same_schema and reached_alike == bool(covering):
                there.passed += counts.passed
                there.failed += counts.failed
                there.flaky += counts.flaky
                there.indirect, tests_apply = cell.indirect, True
        there.state = state_of(there, covered=bool(covering), complete=complete)
        yield Step(opset, there, covering, tests_apply)
