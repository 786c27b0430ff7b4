"""This checkout and an earlier release, installed alike, to be compared."""

import os
import pathlib
import shutil

from benchmark.bench import Bench
from benchmark.measure import Command, cost

BASELINE = "0b679aef92000c88688128e928b94d4141f1c829"


def installed(bench: Bench) -> tuple[Command, Command]:
    """Returns the commands that start today's opcov and the release, both precompiled."""
    checkout = pathlib.Path(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    today, release = bench.folder / "today", bench.folder / "release"
    if not today.exists():
        shutil.copytree(checkout / "tools/opcov", today / "tools/opcov")
        archive = bench.folder / "release.tar"
        cost(["git", "archive", f"--output={archive}", BASELINE, "tools/opcov"], checkout)
        shutil.unpack_archive(archive, release)
    return _command(bench, today / "tools"), _command(bench, release / "tools")


def _command(bench: Bench, folder: pathlib.Path) -> Command:
    python = ["env", f"PYTHONPATH={folder}:{bench.flags.site}", bench.flags.python, "-S"]
    cost([*python, "-m", "compileall", "-q", folder])
    return [*python, "-m", "opcov"]
