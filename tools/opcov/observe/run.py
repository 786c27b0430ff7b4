"""One run: the tests of some facts are run, and their results are added."""

import pathlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from opcov.inputs import stored
from opcov.inputs.description import Input, Setting, Tree, source_for
from opcov.inputs.gathering import Inputs
from opcov.inputs.registry import Registry
from opcov.inputs.roles import ROLES
from opcov.model import writing
from opcov.model.errors import InputError
from opcov.observe import bazel_run, probe_tables, saved_results
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Report
from opcov.render import findings, formats
from opcov.render.recognizing import refuse_foreign
from opcov.syntax.labels import normal_label

_FORMATS = ("md", "html", "json", "csv")


class Patterns(NamedTuple):
    """The target patterns to run in place of the listed tests, if any, and filters of tags."""

    targets: Sequence[str]
    tags: Sequence[str]


class RunFolder:
    """Keeps a run in a folder: its report as `coverage.*`, and its results in `results`."""

    def __init__(self, folder: pathlib.Path, inputs: Sequence[pathlib.Path]) -> None:
        """Refuses, before any test is run, to write over an input or a file of the user's."""
        self._folder, self._results = folder, folder / "results"
        self._pages = {name: folder / f"coverage.{name}" for name in _FORMATS}
        for name, path in self._pages.items():
            writing.spare(inputs, path)
            refuse_foreign(path, name, saved_results.ELSEWHERE)
        saved_results.refuse_foreign(self._results)

    def test(
        self,
        parts: Iterable[Facts],
        probing: Sequence[str],
        patterns: Patterns,
        bazel: Sequence[str],
        flags: Sequence[str],
    ) -> None:
        """Runs the test targets that some facts list and do not skip, and saves the results.

        The labels in `probing` are of further tests, which run probes.
        """
        tests = [test for facts in parts for test in facts.tests]
        skipped = {test.label for test in tests if test.skipped}
        targets = [test for test in tests if not test.is_case and test.label not in skipped]
        listed = {test.label for test in targets}
        if patterns.targets:
            targets = []
        elif not (targets or probing):
            raise InputError(
                "opcov observe",
                "there is no test to run",
                "Give the report a suite that has tests, or give --tests.",
            )
        with tempfile.TemporaryDirectory() as scratch:
            labels = sorted({test.bazel_label or test.label for test in targets} | {*probing})
            ours = list(probe_tables.BAZEL_FLAGS if probing else ())
            if patterns.targets or patterns.tags:
                tags = *patterns.tags, f"-{bazel_run.GATE_TAG}"
                ours.append(f"--test_tag_filters={','.join(tags)}")
            events = bazel_run.run_tests(
                bazel, [*patterns.targets, *labels], [*ours, *flags], scratch
            )
            probes, by_pattern = set(map(normal_label, probing)), bool(patterns.targets)
            saved_results.save(events, self._results, listed, probes, by_pattern=by_pattern)

    def facts(self, registry: Registry, options: Mapping[str, Setting]) -> Iterator[Facts]:
        """Yields the saved results, marked so that they replace earlier ones of the same tests."""
        return _results(self._results, "this run", registry, options)

    def write(self, report: Report) -> list[str]:
        """Writes the report, and returns its summary and the outcomes that no list expected."""
        for name, path in self._pages.items():
            writing.write(formats.render(report, name), path)
        surprises = [each for each in report.findings if each.kind.startswith("unexpected-")]
        summary = formats.render(report, "md", "summary").decode()
        return [summary, *map(findings.line, surprises), f"Wrote {self._pages['md']}."]


def joined(
    folders: Sequence[tuple[str, pathlib.Path]], registry: Registry, options: Mapping[str, Setting]
) -> Iterator[Facts]:
    """Yields the results of earlier runs, each given as its backend, if any, and its folder."""
    for backend, folder in folders:
        saved = saved_results.EVENTS, saved_results.LOGS
        if not any((folder / "results" / each).exists() for each in saved):
            remedy = (
                "Give the folder of a job that ran tests. If the job was skipped on purpose, give "
                "--skipped-backend in place of this --join."
            )
            raise InputError(str(folder), "this holds no results of a run", remedy)
        own = {**options, "backend": Setting(backend, "", "")}
        yield from _results(folder / "results", f"the run {folder.name}", registry, own)


def _results(
    folder: pathlib.Path, name: str, registry: Registry, options: Mapping[str, Setting]
) -> Iterator[Facts]:
    given = {key: setting for key, setting in options.items() if setting.value}
    saved = [folder / each for each in (saved_results.EVENTS, saved_results.LOGS)]
    trees = [Tree(each) for each in saved if each.exists()]
    if not any(each.path.is_file() or any(each.path.iterdir()) for each in trees):
        return
    for facts in Inputs(
        registry, [Input(ROLES["results"], name, trees=trees, settings=given)], {}, []
    ).facts():
        for result in facts.results:
            result.fresh = True
        yield facts


def folder_for(target: str, command: str) -> pathlib.Path:
    """Returns the folder of a `coverage_report` target that is observed with some command.

    It has the target's package in its name only if another report has the plain name.
    """
    package, _, name = target.partition("//")[2].partition(":")
    plain = pathlib.Path(f"{name}_observed")
    own = pathlib.Path(f"{package.replace('/', '.') or 'root'}.{plain}")
    try:
        owner = stored.read_report(source_for(plain / "coverage.json")).settings.command
    except InputError:
        owner = command
    return own if own.exists() or owner != command else plain
