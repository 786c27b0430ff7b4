"""Versions and types, compared as ranges and boxes, against plain sets."""

import itertools
import sys

import hypothesis
import pytest
from hypothesis import strategies

from opcov.compare.support import Support
from opcov.model import types, versions
from opcov.model.coverage import EVERY_OPSET
from opcov.model.versions import OPEN
from opcov.proto.facts_pb2 import Conventions, Registration
from opcov.proto.report_pb2 import Cell

OPSETS = range(12)
SPAN = strategies.tuples(*[strategies.integers(1, 9)] * 2).map(
    lambda ends: (ends[0], ends[1] if ends[1] >= ends[0] else OPEN)
)
SPANS = strategies.lists(SPAN, max_size=4).map(versions.join)
SLOT = strategies.sets(strategies.sampled_from("abc"), min_size=1).map(sorted).map("|".join)
KERNELS = strategies.lists(
    strategies.tuples(SPAN, strategies.builds("T={}, U={}".format, SLOT, SLOT)), max_size=5
)


def members(spans):
    return {opset for opset in OPSETS if versions.contains(spans, opset)}


def support(kernels, schema_starts=(), matching=Registration.BY_OPSET):
    registrations = [
        Registration(versions=versions.to_range(span), types=types.parse(text), matching=matching)
        for span, text in kernels
    ]
    return Support(Cell(registrations=registrations), schema_starts, EVERY_OPSET)


def only_in(ours, theirs):
    found = ours.types_not_in(theirs, types.Spelling(Conventions()))
    return [(span, types.spell(wholes)) for wholes, spans in found for span in spans]


def mixes(kernels):
    return {
        (opset, mix)
        for span, text in kernels
        for whole in types.parse(text)
        for mix in itertools.product(*(slot.types for slot in whole.slots))
        for opset in members([span])
    }


@hypothesis.given(SPANS, SPANS)
def test_ranges_behave_as_sets(some, others):
    for found, expected in (
        (versions.common(some, others), members(some) & members(others)),
        (versions.without(some, others), members(some) - members(others)),
    ):
        assert (members(found), found) == (expected, versions.join(found))
    layers = {at: own for span, own in versions.overlay([some, others]) for at in members([span])}
    assert layers == {
        at: [number for number, spans in enumerate([some, others]) if at in members(spans)]
        for at in members([*some, *others])
    }


@hypothesis.given(KERNELS, KERNELS)
def test_boxes_behave_as_sets(ours, theirs):
    covered = members([span for span, _ in theirs])
    expected = {each for each in mixes(ours) - mixes(theirs) if each[0] in covered}
    assert mixes(only_in(support(ours), support(theirs))) == expected


def test_a_constraint_that_is_added_at_only_some_opsets_loses_nothing():
    old = support([((19, 22), "T1=a, T2=b|c"), ((23, OPEN), "T1=a, T2=b|c")])
    new = support([((19, 22), "T1=a, T2=b|c"), ((23, OPEN), "T1=a, T2=b|c, T3=b|c")])
    assert only_in(old, new) == only_in(new, old) == []
    narrower = support([((19, 22), "T1=a, T2=b|c"), ((23, OPEN), "T1=a, T2=b, T3=b|c")])
    assert only_in(old, narrower) == [((23, OPEN), "(T1=a, T2=c)")]


SHAPES = {
    "one type throughout": lambda at, side: ((at, at), f"float;{side}"),
    "types of each version's own": lambda at, side: ((at, at), f"T=float|{side}{at}, I=int64"),
    "every other version": lambda at, side: ((2 * at + (side == "a"),) * 2, "float"),
    "open ranges": lambda at, side: ((at, OPEN), f"{side}{at}"),
    "one range against many": lambda at, side: (
        ((1, OPEN), "T=x|y, I=z") if side == "a" else ((at, at), f"T=x|t{at}, I=z")
    ),
}


@pytest.mark.parametrize("matching", [Registration.BY_OPSET, Registration.BY_SCHEMA])
@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_the_versions_run_about_ten_times_the_lines(shape, matching):
    def lines_run(count):
        counter = itertools.count()

        def trace(*_):
            next(counter)
            return trace

        starts, before = range(1, 2 * count + 2), sys.gettrace()
        sys.settrace(trace)
        try:
            old, new = (
                support([SHAPES[shape](at, side) for at in starts[:count]], starts, matching)
                for side in "ab"
            )
            for ours, theirs in ((old, new), (new, old)):
                ours.versions_not_in(theirs)
                list(ours.doubts(theirs))
                only_in(ours, theirs)
        finally:
            sys.settrace(before)
        return next(counter)

    assert lines_run(200) <= 11 * lines_run(20)
