"""The hashes by which a comparison knows a cell's cases again. See `Cell.passed_ids`."""

import collections
from collections.abc import Iterator, Sequence

from opcov.merge.cases.case import FAILED, PASSES, Case
from opcov.model.axes import spell
from opcov.model.cases import case_id, whole_name


def ids_of(cases: Sequence[Case]) -> list[int]:
    """Returns the id of each of a cell's cases."""
    ids = list(map(case_id, map(_short_name, cases)))
    if len(ids) > 1 and len(set(ids)) < len(ids):
        counts = collections.Counter(ids)
        return [
            n if counts[n] == 1 else case_id(_long_name(c)) for n, c in zip(ids, cases, strict=True)
        ]
    return ids


def ids_of_target(cases: Sequence[Case]) -> Iterator[tuple[int, bool]]:
    """Yields more ids for a Bazel target's cases in one cell, each with whether it is of a pass.

    One report can know a target's cases, and the other only how it ended. So there is an id for
    the target as a whole, and one that stands for whichever of its cases pass.
    """
    first = cases[0]
    outcomes = {case.outcome for case in cases if not case.unavailable}
    passes = not outcomes.isdisjoint(PASSES)
    if len(cases) == 1 and not (first.name or first.record):
        if outcomes and not passes:
            yield case_id(f"{first.label} in part"), False
        return
    if passes:
        yield case_id(f"{first.label} in part"), True
    if FAILED in outcomes or (outcomes and not passes):
        yield case_id(first.label.removesuffix("_failing")), False


def _short_name(case: Case) -> str:
    """A case that runs a record is known by that, whichever runner or list names it."""
    if case.record:
        return " ".join([case.record.name, *spell(case.subject.axes)])
    if case.target and not case.name:
        return case.label.removesuffix("_failing")
    _, _, opset, types, axes = case.subject
    return whole_name(case.group, case.name, types, opset, axes)


def _long_name(case: Case) -> str:
    """Tells apart the cases of a cell that have one short name."""
    _, _, opset, types, axes = case.subject
    whole = whole_name(case.group, case.name, types, opset, axes)
    if not (case.record or case.target or case.name):
        return whole
    label = case.label if case.target else ""
    name = " ".join([label, whole, _short_name(case), *types, str(opset)])
    return name.replace("_failing__", "_failing __")  # An id takes no notice of `_failing__`.
