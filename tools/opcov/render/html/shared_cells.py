"""Takes each cell apart into what is its own, such as its lines, and what it shares with others.

Without their names, files and lines, a large report has few different kernels and cells. Each is
worked out once, and the page holds it once. Messages are serialized here to be the keys of caches.
"""

import functools
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from opcov.model import by_type, coverage
from opcov.model.data_types import DataTypes
from opcov.model.reports import chosen_opset
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Condition, Origin, Registration
from opcov.proto.report_pb2 import Cell, Counts, Report, Row
from opcov.render.html import cell_looks
from opcov.render.html.cell_looks import LookContext, Steps, Timeline
from opcov.render.html.details import Details, Item
from opcov.render.wording import Wording

_Value = TypeVar("_Value", bound=Hashable)
# `Counts`, serialized.
_Tally = bytes
# Registrations with neither a place nor types.
_Kernels = frozenset[bytes]
# For some types: the positions of the kernels that take them, the positions of those that do not
# say, and how the cases with one of the types ended.
_TypeGroup = tuple[tuple[int, ...], tuple[int, ...], _Tally]

_NOT_SHOWN = "backend", "types", "registrations", "passed_ids", "unpassed_ids", "unreported_ids"


class Numbering(dict[_Value, int]):
    """Gives each new key the next number. Iterating gives the keys in that order."""

    def __missing__(self, value: _Value) -> int:
        number = self[value] = len(self)
        return number


class SharedRow(NamedTuple):
    """A row. Each list but `listing` has an entry for each cell.

    Attributes:
        types: For each schema: its first opset, and the number of the typing that has its types.
        profiles: The numbers of the cells' profiles.
        typings: The numbers of their typings.
        kernels: An item's number, a file's number and a line, for each registration.
        tests: The same and a label, for each test.
        listing: The columns of the cells that have lists of their own, such as cases.
        variants: By column, for each variant of a cell's cases: its number, and their tally.
    """

    types: list[tuple[int, int]]
    profiles: list[int]
    typings: list[int]
    kernels: list[list[int]]
    tests: list[list[int | str]]
    listing: list[int]
    variants: dict[int, list[tuple[int, int, int, int]]]


class _CellParts(NamedTuple):
    """A cell, once its registrations and its tests' places are taken.

    Attributes:
        bare: What decides its looks.
        tests: The number of each test's item.
        tallies: How the cases of each element type ended.
        variants: As in `SharedRow`.
        has_lists: It has cases, waivers, notes or records to list.
    """

    bare: bytes
    tests: list[int]
    tallies: tuple[tuple[str, _Tally], ...]
    variants: list[tuple[int, int, int, int]]
    has_lists: bool


