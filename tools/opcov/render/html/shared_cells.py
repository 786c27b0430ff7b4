"""Takes each cell apart into what is its own, such as its lines, and what it shares with others.

A large report has few different kernels, tests and cells. Each is worked out once, and the page
holds it once.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model import by_type
from opcov.model.reports import chosen_opset
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Origin, Registration
from opcov.proto.report_pb2 import Backend, Cell, Report, Row, TestRun
from opcov.render.html import cell_looks
from opcov.render.html.cell_looks import Setting, Timeline
from opcov.render.html.details import Details, Item, has_lists
from opcov.render.html.numbering import Numbering
from opcov.render.html.profiles import NO_CASES, Cases, Group, Profile, Profiler
from opcov.render.wording import Wording


class SharedRow(NamedTuple):
    """A row. Each list but the last has an entry for each cell.

    Attributes:
        types: The number of the typing that has its schemas' types.
        profiles: The numbers of the cells' profiles.
        typings: The numbers of their typings.
        kernels: An item's number, a file's number and a line, for each registration.
        tests: The same and a label, for each test.
        listing: The columns of the cells that have lists of their own, such as cases.
    """

    types: int
    profiles: list[int]
    typings: list[int]
    kernels: list[list[int]]
    tests: list[list[int | str]]
    listing: list[int]


class _Kernel(NamedTuple):
    item: int
    shape: bytes  # The registration, less its types.
    taken: int


class _Test(NamedTuple):
    item: int
    counts: bytes  # A cell that has only this test, less its cases.
    has_cases: bool


class SharedCells:
    """Numbers what the cells of one report share.

    Attributes:
        timelines: The looks.
        profiles: Which timeline a cell has for which types.
        typings: The types of each of a cell's groups. One more group is of all other types.
        items: The entries for registrations and tests.
        files: An origin in each file.
    """

    def __init__(self, report: Report, wording: Wording, details: Details) -> None:
        self.timelines = Numbering[Timeline]()
        self.profiles = Numbering[Profile]()
        self.typings = Numbering[tuple[tuple[str, ...], ...]]()
        self.items = Numbering[Item]()
        self.files: list[Origin] = []
        self._report, self._wording, self._details = report, wording, details
        self._spelling, self._in_parts = Spelling(report.conventions), cell_looks.has_parts(report)
        self._files: dict[str, int] = {}
        self._taken: dict[int, by_type.Taken] = {}
        self._taken_numbers = Numbering[by_type.Taken]()
        self._backends = [
            Backend(
                registrations_read=b.registrations_read, incomplete=b.incomplete, claims=b.claims
            ).SerializeToString()
            for b in report.backends
        ]
        # Each of these takes messages as bytes, which can be keys.
        self._outline = functools.cache(Row.FromString)
        self._kernel = functools.cache(self._read_kernel)
        self._test = functools.cache(self._read_test)
        self._typing = functools.cache(self._group_types)
        self._has_lists = functools.cache(lambda cell: has_lists(Cell.FromString(cell)))
        self._allowed = functools.cache(self._find_allowed)
        self._profilers = functools.cache(self._new_profilers)

    def of_row(self, original: Row) -> SharedRow:
        """Takes a row's cells apart."""
        row = Row()
        row.CopyFrom(original)
        outline = Row(kind=row.kind, schemas=row.schemas).SerializeToString()
        chosen = chosen_opset(self._report, row.op.domain) or 0
        shared = SharedRow(self._allowed(outline), [], [], [], [], [])
        profilers = self._profilers(outline, chosen)
        for column, cell in enumerate(row.cells[:]):
            shapes, taken = self._take_kernels(cell, outline, shared)
            runs, has_cases = self._take_tests(cell, shared)
            typing, groups = self._typing(taken, _take_types(cell) if cell.by_type else ())
            shared.typings.append(typing)
            cell.ClearField("backend")
            cell.ClearField("types")
            rest = cell.SerializeToString(deterministic=True)
            if has_cases or self._has_lists(rest):
                shared.listing.append(column)
            shared.profiles.append(profilers[column].number(rest + runs, shapes, groups))
        return shared

    def _take_kernels(
        self, cell: Cell, outline: bytes, shared: SharedRow
    ) -> tuple[tuple[bytes, ...], tuple[int, ...]]:
        """Returns the shapes of a cell's registrations, and the numbers of their types."""
        places: list[int] = []
        shared.kernels.append(places)
        if not (registrations := cell.registrations[:]):
            return (), ()
        shapes, taken = [], []
        for found in registrations:
            origin = found.origin
            file, line = self._files.get(origin.file) or self._file(origin), origin.line
            found.ClearField("origin")
            found.ClearField("op")
            found.ClearField("backend")
            item, shape, own = self._kernel(outline, found.SerializeToString())
            shapes.append(shape)
            taken.append(own)
            places += item, file, line
        cell.ClearField("registrations")
        return tuple(shapes), tuple(taken)

    def _take_tests(self, cell: Cell, shared: SharedRow) -> tuple[bytes, bool]:
        """Returns a cell of just the counts of a cell's tests, and whether they name any case."""
        places: list[int | str] = []
        shared.tests.append(places)
        runs, has_cases = b"", False
        if not (tests := cell.tests[:]):
            return runs, has_cases
        for run in tests:
            origin, label = run.origin, run.label
            file, line = self._files.get(origin.file) or self._file(origin), origin.line
            run.ClearField("label")
            run.ClearField("origin")
            item, counts, names_cases = self._test(run.SerializeToString())
            runs += counts
            has_cases |= names_cases
            places += item, file, line, label
        cell.ClearField("tests")
        cell.ClearField("passed_ids")
        cell.ClearField("unpassed_ids")
        return runs, has_cases

    def _file(self, origin: Origin) -> int:
        name = origin.file or origin.label
        if name not in self._files:
            self._files[name] = len(self.files)
            self.files.append(
                Origin(label=origin.label, file=origin.file, generated=origin.generated)
            )
        return self._files[name]

    def _find_allowed(self, outline: bytes) -> int:
        schemas = self._outline(outline).schemas if self._in_parts else ()
        return self.typings[(tuple(sorted(by_type.allowed(schemas, self._spelling))),)]

    def _read_kernel(self, outline: bytes, serialized: bytes) -> _Kernel:
        row, found = self._outline(outline), Registration.FromString(serialized)
        if any(condition.conditional for condition in found.conditions):
            for condition in found.conditions:
                condition.conditional = condition.branch = 0
            return self._kernel(outline, found.SerializeToString())
        item = self.items[self._details.registration(found, row)]
        taken = by_type.taken(found, row, self._spelling)
        self._taken[number := self._taken_numbers[taken]] = taken
        found.ClearField("types")
        found.ClearField("types_unknown")
        return _Kernel(item, found.SerializeToString(), number)

    def _read_test(self, serialized: bytes) -> _Test:
        run = TestRun.FromString(serialized)
        has_cases = bool(run.cases or run.failed_cases)
        run.ClearField("cases")
        run.ClearField("failed_cases")
        counts = Cell(tests=[run]).SerializeToString()
        return _Test(self.items[self._details.test(run)], counts, has_cases)

    def _group_types(
        self, numbers: Sequence[int], tested: Sequence[tuple[str, Cases]]
    ) -> tuple[int, tuple[Group, ...]]:
        counts, taken = dict(tested), [self._taken[number] for number in numbers]

        def group(name: str) -> Group:
            return Group(
                tuple(index for index, each in enumerate(taken) if name in each.named),
                tuple(index for index, each in enumerate(taken) if each.leaves_open(name)),
                counts.get(name, NO_CASES),
            )

        groups: dict[Group, list[str]] = {}
        if self._in_parts:
            for name in sorted(set(counts).union(*(t.named.union(t.unsaid or ()) for t in taken))):
                groups.setdefault(group(name), []).append(name)
        return self.typings[tuple(map(tuple, groups.values()))], (*groups, group(""))

    def _new_profilers(self, outline: bytes, chosen: int) -> list[Profiler]:
        """Returns one for each column. Backends that are alike share theirs."""
        row, profilers = self._outline(outline), {}
        for backend in dict.fromkeys(self._backends):
            column = Backend.FromString(backend)
            setting = Setting(self._wording, row, column, chosen, self._in_parts)
            profilers[backend] = Profiler(setting, self.timelines, self.profiles)
        return [profilers[backend] for backend in self._backends]


def _take_types(cell: Cell) -> tuple[tuple[str, Cases], ...]:
    tested = sorted((name, (n.passed, n.failed, n.flaky)) for name, n in cell.by_type.items())
    cell.ClearField("by_type")
    return tuple(tested)
