"""What the rows share: the programs to run, and the inputs, each made when first needed."""

import argparse
import contextlib
import functools
import os
import pathlib
import shutil
import subprocess
import sys

from benchmark import workspace
from benchmark.measure import SCRIPTS, Command, Cost, cost
from benchmark.project import Project


class Bench:
    """One run of the benchmark.

    Attributes:
        flags: The command line, with the files that Bazel supplies.
        folder: Where to put inputs and outputs.
    """

    def __init__(
        self, flags: argparse.Namespace, folder: pathlib.Path, cleanup: contextlib.ExitStack
    ) -> None:
        self.flags, self.folder, self._cleanup = flags, folder, cleanup

    def opcov(self, *arguments: str | pathlib.Path) -> Cost:
        """Runs opcov through the launcher that actions use."""
        return cost([self.flags.opcov, *arguments], self.folder)

    def script(self, name: str | pathlib.Path, *arguments: str | pathlib.Path) -> Cost:
        """Runs a baseline with opcov's own interpreter and packages."""
        return self._python(self.flags.python, self.flags.site, [SCRIPTS / name, *arguments])

    def onnx_load(self, path: pathlib.Path) -> Cost:
        """Runs the baseline that loads a model, or a folder of them, with the onnx package."""
        return self.onnx_script("load_models.py", path)

    def onnx_script(self, name: str, path: pathlib.Path) -> Cost:
        """Runs a script that can import onnx, onnxruntime and opcov."""
        tools = pathlib.Path(os.environ["BUILD_WORKSPACE_DIRECTORY"], "tools")
        folders = f"{self.flags.onnx_site}:{self.flags.site}:{tools}"
        return self._python(sys.executable, folders, [SCRIPTS / name, path])

    def torchgen(self, yaml: pathlib.Path) -> Cost:
        """Runs the baseline that parses native_functions.yaml. It needs typing_extensions too."""
        package = self.folder / "torch" / "torchgen"
        if not package.exists():
            shutil.copytree(yaml.parents[3], package)
            cost([self.flags.python, "-m", "compileall", "-qq", package])
        folders = f"{package.parent}:{self.flags.site}:{self.flags.onnx_site}"
        return self._python(self.flags.python, folders, [SCRIPTS / "parse_yaml.py", yaml])

    def browse(self, page: str) -> list[Cost]:
        """Returns the times to open a page in Chromium, and to answer its slowest key."""
        command = [self.flags.python, "-S", "-B", SCRIPTS / "open_page.py", self.folder / page]
        site = os.environ | {"PYTHONPATH": str(self.flags.browser_site)}
        printed = subprocess.check_output(command, env=site)
        return [Cost(float(seconds), 0) for seconds in printed.split()]

    def inputs(self, op_count: int) -> list[str]:
        """Writes a project, and returns the flags that name its files."""
        return Project(self.flags.seed, op_count).write(self.folder / f"ops{op_count}")

    @functools.cached_property
    def workspace(self) -> workspace.Workspace:
        """A built workspace with 10,000 tests, and 20,000 registrations in 200 files."""
        checkout = pathlib.Path(os.environ["BUILD_WORKSPACE_DIRECTORY"])
        project = Project(self.flags.seed, 500)
        return self._cleanup.enter_context(workspace.built(self.folder, checkout, project))

    def _python(
        self, python: str | pathlib.Path, site: str | pathlib.Path, script: Command
    ) -> Cost:
        # As in the launcher, -S spares it the host's site-packages.
        return cost(["env", f"PYTHONPATH={site}", python, "-S", "-B", *script], self.folder)
