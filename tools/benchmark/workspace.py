"""A made-up project as a Bazel workspace, with a server of its own."""

import contextlib
import json
import pathlib
import shutil
from collections.abc import Iterator

from benchmark.measure import Cost, cost
from benchmark.project import SUITES, Project, write_lines

_TARGET = "//project:coverage"

_TEST_RULE = """
def _impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, "", is_executable = True)
    return [DefaultInfo(executable = script)]

empty_test = rule(implementation = _impl, test = True)
"""

_SUITES_HEAD = """
load("//project:test.bzl", "empty_test")

package(default_visibility = ["//project:__pkg__"])
"""

_REPORT = f"""
load("//rules:defs.bzl", "coverage_report", "kernel_registrations", "op_declarations", "op_tests")

filegroup(name = "empty")
op_declarations(name = "ops", srcs = ["ops.csv"])
kernel_registrations(name = "cpp", srcs = glob(["kernels/*.cc"]))
[op_tests(
    name = suite,
    passing = ["//%s:%s" % (suite, suite)],
    failing = ["//%s:%s_failing" % (suite, suite)],
) for suite in {SUITES}]
coverage_report(name = "coverage", deps = ["ops", "cpp"] + {SUITES})
"""


class Workspace:
    """A copy of the rules, with a project beside them."""

    def __init__(self, folder: pathlib.Path, checkout: pathlib.Path, project: Project) -> None:
        self._root, self._output_base = folder / "workspace", folder / "output_base"
        self._edited = self._root / "project" / "kernels" / min(project.kernels)
        self._edits = 0
        for name in ("rules", "tools"):
            shutil.copytree(checkout / name, self._root / name)
        for name in ("MODULE.bazel", ".bazelrc", ".bazelversion", "bazelw"):
            shutil.copy(checkout / name, self._root)
        project.write(self._root / "project")
        write_lines(self._root / "project" / "test.bzl", [_TEST_RULE])
        write_lines(self._root / "project" / "BUILD.bazel", [_REPORT])
        for package in SUITES:
            lines = [_SUITES_HEAD]
            for suite in (package, f"{package}_failing"):
                tests = project.suites[suite]
                lines += [
                    f"[empty_test(name = name) for name in {tests}]",
                    f"test_suite(name = '{suite}', tests = {tests})",
                ]
            write_lines(self._root / package / "BUILD.bazel", lines)

    def bazel(self, *arguments: str) -> Cost:
        """Runs Bazel. The memory is its client's alone."""
        return cost(["./bazelw", f"--output_base={self._output_base}", *arguments], self._root)

    def build(self) -> Cost:
        """Builds the Markdown report."""
        return self.bazel("build", _TARGET)

    def build_nothing(self) -> Cost:
        """Builds an empty filegroup, which is the least that a build can cost."""
        return self.bazel("build", "//project:empty")

    def actions(self) -> list[str]:
        """Builds the report, and returns the mnemonics of the actions that ran."""
        log = self._root.with_name("actions.json")
        self.bazel("build", _TARGET, f"--execution_log_json_file={log}")
        spawns = json.loads("[" + log.read_text(encoding="utf-8").replace("\n}{", "\n},{") + "]")
        return [spawn["mnemonic"] for spawn in spawns]

    def remove_outputs(self) -> None:
        """Makes each of the report's actions run again. The analysis and the tool are kept."""
        shutil.rmtree(self._root / "bazel-bin" / "project")

    def add_kernel(self) -> None:
        """Adds an entry to one table."""
        self._edits += 1
        entry = (
            "BuildKernelCreateInfo<ONNX_OPERATOR_KERNEL_CLASS_NAME("
            f"kGpu0ExecutionProvider, kOnnxDomain, 1, New{self._edits})>,\n"
        )
        text = self._edited.read_text(encoding="utf-8")
        write_lines(self._edited, [text.replace("};", entry + "};")])

    def add_comment(self) -> None:
        """Edits one file below its table, so that no fact and no line number changes."""
        write_lines(self._edited, [self._edited.read_text(encoding="utf-8"), "// A comment."])


@contextlib.contextmanager
def built(folder: pathlib.Path, checkout: pathlib.Path, project: Project) -> Iterator[Workspace]:
    """Yields a workspace whose report is built, and then ends its server."""
    workspace = Workspace(folder, checkout, project)
    try:
        workspace.build()
        yield workspace
    finally:
        workspace.bazel("clean", "--expunge")