class SharedCells:
    """Numbers what the cells of one report share.

    Attributes:
        timelines: The looks.
        profiles: The numbers of a cell's timelines: for all types, and for each group of types.
        typings: The types of each of a cell's groups. One more group is of all other types.
        items: The entries for registrations and tests.
        files: An origin in each file.
        variants: The values of axes and the element types that cases have together.
    """

    def __init__(self, report: Report, wording: Wording, details: Details) -> None:
        self.timelines = Numbering[Timeline]()
        self.profiles = Numbering[tuple[int, tuple[int, ...]]]()
        self.typings = Numbering[tuple[tuple[str, ...], ...]]()
        self.items = Numbering[Item]()
        self.files: list[Origin] = []
        self.variants = Numbering[tuple[tuple[tuple[str, str], ...], tuple[str, ...]]]()
        self._report, self._wording, self._details = report, wording, details
        self._spelling, self._in_parts = Spelling(report.conventions), cell_looks.has_parts(report)
        self._files: dict[str, int] = {}
        self._row = functools.cache(self._read_row)
        self._kernel = functools.cache(self._read_kernel)
        self._untyped_kernel = functools.cache(self._read_untyped_kernel)
        self._cell = functools.lru_cache(maxsize=2**12)(self._read_cell)
        self._typing = functools.cache(self._group_types)
        self._profile = functools.cache(self._number_profile)
        self._overall = functools.cache(self._number_overall)
        self._typed = functools.cache(self._number_typed)
        self._steps = functools.cache(_steps)

    def of_row(self, original: Row) -> SharedRow:
        """Takes a row's cells apart."""
        outline = Row(kind=original.kind)
        for each in original.schemas[:]:
            constraints = each.type_constraints
            schema = outline.schemas.add(
                since=each.since, function=each.function, type_constraints=constraints
            )
            if len(constraints) > 1:
                # They tell which of the constraints are of the data.
                schema.inputs.extend(each.inputs)
                schema.outputs.extend(each.outputs)
        chosen = chosen_opset(self._report, original.op.domain) or 0
        allowed, contexts = self._row(outline.SerializeToString(), chosen)
        shared = SharedRow(allowed, [], [], [], [], [], {})
        row = Row()
        row.CopyFrom(original)
        for column, cell in enumerate(row.cells[:]):
            kernels, taken = self._take_kernels(cell, contexts[0], shared)
            tests = self._take_tests(cell)
            for field in _NOT_SHOWN:
                cell.ClearField(field)
            bare, items, tallies, variants, has_lists = self._cell(cell.SerializeToString())
            typing, groups = self._typing(taken, tallies)
            shared.typings.append(typing)
            shared.profiles.append(self._profile(contexts[column], bare, kernels, groups))
            tests[::4] = items
            shared.tests.append(tests)
            if has_lists:
                shared.listing.append(column)
            if variants:
                shared.variants[column] = variants
        return shared

    def _take_kernels(
        self, cell: Cell, context: LookContext, shared: SharedRow
    ) -> tuple[tuple[bytes, ...], tuple[by_type.Taken, ...]]:
        """Returns a cell's registrations without their types, and the types that each takes."""
        places: list[int] = []
        kernels, types = [], []
        for registration in cell.registrations[:]:
            origin = registration.origin
            file, line = self._files.get(origin.file) or self._add_file(origin), origin.line
            registration.ClearField("origin")
            registration.ClearField("op")
            registration.ClearField("backend")
            item, kernel, taken = self._kernel(context, registration.SerializeToString())
            places += item, file, line
            kernels.append(kernel)
            types.append(taken)
        shared.kernels.append(places)
        return tuple(kernels), tuple(types)

    def _take_tests(self, cell: Cell) -> list[int | str]:
        """Returns the places of a cell's tests, each after a gap for its item's number."""
        places: list[int | str] = []
        for run in cell.tests[:]:
            origin = run.origin
            file = self._files.get(origin.file) or self._add_file(origin)
            places += 0, file, origin.line, run.label
            run.ClearField("origin")
            run.ClearField("label")
        return places

    def _add_file(self, origin: Origin) -> int:
        name = origin.file or origin.label
        if name not in self._files:
            self._files[name] = len(self.files)
            self.files.append(
                Origin(label=origin.label, file=origin.file, generated=origin.generated)
            )
        return self._files[name]

    def _read_row(
        self, serialized: bytes, chosen: int
    ) -> tuple[list[tuple[int, int]], list[LookContext]]:
        """Returns the typings of a row's schemas, and a context for each column."""
        row, alike, contexts = Row.FromString(serialized), {}, []
        for each in self._report.backends:
            key = each.registrations_read, tuple(each.incomplete), each.claims
            if key not in alike:
                alike[key] = LookContext(self._wording, row, each, chosen, self._in_parts)
            contexts.append(alike[key])
        allowed = [
            (each.since, self.typings[(tuple(sorted(DataTypes(each, self._spelling).allowed)),)])
            for each in (row.schemas if self._in_parts else ())
        ]
        return allowed, contexts

    def _read_kernel(
        self, context: LookContext, serialized: bytes
    ) -> tuple[int, bytes, by_type.Taken]:
        kernel = Registration.FromString(serialized)
        types = self._details.types(kernel)
        taken = by_type.taken(kernel, context.row, self._spelling)
        kernel.ClearField("types")
        for condition in kernel.conditions:
            condition.CopyFrom(Condition(text=condition.text))
        item, bare = self._untyped_kernel(context, kernel.SerializeToString())
        return self.items[item._replace(types=types)], bare, taken

    def _read_untyped_kernel(self, context: LookContext, serialized: bytes) -> tuple[Item, bytes]:
        kernel = Registration.FromString(serialized)
        item = self._details.registration(kernel, context.row)
        kernel.ClearField("types_unknown")
        return item, kernel.SerializeToString()

    def _read_cell(self, serialized: bytes) -> _CellParts:
        cell = Cell.FromString(serialized)
        tallies = tuple(sorted((name, _tally(counts)) for name, counts in cell.by_type.items()))
        variants = [
            (
                self.variants[tuple(sorted(each.axes.items())), tuple(each.types)],
                each.counts.passed,
                each.counts.failed,
                each.counts.flaky,
            )
            for each in cell.by_axes
        ]
        has_lists = bool(cell.waivers or cell.notes or cell.records)
        for run in cell.tests:
            has_lists |= bool(run.cases or run.failed_cases)
            run.ClearField("cases")
            run.ClearField("failed_cases")
        for field in ("by_type", "by_axes", "types_unknown"):
            cell.ClearField(field)
        # Of the combinations, a look needs only whether there are any.
        del cell.combinations[1:]
        tests = [self.items[self._details.test(run)] for run in cell.tests]
        return _CellParts(cell.SerializeToString(), tests, tallies, variants, has_lists)

    def _group_types(
        self, taken: Sequence[by_type.Taken], tallies: Sequence[tuple[str, _Tally]]
    ) -> tuple[int, tuple[_TypeGroup, ...]]:
        """Groups the types that have the same kernels and counts. Returns their typing too."""
        counts = dict(tallies)

        def group(name: str) -> _TypeGroup:
            return (
                tuple(index for index, each in enumerate(taken) if name in each.named),
                tuple(index for index, each in enumerate(taken) if each.leaves_open(name)),
                counts.get(name, b""),
            )

        groups: dict[_TypeGroup, list[str]] = {}
        if self._in_parts:
            for name in sorted(set(counts).union(*(t.named.union(t.unsaid or ()) for t in taken))):
                groups.setdefault(group(name), []).append(name)
        return self.typings[tuple(map(tuple, groups.values()))], (*groups, group(""))

    def _number_profile(
        self,
        context: LookContext,
        cell: bytes,
        kernels: Sequence[bytes],
        groups: Sequence[_TypeGroup],
    ) -> int:
        every, brief = frozenset(kernels), _without_cases(cell)
        overall = self._overall(context, cell, every)
        # A cell with neither kernels nor tests looks the same for every type.
        if not (self._in_parts and (kernels or Cell.FromString(cell).tests)):
            return self.profiles[overall, (overall,) * len(groups)]
        by_group = []
        for *positions, tally in groups:
            taking, silent = (frozenset(kernels[at] for at in own) for own in positions)
            relevant = cell if tally else brief
            by_group.append(self._typed(context, relevant, every, taking, silent, tally))
        return self.profiles[overall, tuple(by_group)]

    def _number_overall(self, context: LookContext, cell: bytes, kernels: _Kernels) -> int:
        whole = _with_kernels(cell, kernels)
        if not coverage.counts_at_an_opset(context.row, whole, context.chosen):
            cell = _without_cases(cell)
        return self.timelines[
            cell_looks.overall(context, whole, self._steps(context, cell, kernels))
        ]

    def _number_typed(
        self,
        context: LookContext,
        cell: bytes,
        kernels: _Kernels,
        taking: _Kernels,
        silent: _Kernels,
        tally: _Tally,
    ) -> int:
        counts = Counts.FromString(tally)
        whole = _with_kernels(cell, kernels)
        return self.timelines[
            cell_looks.of_type(context, whole, _parse(taking), _parse(silent), counts)
        ]


