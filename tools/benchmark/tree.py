"""The row that reads a real ONNX Runtime tree, beside the first release."""

import os
import pathlib
import shutil
import subprocess
import sys
from collections.abc import Iterator

from benchmark.bench import Bench
from benchmark.measure import Command, Figure, cost, median_of, within


def row(bench: Bench) -> Iterator[Figure]:
    """Both run precompiled, on one copy of the tree, and write the layout `kernels`."""
    flags = bench.flags
    if not (flags.tree and flags.first_release):
        yield Figure("time", "not measured: give --tree and --first-release")
        return
    tree = shutil.copytree(
        flags.tree, bench.folder / "tree", symlinks=True, ignore=shutil.ignore_patterns(".git")
    )
    checkout = pathlib.Path(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    ours = [*_report(bench, checkout, "today"), "--preset=onnxruntime"]
    first = [*_report(bench, flags.first_release, "first"), "--kernels-format=cpp"]
    _remove_what_is_refused(first, tree)
    costs = median_of(9, lambda: cost(ours, tree), lambda: cost(first, tree))
    yield within("time", *costs, target=3)


def _report(bench: Bench, checkout: pathlib.Path, name: str) -> Command:
    package = shutil.copytree(checkout / "tools/opcov", bench.folder / name / "opcov")
    python = ["env", f"PYTHONPATH={package.parent}:{bench.flags.site}", bench.flags.python, "-S"]
    cost([*python, "-m", "compileall", "-q", package])
    inputs = "--kernels=.", f"--declared={bench.flags.schemas}", "--layout=kernels"
    return [*python, "-m", "opcov", "report", *inputs, f"--output={bench.folder / name}.md"]


def _remove_what_is_refused(command: Command, tree: pathlib.Path) -> None:
    """The first release stops at a header of ONNX Runtime 1.30, and cannot exclude a file."""
    while (ended := subprocess.run(command, cwd=tree, capture_output=True, text=True)).returncode:
        refused = tree / ended.stderr.splitlines()[-2].partition(":")[0]
        if not (os.path.isfile(refused) and refused.resolve().is_relative_to(tree.resolve())):
            raise SystemExit(ended.stderr)
        print(f"Left out of the copy: {refused.relative_to(tree)}", file=sys.stderr)
        refused.unlink()
