"""The example's history, against what sets of the four wheels' own registries give."""

import functools
import itertools
import json
import os
import pathlib
import re
import subprocess
import sys

import pytest

from tests.support import data

RELEASES = ["1.20.1", "1.24.4", "1.28.0", "1.32.0"]
STEPS = [("HISTORY", *pair) for pair in itertools.pairwise(RELEASES)]
STEPS.append(("UPGRADE", RELEASES[0], RELEASES[-1]))


@functools.cache
def schemas(release):
    """Returns each kernel's types, by op and by the first opset of the schema that it serves."""
    [site] = data("ORT_" + release.replace(".", "_"))
    printed = subprocess.check_output(
        [sys.executable, "-S", "-B", pathlib.Path(__file__).with_name("registry.py")],
        env={"PYTHONPATH": os.pathsep.join([str(site), *sys.path]), "ORT_DISABLE_TELEMETRY": "1"},
    )
    registry = json.loads(re.sub(rb'"tensor\((\w+)\)"', rb'"\1"', printed))
    assert registry["version"] == release
    found = {}
    for op, since, kernels in registry["schemas"]:
        found.setdefault(op, {})[since] = kernels
    return found


def served(release):
    own = {op: {at: k for at, k in each.items() if k} for op, each in schemas(release).items()}
    return {op: each for op, each in own.items() if each}


def types_of(*kernel_lists):
    kernels = itertools.chain(*kernel_lists)
    return {name for kernel in kernels for names in kernel.values() for name in names}


def mixes(kernels, constraints):
    slots = (
        [[(name, each) for each in kernel[name]] for name in constraints] for kernel in kernels
    )
    return {frozenset(mix) for each in slots for mix in itertools.product(*each)}


def only_in(ours, theirs):
    """Yields each op, version, type and combination that only one release has, schema by schema."""
    for op, own in ours.items():
        if op not in theirs:
            yield from ((op, "op", at, frozenset(types_of(*own.values()))) for at in own)
            continue
        other = theirs[op]
        shared = own.keys() & other.keys()
        yield from ((op, "version", at, None) for at in own.keys() - shared)
        new = types_of(*own.values()) - types_of(*other.values())
        new = new.union(*(types_of(own[at]) - types_of(other[at]) for at in shared))
        for at in own:
            here = new & types_of(own[at]) - types_of(other.get(at, ()))
            yield from ((op, "type", at, name) for name in here)
            if at in shared:
                constraints = sorted(set.intersection(*map(set, (*own[at], *other[at]))))
                for mix in mixes(own[at], constraints) - mixes(other[at], constraints):
                    if here.isdisjoint(name for _, name in mix):
                        yield op, "combination", at, mix


def history(name):
    return json.loads(data(name)[0].read_bytes())


def told(name, release, change, schemas_of):
    """Yields the history's events in the same form."""
    for event in history(name)["events"]:
        op, kind, types = f"{event['domain']}:{event['op']}", event["kind"], event["types"]
        if (event["release"], event["change"]) != (release, change) or kind == "backend":
            continue
        whats = {"op": [frozenset(types)], "version": [None]}.get(kind, types)
        if kind == "combination":
            slots = {name: each.split("|") for name, each in re.findall(r"(\w+)=([\w|]+)", *types)}
            whats = mixes([slots], slots)
        opsets = [
            at
            for at in schemas(schemas_of)[op]
            if any(span["start"] <= at <= span.get("end", at) for span in event["versions"])
        ]
        assert opsets and whats, event
        yield from itertools.product([op], [kind], opsets, whats)


@pytest.mark.parametrize(("name", "old", "new"), STEPS)
def test_the_arrivals(name, old, new):
    expected = set(only_in(served(new), served(old)))
    assert {"op", "version", "type"} <= {kind for _, kind, _, _ in expected}
    assert set(told(name, new, "arrived", new)) == expected


@pytest.mark.parametrize(("name", "old", "new"), STEPS)
def test_the_losses(name, old, new):
    assert set(told(name, new, "lost", old)) == set(only_in(served(old), served(new)))


@pytest.mark.parametrize(("name", "old", "new"), STEPS)
def test_the_ops_that_fell_behind(name, old, new):
    expected = {
        (op, "op", max(schemas(new)[op]), frozenset())
        for op in served(old)
        if is_current(old, op) and not is_current(new, op)
    }
    assert set(told(name, new, "fell behind", new)) == expected


def is_current(release, op):
    return bool(schemas(release)[op][max(schemas(release)[op])])


@pytest.mark.parametrize("name", ["HISTORY", "UPGRADE"])
def test_nothing_is_in_doubt_after_the_first_release(name):
    later = (event for event in history(name)["events"] if event["release"] != RELEASES[0])
    assert {event["change"] for event in later} == {"arrived", "lost", "fell behind"}


def test_the_first_release_has_every_op_that_is_there():
    first = RELEASES[0]
    assert set(told("HISTORY", first, "first seen", first)) == set(only_in(served(first), {}))


def test_the_trend():
    expected = [
        (release, sum(is_current(release, op) for op in served(release)), len(schemas(release)))
        for release in RELEASES
    ]
    trend = history("HISTORY")["trend"]
    assert [
        (point["release"], point["registered"], point["counted"]) for point in trend
    ] == expected


def test_the_page_has_a_real_loss():
    notes = data("PAGE")[0].read_text("utf-8").partition("## 1.32.0")[2]
    lost = notes.partition("### Lost")[2].partition("###")[0]
    assert "| TensorScatter | cpu | type string at 24+ |" in lost
