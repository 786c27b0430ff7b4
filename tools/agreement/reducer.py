"""`opcov reduce` against the tree's own reducer, on each config in its test data.

Both reduce the CPU and CUDA tables, with and without types, for a minimal and an extended minimal
build. Ours also runs with the installed onnx's schemas as declarations.

Entries that theirs keeps for an empty config are those that it cannot read. They are counted apart.
"""

import argparse
import collections
import itertools
import os
import pathlib
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov import kernels

_CORE = pathlib.Path("onnxruntime/core")
_OVERRIDES = _CORE / "providers/op_kernel_type_control_overrides.inc"
_ADDED_OPS = _CORE / "optimizer/layout_transformation/layout_transformation_potentially_added_ops.h"
_Kept = collections.Counter[kernels.Kernel]


class _Build(NamedTuple):
    kept: _Kept
    overrides: str


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the comparison's flags."""
    parser.add_argument(
        "configs", nargs="*", type=pathlib.Path, help="other configs, in their place"
    )


def run(flags: argparse.Namespace) -> int:
    """Prints a row for each config and kind of build, and each kernel that differs."""
    tree = flags.tree.resolve()
    configs = flags.configs or sorted((tree / "onnxruntime/test/testdata").rglob("*.config"))
    with tempfile.TemporaryDirectory() as folder:
        schemas, empty = pathlib.Path(folder, "schemas.json"), pathlib.Path(folder, "empty.config")
        _python(
            tree, "-m", "opcov", "dump", "onnx", "--only=schemas.json", f"--output-dir={folder}"
        )
        empty.touch()
        unread = _reduce(tree, empty, schemas, types=False, extended=False)[0].kept
        print(f"Theirs cannot read {unread.total()} entries, and keeps them whatever the config.\n")
        print("| Config | Types | Extended | Theirs | Ours | With declarations | Overrides |")
        print("|---|---|---|--:|--:|--:|---|")
        agreed = []
        for config, types, extended in itertools.product(configs, (True, False), (False, True)):
            builds = _reduce(tree, config.resolve(), schemas, types=types, extended=extended)
            agreed.append(_compare(f"{config.name} | {types} | {extended}", builds, unread))
    return int(not all(agreed))


def _reduce(
    tree: pathlib.Path, config: pathlib.Path, schemas: pathlib.Path, *, types: bool, extended: bool
) -> list[_Build]:
    """Returns theirs, ours, and ours with declarations."""
    with tempfile.TemporaryDirectory() as folder:
        _python(
            tree,
            *("tools/ci_build/reduce_op_kernels.py", str(config), "--use_cuda"),
            f"--cmake_build_dir={folder}",
            *["--enable_type_reduction"] * types,
            *["--is_extended_minimal_build_or_higher"] * extended,
        )
        outputs = [pathlib.Path(folder, name) for name in ("op_reduction.generated", "a", "b")]
        tables = sorted(path.relative_to(outputs[0]) for path in outputs[0].rglob("*.cc"))
        for output, more in zip(outputs[1:], ([], [f"--declared={schemas}"]), strict=True):
            _python(
                tree,
                *("-m", "opcov", "reduce", f"--config={config}", f"--output-dir={output}", *more),
                *("--kernels", *map(str, tables), f"--type-control={_OVERRIDES}"),
                *["--ignore-types"] * (not types),
                *[f"--extended-minimal={_ADDED_OPS}"] * extended,
            )
        return [
            _Build(_Kept(_kept(output, tables)), (output / _OVERRIDES).read_text())
            for output in outputs
        ]


def _compare(row: str, builds: Sequence[_Build], unread: _Kept) -> bool:
    theirs, ours, declared = (build.kept - unread for build in builds)
    same = len({build.overrides for build in builds}) == 1
    counts = " | ".join(str(each.total()) for each in (theirs, ours, declared))
    print(f"| {row} | {counts} | {'same' if same else 'differ'} |")
    differences = {
        "only theirs": theirs - ours,
        "only ours": ours - theirs,
        "lost with declarations": theirs - declared,
    }
    for words, found in differences.items():
        for kernel in found:
            name = f"{kernel.backend} {kernel.op}({kernel.start_version}) {' '.join(kernel.types)}"
            print(f"  {words}: {name}")
    return same and not any(differences.values())


def _kept(folder: pathlib.Path, tables: Iterable[pathlib.Path]) -> Iterator[kernels.Kernel]:
    for table in tables:
        for piece in kernels.split(folder / table):
            if isinstance(piece, kernels.Entry):
                yield from piece.kernels


def _python(folder: pathlib.Path, *arguments: str) -> None:
    """Runs Python in a folder, with this process's packages, and shows its words if it fails."""
    ended = subprocess.run(
        [sys.executable, "-B", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        capture_output=True,
        text=True,
        check=False,
    )
    if ended.returncode:
        sys.exit(ended.stderr[-2000:])
