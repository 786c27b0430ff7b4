"""From a request to the table of its probes' outcomes."""

import contextlib
import csv
import functools
import io
import os
import pathlib
import re
import signal
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from opcov.inputs import plugins
from opcov.model import masking
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.ops import OpKey
from opcov.plugin.probes import Batch, ProbeEnding, ProbeHeading, Prober, Target
from opcov.probe.pool import Limits, Pool

_COLUMNS = "name", "backend", "domain", "op", "opset", "types", "outcome", "reason"
# Each worker has a core. The libraries read these when they are imported.
_THREADS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"


class ProbeRequest(NamedTuple):
    """What to probe.

    Attributes:
        target: The backend or device, as the prober takes it.
        name: What the table calls it. By default, the target's own name.
        ops: Only these, if there are any.
        shard: Which part of the batches to run, from 0, and of how many parts.
        schemas: Only the batches of these, if it is given.
    """

    target: str
    name: str = ""
    ops: Sequence[str] = ()
    shard: tuple[int, int] = (0, 1)
    schemas: Collection[tuple[OpKey, int]] | None = None


def measure(
    prober: Prober, request: ProbeRequest, limits: Limits, show: Callable[[str], None]
) -> bytes:
    """Runs the probes and returns their table, which is the same however many workers ran."""
    for variable in _THREADS:
        os.environ.setdefault(variable, "1")
    show("Making the probes")
    if prober.prepare:
        prober.prepare()
    target = Target(request.target, functools.partial(plugins.import_module, kind=prober.flag))
    place = f"{prober.flag} {request.target}"
    pool = Pool(place, lambda: prober.open(target), functools.partial(_chosen, request), limits)
    ended: list[tuple[ProbeHeading, ProbeEnding]] = []
    with _interruptible(), contextlib.closing(pool.run()) as running:
        for heading, verdict in running:
            ended.append((heading, verdict))
            show(f"{100 * pool.done // pool.total}%, {len(ended):,} probes: {heading.op}")
    name = request.name or pathlib.PurePath(request.target).name.removesuffix(".py")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*_COLUMNS, *prober.axes])
    masked = functools.cache(masking.masked)
    for of, verdict in sorted(ended, key=lambda each: _order(each[0])):
        row = of.name, name, of.domain, of.op, of.opset, of.types
        writer.writerow([*row, verdict.outcome, masked(verdict.reason), *of.axes])
    return text.getvalue().encode(errors="replace")


def shard(text: str) -> tuple[int, int]:
    """Reads `2/4`, the second of four parts."""
    found = re.fullmatch(r"(\d+)/(\d+)", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise ValueError(f"{text!r} is not a part and the number of parts, such as 2/4")
    return int(found[1]) - 1, int(found[2])


def _order(heading: ProbeHeading) -> tuple[str, str, int, str]:
    return heading.domain, heading.op, int(heading.opset or 0), heading.name


def _chosen(request: ProbeRequest, batches: Sequence[Batch]) -> Sequence[Batch]:
    known = {name.lower(): name for batch in batches for name in batch.names}
    for op in request.ops:
        if op.lower() not in known:
            problem = f"there is no op {excerpt(op)} to probe"
            raise InputError("--op", problem, choose_among(op, sorted(known.values()), 10))
    if wanted := {op.lower() for op in request.ops}:
        batches = [each for each in batches if wanted.intersection(map(str.lower, each.names))]
    if request.schemas is not None:
        batches = [each for each in batches if each.schema in request.schemas]
    index, count = request.shard
    return batches[index::count]


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """Lets a request to stop unwind as Ctrl-C does, and a write to a dead worker just fail."""
    handlers = {
        signal.SIGTERM: signal.signal(signal.SIGTERM, signal.default_int_handler),
        signal.SIGHUP: signal.signal(signal.SIGHUP, signal.default_int_handler),
        signal.SIGPIPE: signal.signal(signal.SIGPIPE, signal.SIG_IGN),
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
