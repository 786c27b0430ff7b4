"""Runs every ONNX node test on every backend and rewrites expected_failures.bzl and .csv."""

import argparse
import os
import platform
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.onnx_backends.backends import NAMES
from tests.onnx_backends.environment import PINNED, VARIANTS
from tests.onnx_backends.expectations import (
    LISTS,
    UPDATE_COMMAND,
    Lists,
    classify,
    render,
    render_manifest,
)
from tests.onnx_backends.locate import all_models
from tests.onnx_backends.survey import survey


def measure(models: Mapping[str, Path]) -> Lists:
    """Sorts the cases into the lists. Exits if the harness itself fails on any."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        surveys = {
            backend: [pool.submit(survey, backend, models, env) for env in (PINNED, *VARIANTS)]
            for backend in NAMES
        }
    lists: Lists = {name: {backend: {} for backend in NAMES} for name in LISTS}
    for backend, futures in surveys.items():
        for case in models:
            runs = [future.result()[case] for future in futures]
            if entry := classify(runs):
                name, reason = entry
                lists[name][backend][case] = reason
    return lists


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the runfiles path of any one model.onnx")
    args = parser.parse_args(argv)
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        sys.exit("The list describes Linux x86-64. Run this command there.")
    workspace = os.environ.get("BUILD_WORKSPACE_DIRECTORY")
    if not workspace:
        sys.exit(f"BUILD_WORKSPACE_DIRECTORY is not set. Run: {UPDATE_COMMAND}")

    models = all_models(args.model)
    print(f"Running {len(models)} cases on {len(NAMES)} backends.", flush=True)
    lists = measure(models)
    draft = Path(workspace, "tests/onnx_backends/expected_failures.tmp")
    for suffix, text in {".bzl": render(lists), ".csv": render_manifest(lists)}.items():
        draft.write_text(text, encoding="utf-8")
        draft.replace(draft.with_suffix(suffix))
    for backend in NAMES:
        counts = {name: len(lists[name][backend]) for name in LISTS}
        listed = ", ".join(f"{count} in {name}" for name, count in counts.items())
        print(f"{backend}: {len(models) - sum(counts.values())} pass, {listed}")


if __name__ == "__main__":
    main(sys.argv[1:])
