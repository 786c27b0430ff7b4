import os

import pytest

from tests.adoption.consumer import PYTHON, Consumer, Release, run
from tests.e2e.workspace import checkout, source_root, workspace


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    repository = checkout(folder / "rules_opcov")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Release"], ["rev-parse", "HEAD"]):
        commit = run(
            "git", *identity, *command, cwd=repository, env={"GIT_CONFIG_GLOBAL": os.devnull}
        )
    sha256, name = run(repository / "tools/dev/release", folder).split()
    return Release(repository, commit.strip(), folder / name, sha256)


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    """A folder of the locked wheels."""
    folder = tmp_path_factory.mktemp("wheels")
    lock = source_root() / "tools/requirements/runtime.txt"
    run(PYTHON, "-m", "pip", "download", "--requirement", lock, "--dest", folder)
    return folder


@pytest.fixture(scope="session")
def consumer(request, release, tmp_path_factory):
    """Its parameter is the version of Bazel. The tests of one version run together."""
    with workspace(tmp_path_factory.mktemp("consumer") / "project", request.param) as bazel:
        yield Consumer(bazel, release)
