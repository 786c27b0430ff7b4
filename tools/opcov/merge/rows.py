"""The normal form of the facts: flat rows, which hold names as the inputs wrote them."""

from collections.abc import Sequence

from opcov.merge.accounts.ledger import Ledger
from opcov.merge.backends import BackendNames
from opcov.merge.canonical import canonical
from opcov.merge.cases.gathering import GatheredTests
from opcov.merge.cases.reading import CaseReader
from opcov.merge.cases.subjects import Subjects
from opcov.merge.kernels.kernel import kernels_of
from opcov.merge.ops.record_names import RecordNames
from opcov.model.devices import DeviceNames
from opcov.model.names import backends_in
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Settings

# The kinds of fact that there are few of, and that stay messages.
_KEPT = "declarations", "records", "cases", "waivers", "aliases", "conventions", "notes", "traits"


class Rows:
    """All that the merge reads. It refers to none of the facts, so their memory can be freed.

    Attributes:
        settings: What the user asks of the report.
        others: The facts that are neither kernels nor cases.
        ledger: The accounts.
        kernels: The registrations of each file and backend.
        stated: The backends whose registrations were read, even if none was found.
        registering: Those, and the backends of the kernels.
        subjects: Reads the names of tests.
        tests: The cases.
        records: The records' files, by their names.
    """

    def __init__(self, facts: Facts, settings: Settings, devices: Sequence[str] = ()) -> None:
        """Takes the facts apart. `devices` are what test runners add to the names of cases."""
        self.settings = settings
        self.others = Facts(**{kind: canonical(getattr(facts, kind)) for kind in _KEPT})
        inputs = Facts(inputs=canonical(facts.inputs)).inputs
        self.ledger = Ledger(inputs, facts.option_uses)
        self.kernels = kernels_of(facts.registrations)
        self.stated = {name for text in facts.backends_read for name in backends_in(text)}
        self.registering = self.stated.union(*(backends_in(text) for _, text in self.kernels))

        self.records = RecordNames(self.others.records, DeviceNames(devices))
        # The device that others fall back to has no column, so it ends no test's name.
        columns = self.registering - {t.value for t in self.others.traits if t.names_fallback}
        known = BackendNames([backend.name for backend in settings.backends], columns)
        self.subjects = Subjects(settings, known)
        reader = CaseReader(self.subjects, self.ledger)
        self.tests = GatheredTests(facts, reader, self.records)
