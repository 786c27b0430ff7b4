"""With no report: what an installed runtime says of itself, and what it is seen to do."""

import contextlib
import functools
import pathlib
import types
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from absl import logging

from opcov.check.model_verdict import ModelVerdict, Outcome
from opcov.check.rules import Installed
from opcov.check.verdict import Answer, Verdict, refused, unknown
from opcov.gates.models import CheckRequest, outcomes
from opcov.inputs.choosing import by_suffix
from opcov.inputs.models import Models
from opcov.inputs.registry import Registry
from opcov.model.errors import InputError
from opcov.model.options import Options
from opcov.model.source import Source
from opcov.pipeline import make_report
from opcov.plugin import probes
from opcov.probe import table
from opcov.probe.pool import Limits, Pool
from opcov.proto.report_pb2 import Report, Settings

# Each load can take gigabytes, and a large model takes a while to read.
_LOADS_AT_ONCE, _LOAD_SECONDS = 4, 60


def runtime_for(models: Models) -> Installed:
    """Returns the one runtime that takes all the models."""
    known = models.registry.installed
    wanted: set[Any] = set()
    for source in models.sources:
        # A file in no format gets its verdict later.
        with contextlib.suppress(InputError):
            wanted.add(known.get(models.format_of(source)))
    if len(wanted) > 1 or None in wanted:
        raise InputError(
            "opcov check",
            "there is no report, and no one installed runtime that it can ask about these models",
            "Give --report or --project.",
        )
    runtime: Installed = (wanted.pop() if wanted else next(iter(known.values())))()
    return runtime


def judge(runtime: Installed, request: CheckRequest, *, run: bool) -> tuple[Report, list[Outcome]]:
    """Judges models by what a runtime registers and then, if asked, by running it."""
    registry = request.models.registry
    request = request._replace(backends=request.backends or [runtime.backend])
    report = _report_of(runtime.files, registry)
    found = list(outcomes(request, report, runtime.probe))
    if run and (probed := _probed(runtime, registry, found)):
        report, found = probed, list(outcomes(request, probed, runtime.probe))
    if run and request.weights:
        _load(runtime, request.models, found)
    return report, found


def _report_of(files: Mapping[str, tuple[str, bytes]], registry: Registry) -> Report:
    """Reads what is known of a runtime, as any other input would be read."""
    parts = []
    for role, (name, data) in files.items():
        source, options = Source(pathlib.Path(name), name).holding(data), Options(role, {})
        formats = by_suffix(source.path, registry.formats_of(role))
        format_ = next(f for f in formats if not f.recognizes or f.recognizes(source, options))
        parts.append(format_.read(source, options))
    return make_report(parts, registry, Settings())


def _probed(runtime: Installed, registry: Registry, found: Iterable[Outcome]) -> Report | None:
    """Returns a report with the probes of the schemas that some models use, if there are any."""
    if not runtime.prober:
        return None
    kind, target = runtime.prober
    judged = (each for each in found if isinstance(each, ModelVerdict))
    used = {schema for each in judged for schema in each.schemas}
    request = table.ProbeRequest(target, runtime.backend, schemas=used)
    try:
        data = table.measure(registry.probers[kind], request, Limits(), lambda _: None)
    except InputError as error:
        logging.warning("%s", InputError("No probe ran", error.problem, error.remedy))
        return None
    has_rows = data.count(b"\n") > 1
    return _report_of({**runtime.files, "results": ("p.csv", data)}, registry) if has_rows else None


class _Loading(NamedTuple):
    """A session whose only probes are of whether some models load."""

    load: Callable[[pathlib.Path], str]
    paths: Mapping[str, pathlib.Path]

    def batches(self) -> list[probes.Batch]:
        return [probes.Batch((), name) for name in self.paths]

    def probes(self, batch: probes.Batch) -> list[Callable[[], Any]]:
        name = str(batch.key)
        probe = types.SimpleNamespace(
            heading=probes.ProbeHeading(name, "", "", "", ""),
            run=functools.partial(self.load, self.paths[name]),
            judge=lambda error: probes.ProbeEnding(
                probes.REFUSED if error else probes.PASSED, error
            ),
        )
        return [lambda: probe]


def _load(runtime: Installed, models: Models, judged: Sequence[Outcome]) -> None:
    """Has the runtime load each model that may run, and corrects the verdict if it will not."""
    hopeful = {
        each.model: each
        for each in judged
        if isinstance(each, ModelVerdict)
        and each.backend == runtime.backend
        and each.answer != Answer.BLOCKED
    }
    if not (runtime.load and hopeful):
        return
    session = _Loading(runtime.load, {s.name: s.path for s in models.sources if s.name in hopeful})
    limits = Limits(min(len(hopeful), _LOADS_AT_ONCE), _LOAD_SECONDS)
    for heading, (outcome, why) in Pool(runtime.title, lambda: session, list, limits).run():
        found = hopeful[heading.name].loading
        if outcome == probes.REFUSED or why.startswith("crash"):
            found.append(refused(f"the runtime does not load it: {why}"))
        elif outcome == probes.UNJUDGED or why.startswith("out of memory"):
            found.append(Verdict(Answer.RUNS, f"whether it loads is not known: {why}"))
        elif outcome != probes.PASSED:
            found.append(unknown(f"the runtime did not finish loading it: {why}"))
