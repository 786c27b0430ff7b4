"""This checkout and the first release, installed alike, to be compared."""

import os
import pathlib
import shutil

from benchmark.bench import Bench
from benchmark.measure import Command, cost

FIRST_RELEASE = "2e7da1f65165252b0a86b08d1284d55df5e88e68"


def installed(bench: Bench) -> tuple[Command, Command]:
    """Returns the commands that start today's opcov and the first release, both precompiled."""
    checkout = pathlib.Path(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    today, first = bench.folder / "today", bench.folder / "first"
    if not today.exists():
        shutil.copytree(checkout / "tools/opcov", today / "tools/opcov")
        archive = bench.folder / "first.tar"
        cost(["git", "archive", f"--output={archive}", FIRST_RELEASE, "tools/opcov"], checkout)
        shutil.unpack_archive(archive, first)
    return _command(bench, today / "tools"), _command(bench, first / "tools")


def _command(bench: Bench, folder: pathlib.Path) -> Command:
    python = ["env", f"PYTHONPATH={folder}:{bench.flags.site}", bench.flags.python, "-S"]
    cost([*python, "-m", "compileall", "-q", folder])
    return [*python, "-m", "opcov"]
