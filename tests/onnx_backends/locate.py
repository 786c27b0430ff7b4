"""Finds the models in the runfiles."""

from pathlib import Path

import runfiles


def locate(paths: list[str]) -> list[Path]:
    """Resolves runfiles paths. Outside Bazel, a path is taken as it is."""
    files = runfiles.Create()
    return [Path((files and files.Rlocation(path, source_repo="")) or path) for path in paths]


def all_models(one_model: str) -> dict[str, Path]:
    """The models of every case, by name, given the runfiles path of any one."""
    [model] = locate([one_model])
    if not model.is_file():
        raise FileNotFoundError(f"{one_model}: no such model in the runfiles")
    return {path.parent.name: path for path in sorted(model.parent.parent.glob("*/model.onnx"))}
