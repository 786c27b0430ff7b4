"""What a family states so that `opcov probe` can run its generated tests."""

import re
import types
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

PASSED, FAILED, REFUSED, UNJUDGED = "passed", "failed", "refused", "unjudged"

_REASON_LENGTH = 160
# Paths and addresses differ from one machine, or one run, to the next.
_UNSTABLE = re.compile(r"(?<!\w)/[\w.+/-]+(:\d+)?|\b0x[0-9a-f]+")


class ProbeEnding(NamedTuple):
    """How a probe ended: one of the four outcomes, and why if it did not pass."""

    outcome: str
    reason: str = ""


class ProbeHeading(NamedTuple):
    """What a probe is of. Its name is unique, and `axes` has a value for each of the prober's."""

    name: str
    domain: str
    op: str
    opset: str
    types: str
    axes: Sequence[str] = ()


class Batch(NamedTuple):
    """Some probes of one op, which one worker makes and runs in turn.

    Attributes:
        names: Those by which `--op` chooses it.
        key: Tells the family which probes these are. It can be pickled.
        schema: The op and the first opset of its schema, by which `opcov check` chooses it.
    """

    names: Sequence[str]
    key: object
    schema: tuple[tuple[str, str], int] | None = None


class RefusedError(Exception):
    """The backend would not load or run a probe. The message is `one_line` of its own."""


class UntestableError(Exception):
    """The backend's Python API cannot carry the values, which says nothing of the backend."""


class Probe(Protocol):
    """One generated test."""

    @property
    def heading(self) -> ProbeHeading:
        """What it is of."""

    def run(self) -> object:
        """Returns the backend's answer. A crash or a hang is blamed on the backend only here.

        Raises:
            RefusedError: The backend gave no answer.
            UntestableError: It could not be asked.
        """

    def judge(self, answer: object) -> ProbeEnding:
        """Tells whether that answer is right."""


class Session(Protocol):
    """A backend that is open in one worker."""

    def batches(self) -> Sequence[Batch]:
        """Returns the same batches, in the same order, in every worker."""

    def probes(self, batch: Batch) -> Sequence[Callable[[], Probe | None]]:
        """Returns what makes each probe, or else None if it would not be valid."""


class Target(NamedTuple):
    """What the user asked to probe.

    Attributes:
        text: As the user wrote it.
        module: Imports a module of the user's, which is looked for as a plug-in is.
    """

    text: str
    module: Callable[[str], types.ModuleType]


class Prober(NamedTuple):
    """A kind of generated test.

    Attributes:
        flag: The flag that names what is probed: `backend` or `device`.
        axes: The further columns of its table.
        open: Runs in each worker. It raises `InputError` if the backend is not to be had.
        prepare: Runs once, before the workers are forked, and so must not touch a device.
        export: Returns the files, by path, that reproduce the probe of a name.
    """

    flag: str
    axes: Sequence[str]
    open: Callable[[Target], Session]
    prepare: Callable[[], object] | None = None
    export: Callable[[str], Mapping[str, bytes]] | None = None


def one_line(message: str) -> str:
    """Returns the first line of a backend's message, less its paths and addresses."""
    line = " ".join(_UNSTABLE.sub("", message.strip().partition("\n")[0]).split())
    return line if len(line) <= _REASON_LENGTH else line[: _REASON_LENGTH - 3] + "..."
