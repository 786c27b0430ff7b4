"""The row that reads a real ONNX Runtime tree, beside the first release."""

import json
import os
import pathlib
import shutil
import subprocess
import sys
from collections.abc import Iterator

from benchmark import releases
from benchmark.bench import Bench
from benchmark.measure import Command, Figure, cost, median_of, within
from benchmark.project import write_lines


def row(bench: Bench) -> Iterator[Figure]:
    """Both run precompiled, on one copy of the tree, and write the layout `kernels`."""
    flags = bench.flags
    if not flags.tree:
        yield Figure("time", "not measured: give --tree")
        return
    tree = shutil.copytree(
        flags.tree, bench.folder / "tree", symlinks=True, ignore=shutil.ignore_patterns(".git")
    )
    report = "report", "--kernels=.", f"--declared={_schemas(bench)}", "--layout=kernels"
    output = f"--output={bench.folder / 'kernels.md'}"
    ours, first = ([*opcov, *report, output] for opcov in releases.installed(bench))
    ours.append("--preset=onnxruntime")
    first.append("--kernels-format=cpp")
    _remove_what_is_refused(first, tree)
    costs = median_of(9, lambda: cost(ours, tree), lambda: cost(first, tree))
    yield within("time", *costs, target=3)


def _schemas(bench: Bench) -> pathlib.Path:
    """Returns the dump of ONNX's schemas, less a field that the first release refuses."""

    def known(fields: dict[str, object]) -> dict[str, object]:
        return {name: value for name, value in fields.items() if name not in ("optional", "traits")}

    dump = json.loads(bench.flags.schemas.read_bytes(), object_hook=known)
    return write_lines(bench.folder / "schemas.json", [json.dumps(dump)])


def _remove_what_is_refused(command: Command, tree: pathlib.Path) -> None:
    """The first release stops at a header of ONNX Runtime 1.30, and cannot exclude a file."""
    while (ended := subprocess.run(command, cwd=tree, capture_output=True, text=True)).returncode:
        refused = tree / ended.stderr.splitlines()[-2].partition(":")[0]
        if not (os.path.isfile(refused) and refused.resolve().is_relative_to(tree.resolve())):
            raise SystemExit(ended.stderr)
        print(f"Left out of the copy: {refused.relative_to(tree)}", file=sys.stderr)
        refused.unlink()
