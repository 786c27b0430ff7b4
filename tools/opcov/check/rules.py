"""What `check` must be told of a kind of model, by the family that reads it."""

import pathlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from opcov.check.declared import Declarations
from opcov.check.judge import Judge
from opcov.check.verdict import AskRuntime, Use, Verdict
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Conventions


class Model(NamedTuple):
    """A model, as its reader found it.

    Attributes:
        uses: The distinct uses of ops in it, each with the nodes that make it.
        loading: Returns the verdicts on the file as a whole, for one backend.
        weights: Returns those on the other files that it needs, given whether to look for them.
        opsets: The opset that it imports of each domain.
    """

    uses: Mapping[Use, Sequence[Any]]
    loading: Callable[[Judge], Iterable[Verdict]] = lambda judge: ()
    weights: Callable[[bool], Iterable[Verdict]] = lambda look: ()
    opsets: Mapping[str, int] = {}


class Installed(NamedTuple):
    """A runtime on this machine.

    Attributes:
        title: Its name and version.
        files: By role, the name and the content of an input that describes it.
        backend: The one to check, unless the user names others.
        probe: Asks it about a use that its description does not settle.
        prober: The kind of probe, and the target, by which to see what that backend does.
        load: Returns why that backend does not load a model, if it does not. It runs in a worker.
    """

    title: str
    files: Mapping[str, tuple[str, bytes]]
    backend: str
    probe: AskRuntime | None = None
    prober: tuple[str, str] | None = None
    load: Callable[[pathlib.Path], str] | None = None


class ModelRules(NamedTuple):
    """One kind of model.

    Attributes:
        conventions: Its default domain, its constants and how it spells types.
        read: Reads a model, or raises `InputError`.
        describe: Names one of its nodes.
        judge: Makes the judge of a report's column: `Judge`, or a class derived from it.
        version_word: What the number in `Use.opset` is called.
    """

    conventions: Conventions
    read: Callable[[Source, Declarations], Model]
    describe: Callable[[Any], str]
    judge: Callable[[Declarations, int], Judge] = Judge
    version_word: str = "opset"
