"""What qualifies a backend's percentages, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from opcov.model import caveats
from opcov.model.errors import some_of
from opcov.model.ops import spell_op
from opcov.proto.report_pb2 import Report
from opcov.render.words import plural

_EXAMPLES = 3


class Note(NamedTuple):
    """One caveat: its share, or none for all of them, a few words for a badge, and a sentence."""

    measure: str
    label: str
    sentence: str


def notes(report: Report, column: int, found: caveats.Caveats) -> Iterator[Note]:
    """Yields a note for each thing that qualifies the percentages of a backend."""
    backend = report.backends[column]
    name = backend.name
    if found.lacks_ops:
        yield Note("", "ops left out", "Declarations were left out, so each share may be too high.")
    if found.undeclared:
        said = "No ops are declared, so those that no input names are not counted."
        yield Note("registered", "no ops declared", said)
    if reasons := backend.incomplete:
        more = f", and {plural(len(reasons) - 1, 'other reason')}" if len(reasons) > 1 else ""
        said = (
            f"{name} may register more than it seems to, so its ops with no registration are "
            f"unknown: {reasons[0]}{more}."
        )
        yield Note("registered", "partial input", said)
    if count := len(found.conditional):
        ops = [spell_op(row.op, report.conventions) for row in found.conditional[:_EXAMPLES]]
        said = (
            f"Whether a build of {name} has {plural(count, 'conditional op')}, counted here, "
            f"depends on an #if that is not settled: {some_of(ops, count)}."
        )
        yield Note("registered", f"{count} conditional", said)
    if count := backend.unreported:
        tests = plural(count, "listed test")
        said = f"The results for {name} lack {tests}, for which the expectation counts."
        yield Note("passing", f"{plural(count, 'test')} unreported", said)
    if count := found.unplaced_failures:
        said = f"{name} has {plural(count, 'failing case')} that no op could be found for."
        yield Note("passing", f"{plural(count, 'failure')} not placed", said)
    if count := found.failing_records:
        said = f"{name} fails {plural(count, 'record')} of several ops, for which no op is blamed."
        yield Note("passing", plural(count, "failing record"), said)
    if gaps := found.gaps:
        said = f"The results for {name} may lack some failures: {some_of(gaps[:1], len(gaps))}."
        yield Note("passing", "incomplete run", said)


def sentences(report: Report) -> list[str]:
    """Returns the sentences of all a report's backends."""
    said = (
        note.sentence
        for column, found in enumerate(caveats.of_backends(report))
        for note in notes(report, column, found)
    )
    return list(dict.fromkeys(said))
