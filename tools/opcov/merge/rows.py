"""The normal form of the facts: flat rows, which hold names as the inputs wrote them."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from google.protobuf.message import Message

from opcov.merge.accounts.ledger import Ledger
from opcov.merge.backends import BackendNames
from opcov.merge.cases.gathering import Tests
from opcov.merge.cases.reading import CaseReader
from opcov.merge.cases.subjects import Subjects
from opcov.merge.kernels.kernel import kernels_of
from opcov.merge.ops.record_names import RecordNames
from opcov.model.backends import backends_in
from opcov.model.devices import DeviceNames
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Settings

_Message = TypeVar("_Message", bound=Message)

# The kinds of fact that there are few of, and that stay messages.
_KEPT = "declarations", "records", "cases", "waivers", "aliases", "conventions", "notes", "traits"


class Rows:
    """All that the merge reads. It refers to none of the facts, so their memory can be freed.

    Attributes:
        settings: What the user asks of the report.
        others: The facts that are neither kernels nor cases.
        ledger: The accounts.
        kernels: The registrations.
        stated: The backends whose registrations were read, even if none was found.
        registering: Those, and the backends of the kernels.
        tests: The cases.
        records: The records' files, by their names.
    """

    def __init__(self, facts: Facts, settings: Settings, devices: Sequence[str] = ()) -> None:
        """`devices` are the names that test runners add to those of cases."""
        self.settings = settings
        self.others = Facts(**{kind: _canonical(getattr(facts, kind)) for kind in _KEPT})
        inputs = Facts(inputs=_canonical(facts.inputs)).inputs
        self.ledger = Ledger(inputs, facts.option_uses)
        self.kernels = list(kernels_of(facts.registrations))
        self.stated = {name for text in facts.backends_read for name in backends_in(text)}
        written = {kernel.backend for kernel in self.kernels}
        self.registering = self.stated.union(*map(backends_in, written))

        self.records = RecordNames(self.others.records, DeviceNames(devices))
        known = BackendNames([backend.name for backend in settings.backends], self.registering)
        self.tests = Tests(
            _canonical(facts.tests),
            _canonical(facts.results),
            _canonical(facts.rests),
            CaseReader(Subjects(settings, known), self.ledger),
            self.records,
        )


def _canonical(messages: Iterable[_Message]) -> list[_Message]:
    """Sorts facts and drops repeats, so that neither order nor an input given twice matters."""
    unique = {message.SerializeToString(deterministic=True): message for message in messages}
    return [unique[key] for key in sorted(unique)]
