"""The row that makes one dimension of the inputs ten times as large."""

import functools
import json
import pathlib
from collections.abc import Callable, Iterator

from benchmark.bench import Bench
from benchmark.measure import Figure, median_of, memory_within, within
from benchmark.project import junit_case, write_junit, write_lines

# Writes inputs of some size to a folder, and returns the arguments of the command to measure.
_Work = Callable[[Bench, pathlib.Path, int], list[str]]


def row(bench: Bench) -> Iterator[Figure]:
    """The smaller job of each pair is large enough that starting up is not most of it."""
    for name, (work, size) in _DIMENSIONS.items():
        large, small = (
            functools.partial(bench.opcov, *work(bench, bench.folder / f"{name}{n}", n))
            for n in (size * 10, size)
        )
        costs = median_of(3, large, small)
        yield within(f"time, {size * 10:,} {name}", *costs, target=11)
        yield memory_within(f"memory, {size * 10:,} {name}", *costs, target=11)


def _attempts(field: str, bench: Bench, folder: pathlib.Path, count: int) -> list[str]:
    label = "//t:ops__op__Add__backend__cpu"
    events: list[object] = []
    for number in range(1, count + 1):
        # Each shard has cases of its own, while each run repeats the same ones.
        shard = number if field == "shard" else 0
        cases = [junit_case(f"t{shard}_{case}") for case in range(10)]
        xml = write_junit(folder / f"{number}.xml", cases)
        ended = {
            "status": "PASSED",
            "testActionOutput": [{"name": "test.xml", "uri": xml.as_uri()}],
        }
        events.append({"id": {"testResult": {"label": label, field: number}}, "testResult": ended})
    summary = {"id": {"testSummary": {"label": label}}, "testSummary": {"overallStatus": "PASSED"}}
    events += [summary, {"id": {"buildFinished": {}}, "lastMessage": True}]
    return _report(f"--results={write_lines(folder / 'events.json', [*map(json.dumps, events)])}")


def _cases(bench: Bench, folder: pathlib.Path, count: int) -> list[str]:
    cases = [
        junit_case(f"t{n}__op__Op{n % 200}", "" if n % 7 else f"off by {n}") for n in range(count)
    ]
    return _report(f"--results=cpu={write_junit(folder / 'results.xml', cases)}")


def _backends(bench: Bench, folder: pathlib.Path, count: int) -> list[str]:
    rows = [f"Op{op},gpu{backend},{op % 9 + 1}," for op in range(500) for backend in range(count)]
    return _report(f"--kernels={write_lines(folder / 'k.csv', ['op,backend,start,end', *rows])}")


def _versions(bench: Bench, folder: pathlib.Path, count: int) -> list[str]:
    old, new = (_saved(bench, folder / type_, 100, count, type_) for type_ in ("int8", "int8;half"))
    return ["diff", old, new, "--output=diff.md"]


def _reports(bench: Bench, folder: pathlib.Path, count: int) -> list[str]:
    saved = [_saved(bench, folder / str(n), 300 + n, 3, "int8") for n in range(2)]
    return ["history", *(f"r{n}={saved[n % 2]}" for n in range(count)), "--output=history.md"]


def _saved(bench: Bench, folder: pathlib.Path, ops: int, versions: int, types: str) -> str:
    numbers = range(1, versions + 1)
    declared = [f"Op{op},{' '.join(map(str, numbers))}" for op in range(ops)]
    kernels = [f"Op{op},{at},{at},{types}" for op in range(ops) for at in numbers]
    bench.opcov(
        "report",
        f"--declared={write_lines(folder / 'ops.csv', ['op,versions', *declared])}",
        f"--kernels=cpu={write_lines(folder / 'k.csv', ['op,start,end,types', *kernels])}",
        f"--output={folder / 'report.pb'}",
    )
    return str(folder / "report.pb")


def _report(*inputs: str) -> list[str]:
    return ["report", *inputs, "--output=report.md"]


_DIMENSIONS: dict[str, tuple[_Work, int]] = {
    "shards": (functools.partial(_attempts, "shard"), 500),
    "runs": (functools.partial(_attempts, "run"), 500),
    "versions": (_versions, 20),
    "backends": (_backends, 20),
    "cases": (_cases, 5000),
    "reports": (_reports, 10),
}
