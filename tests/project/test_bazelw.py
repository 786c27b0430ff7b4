"""Which Bazel `./bazelw` picks, on machines that have only stand-ins for it."""

import shutil
import subprocess

import pytest

from tests.support import data

ECHO = '#!/bin/sh\nif [ "$1" = --version ]; then echo bazel 9.0.0; else echo "${0##*/}" "$#"; fi\n'
CONDA = """#!/bin/sh
echo "$@" >> "$HOME/installs"
mkdir -p "$5/bin" && cp "$HOME/echo" "$5/bin/bazel-real"
"""


@pytest.fixture
def bazelw(tmp_path):
    def script(path, text):
        path.write_text(text)
        path.chmod(0o755)

    tools = tmp_path / "bin"
    tools.mkdir()
    for name in "cat cp dirname mkdir rm touch".split():
        (tools / name).symlink_to(shutil.which(name))
    script(tmp_path / "echo", ECHO)

    def run(*installed, **variables):
        for name in installed:
            script(tools / name, ECHO if name.startswith("bazel") else CONDA)
        return subprocess.run(
            [data("BAZELW")[0], "build", "two words"],
            env={"PATH": str(tools), "HOME": str(tmp_path), **variables},
            capture_output=True,
            text=True,
        )

    return run


def test_the_users_own_comes_first(bazelw):
    assert bazelw("bazel", "conda").stdout == "bazel 2\n"
    assert bazelw("bazelisk").stdout == "bazelisk 2\n"


@pytest.mark.parametrize("conda", ["micromamba", "mamba", "conda"])
def test_the_pinned_version_is_installed_once(bazelw, tmp_path, conda):
    assert [bazelw(conda).stdout for _ in range(2)] == ["bazel-real 3\n"] * 2
    [install] = (tmp_path / "installs").read_text().splitlines()
    assert install.endswith("--channel conda-forge bazel=9.0.0")


def test_a_bazel_of_another_version_is_passed_over(bazelw):
    assert bazelw("bazel", "conda", USE_BAZEL_VERSION="9.0.0").stdout == "bazel 2\n"
    assert bazelw(USE_BAZEL_VERSION="7.7.1").stdout == "bazel-real 3\n"


def test_with_nothing_it_says_what_to_install(bazelw):
    ended = bazelw()
    assert ended.returncode == 127
    assert "bazelisk" in ended.stderr
    assert "micromamba" in ended.stderr
