"""The gate on models: each is judged on each backend, by a report or by an installed runtime."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.check.declared import Declarations
from opcov.check.judge import Judge
from opcov.check.model_verdict import BadModel, ModelVerdict, Outcome
from opcov.check.verdict import AskRuntime
from opcov.inputs.models import Models
from opcov.model.errors import InputError
from opcov.model.formats import Format
from opcov.model.reports import RECORDS_COLUMN, find_backend
from opcov.proto.report_pb2 import Report


class CheckRequest(NamedTuple):
    """What to check.

    Attributes:
        backends: Those to check, or none for all of the report's.
        fallbacks: Those that take, in turn, the nodes which the others lack.
        weights: Whether to look for the files of external weights.
    """

    models: Models
    backends: Sequence[str]
    fallbacks: Sequence[str]
    weights: bool


def outcomes(
    request: CheckRequest, report: Report, probe: AskRuntime | None = None
) -> Iterator[Outcome]:
    """Yields the verdict on each model for each backend, or why the model cannot be read.

    `probe` asks an installed runtime about a function whose body is not known.
    """
    models, chains = request.models, _chains(report, request.backends, request.fallbacks)

    @functools.cache
    def judges_of(format_: Format) -> list[Judge]:
        rules = models.rules(format_)
        declarations = Declarations(report, rules.conventions, probe)
        return [rules.judge(declarations, n) for n in range(len(report.backends))]

    for source in models.sources:
        try:
            format_ = models.format_of(source)
            judges = judges_of(format_)
            model = models.read(source, judges[0].declarations)
        except InputError as error:
            yield from (BadModel(source.name, report.backends[n].name, error) for n, *_ in chains)
        else:
            for chain in chains:
                yield ModelVerdict(
                    source.name,
                    models.rules(format_),
                    model,
                    [judges[column] for column in chain],
                    weights=request.weights,
                )


def _chains(report: Report, backends: Sequence[str], fallbacks: Sequence[str]) -> list[list[int]]:
    """Returns the column of each backend to check, followed by those that it falls back to."""
    names = [backend.name for backend in report.backends]
    if names in ([], [RECORDS_COLUMN]):
        raise InputError(
            "opcov check", "the report has no backend", "Make it with --kernels or tests."
        )
    columns = dict.fromkeys(find_backend(report, name) for name in backends or names)
    others = list(dict.fromkeys(find_backend(report, name) for name in fallbacks))
    return [
        others[others.index(column) :] if column in others else [column, *others]
        for column in columns
    ]
