"""Measures opcov beside its baselines, and prints a Markdown table. See docs/performance.md.

It exits with 1 if a target is missed.

example:
  bazel run //tools/benchmark -- --row cpp --row startup
"""

import argparse
import contextlib
import os
import pathlib
import platform
import sys
import tempfile

from benchmark.bench import Bench
from benchmark.rows import ROWS

# Flags for files in the runfiles, which the BUILD file fills in.
_SUPPLIED = (
    "opcov onnx-opcov python site onnx-site node-model report schemas probes-script "
    "native-functions browser-site".split()
)


def main() -> int:
    """Runs the chosen rows, and returns the exit code."""
    runfiles = pathlib.Path(os.environ["RUNFILES_DIR"])
    parser = argparse.ArgumentParser(
        "benchmark", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--row", action="append", choices=ROWS, help="by default, all of them")
    parser.add_argument("--seed", type=int, default=1, help="what the inputs are made from")
    typed_in = pathlib.Path(os.environ.get("BUILD_WORKING_DIRECTORY", ""))
    parser.add_argument(
        "--tree", type=typed_in.joinpath, help="for the row `tree`: a checkout of ONNX Runtime"
    )
    for name in _SUPPLIED:
        parser.add_argument(f"--{name}", type=runfiles.joinpath, help=argparse.SUPPRESS)
    flags = parser.parse_args()
    # Or opcov would leave the scratch folder for the one that `bazel run` was typed in.
    os.environ.pop("BUILD_WORKING_DIRECTORY", None)

    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, seed {flags.seed}\n")
    print("| Row | Figure | Ours | Baseline | Ratio | Target | Holds |\n" + "|---" * 7 + "|")
    missed = False
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as cleanup:
        bench = Bench(flags, pathlib.Path(folder), cleanup)
        for row in flags.row or ROWS:
            for figure in ROWS[row](bench):
                verdict = figure.target and ("yes" if figure.holds else "**no**")
                print(
                    f"| `{row}` |", *(f"{text} |" for text in (*figure[:-1], verdict)), flush=True
                )
                missed |= not figure.holds
    return int(missed)


sys.exit(main())
