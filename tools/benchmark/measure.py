"""Times whole processes, and holds the figures against their targets."""

import pathlib
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

SCRIPTS = pathlib.Path(__file__).parent / "scripts"

Command = Sequence[str | pathlib.Path]


class Cost(NamedTuple):
    """What a process took: time on the clock, and memory at its peak."""

    seconds: float
    megabytes: float


class Figure(NamedTuple):
    """One line of the results. With no target, it holds."""

    what: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    holds: bool = True


def cost(command: Command, folder: pathlib.Path | None = None) -> Cost:
    """Runs a command, which must succeed."""
    timed: Command = [sys.executable, "-I", "-S", SCRIPTS / "timer.py", *command]
    ended = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
    if ended.returncode:
        raise SystemExit(f"{command[0]} exited with {ended.returncode}:\n{ended.stderr}")
    seconds, peak = map(float, ended.stdout.split())
    return Cost(seconds, peak / 1e6)


def median_of(
    count: int, ours: Callable[[], Cost], baseline: Callable[[], Cost]
) -> tuple[Cost, Cost]:
    """Runs the two jobs in turn, and returns the round in which the ratio of times is the median.

    Each job's fastest run would favour the shorter job, which fits into a quiet moment more often.
    """
    rounds = [(ours(), baseline()) for _ in range(count)]
    return sorted(rounds, key=lambda costs: costs[0].seconds / costs[1].seconds)[count // 2]


def faster(what: str, ours: Cost, baseline: Cost, target: float = 0) -> Figure:
    """Compares times, where ours is to be at least `target` times faster."""
    ratio = baseline.seconds / ours.seconds
    wanted = f"{target:g}x faster" if target else ""
    return Figure(
        what, _time(ours), _time(baseline), f"{ratio:.1f}x faster", wanted, ratio >= target
    )


def within(what: str, ours: Cost, baseline: Cost, target: float = 0) -> Figure:
    """Compares times, where ours is to take at most `target` times as long."""
    return _at_most(
        Figure(what, _time(ours), _time(baseline)), ours.seconds / baseline.seconds, target
    )


def memory_within(what: str, ours: Cost, baseline: Cost, target: float = 0) -> Figure:
    """Compares memory, where ours is to take at most `target` times as much."""
    figure = Figure(what, _memory(ours), _memory(baseline))
    return _at_most(figure, ours.megabytes / baseline.megabytes, target)


def memory_under(what: str, ours: Cost, megabytes: int) -> Figure:
    """Holds our memory against a limit."""
    target = f"under {megabytes:,} MB"
    return Figure(what, _memory(ours), target=target, holds=ours.megabytes < megabytes)


def _at_most(figure: Figure, ratio: float, target: float) -> Figure:
    figure = figure._replace(ratio=f"{ratio:.2f}x")
    return (
        figure._replace(target=f"at most {target:g}x", holds=ratio <= target) if target else figure
    )


def _time(taken: Cost) -> str:
    return f"{taken.seconds:.3g} s"


def _memory(taken: Cost) -> str:
    return f"{taken.megabytes:,.0f} MB"
