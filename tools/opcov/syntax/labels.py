"""Bazel's labels and paths, spelled the same in every Bazel version and every checkout."""

import collections
import functools
import re
from collections.abc import Collection
from typing import Any

_LABEL = re.compile(r"(?:@@?(?P<repo>[^/:]*))?//(?P<package>[^:]*)(?::(?P<name>.+))?")
_REPO_ALONE = re.compile(r"@@?(?P<repo>[\w.+~-]+)")
_EXEC_PATH = re.compile(r"(?:bazel-out/[^/]+/bin/)?(?:external/(?P<repo>[^/]+)/)?(?P<rest>.*)")


def normal_label(text: str) -> str:
    """Returns `//package:name` or `@repo//package:name`, however the label was spelled.

    Raises:
        ValueError: It is not a label.
    """
    package, _, name = text.partition(":")
    if not name:
        repo, folder, name = _parts(text)
        package = f"@{repo}//{folder}"
    return f"{_normal_package(package)}:{name}"


def from_bazel(text: str) -> str:
    """Mends a name in Bazel's JSON, which often has a character for each byte of its UTF-8."""
    try:
        return text if text.isascii() else text.encode("latin-1").decode()
    except UnicodeError:
        return text


def test_fields(label: str) -> dict[str, Any]:
    """Returns what a `Test` or a `Result` has in place of the parts of a normal label."""
    package, _, name = label.partition(":")
    folder = _folder(package)
    return {"label": label, "name": name, "id": f"{folder}/{name}".lstrip("/"), "folder": folder}


@functools.lru_cache
def label_path(label: str) -> str:
    """Returns the `normal_path` of the file that a label names."""
    repo, package, name = _parts(label)
    return "/".join(filter(None, (repo and f"external/{repo}", package, name)))


def normal_path(exec_path: str) -> str:
    """Returns a file's path in its workspace, or under `external/REPO`, generated or not."""
    match = _EXEC_PATH.match(exec_path)
    assert match
    return (
        f"external/{_repo_name(match['repo'])}/{match['rest']}" if match["repo"] else match["rest"]
    )


def namesakes(listed: Collection[str], reported: Collection[str]) -> dict[str, list[str]]:
    """Finds what build events may call the tests that a list names by a `repo_name`.

    A list has `@rt//t:x` where the events have the module's own name, as in `@my_runtime//t:x`,
    and neither says that the two are one.

    Args:
        listed: The normal labels of the tests.
        reported: Those of the results.

    Returns:
        For each test of a repository that has no result, the results of no listed test that have
        its package and name.
    """
    repos = {label.partition("//")[0] for label in reported} | {""}
    strays = collections.defaultdict(list)
    for label in sorted({*reported} - {*listed}):
        strays[label.partition("//")[2]].append(label)
    parts = ((label, *label.partition("//")) for label in sorted(listed))
    return {
        label: strays[rest]
        for label, repo, _, rest in parts
        if repo not in repos and rest in strays
    }


@functools.lru_cache
def _normal_package(text: str) -> str:
    repo, package, _ = _parts(f"{text}:.")
    return f"{'@' + repo if repo else ''}//{package}"


@functools.lru_cache
def _folder(package: str) -> str:
    return label_path(f"{package}:.")[:-2]


def _parts(label: str) -> tuple[str, str, str]:
    if short := _REPO_ALONE.fullmatch(label):
        label += f"//:{_repo_name(short['repo'])}"
    match = _LABEL.fullmatch(label)
    name = match and (match["name"] or match["package"].rpartition("/")[2])
    if not (match and name):
        raise ValueError(label)
    return _repo_name(match["repo"] or ""), match["package"], name


@functools.lru_cache
def _repo_name(canonical: str) -> str:
    """A module's canonical name is `module+`, and an extension's repo is `module++ext+repo`."""
    parts = re.split("[+~]", canonical)
    return parts[-1] if len(parts) > 2 else parts[0]