def _tally(counts: Counts) -> _Tally:
    return counts.SerializeToString(deterministic=True)


def _parse(kernels: Iterable[bytes]) -> list[Registration]:
    return list(map(Registration.FromString, sorted(kernels)))


def _with_kernels(cell: bytes, kernels: _Kernels) -> Cell:
    whole = Cell.FromString(cell)
    whole.registrations.extend(_parse(kernels))
    return whole


def _steps(context: LookContext, cell: bytes, kernels: _Kernels) -> Steps:
    return cell_looks.steps(context, _with_kernels(cell, kernels))


@functools.lru_cache(maxsize=2**12)
def _without_cases(serialized: bytes) -> bytes:
    """Returns all that matters of a cell to a type or an opset that has none of its cases.

    That is whether it has any test, and whether it passes with no kernel. So cells that differ only
    in their counts share that work.
    """
    cell = Cell.FromString(serialized)
    if not cell.tests:
        return serialized
    passed = int(coverage.passes_unregistered(cell))
    return Cell(
        passed=passed,
        skipped=int(bool(cell.passed or cell.failed or cell.skipped) and not passed),
        registered=cell.registered,
        behind=cell.behind,
        function=cell.function,
        versions=cell.versions,
        waivers=cell.waivers,
        notes=cell.notes,
    ).SerializeToString()
