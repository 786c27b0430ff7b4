"""Runs Bazel from a test, in a scratch workspace with a server of its own."""

import contextlib
import json
import os
import pathlib
import shlex
import shutil
import subprocess

import pytest

from tests.support import cells, data

# What `bazel test` sets for the test itself, which would mislead a Bazel that the test starts.
_OURS = ("TEST_", "RUNFILES_", "JAVA_RUNFILES", "PYTHON_RUNFILES", "XML_OUTPUT_FILE", "BUILD_")
_NOT_SOURCE = shutil.ignore_patterns(
    ".git", "bazel-*", "user.bazelrc", "__pycache__", ".*_cache", ".hypothesis", ".venv"
)
# The server is gone before Java's optimizing compiler pays off. This halves its CPU time.
_SHORT_LIVED = ("--host_jvm_args=-XX:TieredStopAtLevel=1", "--noidle_server_tasks")

FIXTURES = pathlib.Path(__file__).with_name("scratch")

# The flags that go with each version that we support.
WORLDS = {"9.0.0": [], "7.7.1": ["--noenable_bzlmod"]}


def source_root():
    """Returns the checkout that is being tested."""
    return data("MODULE_FILE")[0].resolve().parent


def checkout(folder):
    """Copies the checkout, as it is now, to a new folder."""
    shutil.copytree(source_root(), folder, ignore=_NOT_SOURCE, symlinks=True)
    return folder


def user_environment():
    """Returns the environment that a user's shell would have."""
    return {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}


class Workspace:
    """A folder that Bazel runs in. Its output base is the folder's sibling."""

    def __init__(self, root, version="9.0.0"):
        self.root = pathlib.Path(root)
        self.version = version
        self.output_base = self.root.with_name("output_base_" + self.root.name.replace(" ", "_"))
        startup = [f"--output_base={self.output_base}", *_SHORT_LIVED]
        self.command = [str(source_root() / "bazelw"), *startup]
        self.environment = user_environment() | {"USE_BAZEL_VERSION": version}

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def serve_observe(self):
        """`NAME_observe` starts the workspace's `bazelw`, which this points to the same server."""
        flags = shlex.join(WORLDS[self.version])
        script = (
            'while [ "${1#--}" != "$1" ]; do startup="$startup $1"; shift; done\n'
            f'command=$1\nshift\nexec {shlex.join(self.command)} $startup "$command" {flags} "$@"\n'
        )
        self.write("bazelw", "#!/bin/sh\n" + script)
        (self.root / "bazelw").chmod(0o755)

    def copy_fixtures(self, package, files):
        """Replaces a package by files of `scratch`, given as a dict from new names to theirs."""
        shutil.rmtree(self.root / package, ignore_errors=True)
        for name, fixture in files.items():
            self.write(f"{package}/{name}", (FIXTURES / fixture).read_bytes())

    def states(self, file):
        """Returns the state of each cell of a CSV report, by `OP BACKEND`."""
        return {" ".join(key): cell["state"] for key, cell in cells(self.read(file)).items()}

    def run(self, command, *arguments):
        """Runs Bazel. The result's `stdout` has the standard error too."""
        flags = WORLDS[self.version]
        ended = subprocess.run(
            [*self.command, command, *flags, *map(str, arguments)],
            cwd=self.root,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if ended.returncode == 127 and not os.environ.get("CI"):
            pytest.skip(f"Bazel {self.version} is not to be had here")
        return ended

    def ok(self, *arguments):
        ended = self.run(*arguments)
        assert ended.returncode == 0, ended.stdout
        return ended.stdout

    def fails(self, *arguments):
        ended = self.run(*arguments)
        assert ended.returncode != 0, ended.stdout
        assert "Traceback" not in ended.stdout or ".bzl" in ended.stdout, ended.stdout
        return ended.stdout

    def spawns(self, *arguments):
        """Builds, and returns the log entry of each action that ran or came from a cache."""
        log = self.output_base.with_suffix(".log.json")
        self.ok("build", f"--execution_log_json_file={log}", *arguments)
        return spawns_in(log)


def spawns_in(log):
    """Returns the entries of an execution log."""
    return json.loads("[" + log.read_text(encoding="utf-8").replace("\n}{", "\n},{") + "]")


@contextlib.contextmanager
def workspace(root, version="9.0.0"):
    """Yields a workspace, and then ends its server and removes what it built."""
    scratch = Workspace(root, version)
    try:
        yield scratch
    finally:
        scratch.run("clean", "--expunge")
