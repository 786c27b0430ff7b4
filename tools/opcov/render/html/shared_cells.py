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
from opcov.proto.report_pb2 import Cell, Report, Row, TestRun
from opcov.render.html import cell_looks, sketches
from opcov.render.html.axis_filters import VariantNumbers
from opcov.render.html.cell_looks import LookContext, Timeline
from opcov.render.html.details import Details, Item, has_lists
from opcov.render.html.numbering import Numbering
from opcov.render.html.profiles import NO_CASES, Kernels, Profile, Profiler, TypeGroup
from opcov.render.html.sketches import Sketch, Slots, Tally
from opcov.render.wording import Wording


class SharedRow(NamedTuple):
    """A row. Each list but `listing` has an entry for each cell.

    Attributes:
        types: The number of the typing that has its schemas' types.
        profiles: The numbers of the cells' profiles.
        typings: The numbers of their typings.
        kernels: An item's number, a file's number and a line, for each registration.
        tests: The same and a label, for each test.
        listing: The columns of the cells that have lists of their own, such as cases.
        variants: By column, the counts of each cell whose cases have axes.
    """

    types: int
    profiles: list[int]
    typings: list[int]
    kernels: list[list[int]]
    tests: list[list[int | str]]
    listing: list[int]
    variants: dict[int, list[tuple[int, int, int, int]]]


class SharedCells:
    """Numbers what the cells of one report share.

    Attributes:
        timelines: The looks.
        profiles: Which timeline a cell has for which types.
        typings: The types of each of a cell's groups. One more group is of all other types.
        items: The entries for registrations and tests.
        files: An origin in each file.
        variants: The combinations of axes and types that cases have.
    """

    def __init__(self, report: Report, wording: Wording, details: Details) -> None:
        self.timelines = Numbering[Timeline]()
        self.profiles = Numbering[Profile]()
        self.typings = Numbering[tuple[tuple[str, ...], ...]]()
        self.items = Numbering[Item]()
        self.files: list[Origin] = []
        self.variants = VariantNumbers()
        self._report, self._wording, self._details = report, wording, details
        self._spelling, self._in_parts = Spelling(report.conventions), cell_looks.has_parts(report)
        self._files: dict[str, int] = {}
        self._backends = list(map(sketches.of_backend, report.backends))
        self._kernel = functools.cache(self._number_kernel)
        self._test = functools.cache(self._number_test)
        self._typing = functools.cache(self._group_types)
        self._has_lists = functools.cache(lambda cell: has_lists(cell.message))
        self._allowed = functools.cache(self._find_allowed)
        self._profilers = functools.cache(self._new_profilers)

    def of_row(self, row: Row) -> SharedRow:
        """Takes a row's cells apart."""
        sketch = sketches.of_row(row)
        shared = SharedRow(self._allowed(sketch), [], [], [], [], [], {})
        profilers = self._profilers(sketch, chosen_opset(self._report, row.op.domain) or 0)
        for column, cell in enumerate(row.cells[:]):
            kernels, taken = self._add_kernels(cell, sketch, shared)
            tests, names_cases = self._add_tests(cell, shared)
            typing, groups = self._typing(taken, sketches.tallies(cell.by_type))
            own = sketches.of_cell(cell, tests)
            shared.typings.append(typing)
            shared.profiles.append(profilers[column].number(own, kernels, groups))
            if names_cases or self._has_lists(own):
                shared.listing.append(column)
            if cell.by_axes:
                shared.variants[column] = self.variants.of_cell(cell)
        return shared

    def _add_kernels(
        self, cell: Cell, row: Sketch[Row], shared: SharedRow
    ) -> tuple[Kernels, tuple[by_type.Taken, ...]]:
        """Returns the sketch of each of a cell's registrations, and the types that each takes."""
        places: list[int] = []
        kernels, types = [], []
        for registration in cell.registrations[:]:
            kernel, origin = sketches.of_kernel(registration), registration.origin
            item, taken = self._kernel(row, kernel, sketches.types_of(registration))
            places += item, self._file(origin), origin.line
            kernels.append(kernel)
            types.append(taken)
        shared.kernels.append(places)
        return tuple(kernels), tuple(types)

    def _add_tests(self, cell: Cell, shared: SharedRow) -> tuple[tuple[Sketch[TestRun], ...], bool]:
        """Returns the sketch of each of a cell's tests, and whether they name any case."""
        places: list[int | str] = []
        tests, names_cases = [], False
        for run in cell.tests[:]:
            test, origin = sketches.of_test(run), run.origin
            places += self._test(test), self._file(origin), origin.line, run.label
            tests.append(test)
            if run.cases or run.failed_cases:
                names_cases = True
        shared.tests.append(places)
        return tuple(tests), names_cases

    def _file(self, origin: Origin) -> int:
        name = origin.file or origin.label
        if (number := self._files.get(name)) is None:
            number = self._files[name] = len(self.files)
            self.files.append(
                Origin(label=origin.label, file=origin.file, generated=origin.generated)
            )
        return number

    def _find_allowed(self, row: Sketch[Row]) -> int:
        schemas = row.message.schemas if self._in_parts else ()
        return self.typings[(tuple(sorted(by_type.allowed(schemas, self._spelling))),)]

    def _number_kernel(
        self, row: Sketch[Row], kernel: Sketch[Registration], types: tuple[Slots, ...]
    ) -> tuple[int, by_type.Taken]:
        whole = sketches.with_types(kernel, types)
        item = self._details.registration(whole, row.message)
        return self.items[item], by_type.taken(whole, row.message, self._spelling)

    def _number_test(self, test: Sketch[TestRun]) -> int:
        return self.items[self._details.test(test.message)]

    def _group_types(
        self, taken: Sequence[by_type.Taken], tested: Sequence[tuple[str, Tally]]
    ) -> tuple[int, tuple[TypeGroup, ...]]:
        """Groups the types that have the same kernels and counts. Returns their typing too."""
        counts = dict(tested)

        def group(name: str) -> TypeGroup:
            return TypeGroup(
                tuple(index for index, each in enumerate(taken) if name in each.named),
                tuple(index for index, each in enumerate(taken) if each.leaves_open(name)),
                counts.get(name, NO_CASES),
            )

        groups: dict[TypeGroup, list[str]] = {}
        if self._in_parts:
            for name in sorted(set(counts).union(*(t.named.union(t.unsaid or ()) for t in taken))):
                groups.setdefault(group(name), []).append(name)
        return self.typings[tuple(map(tuple, groups.values()))], (*groups, group(""))

    def _new_profilers(self, row: Sketch[Row], chosen: int) -> list[Profiler]:
        """Returns one for each column. Backends that are alike share theirs."""
        profilers = {}
        for backend in set(self._backends):
            context = LookContext(
                self._wording, row.message, backend.message, chosen, self._in_parts
            )
            profilers[backend] = Profiler(context, self.timelines, self.profiles)
        return [profilers[backend] for backend in self._backends]
