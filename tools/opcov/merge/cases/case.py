"""A test case in the merge's normal form, which is the same whatever file told of it."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opcov.merge.accounts.fates import Fate, best
from opcov.merge.accounts.ledger import Tally
from opcov.merge.ops.records import ResolvedRecord
from opcov.model.axes import Axes
from opcov.model.errors import InputError, place
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Origin, Result
from opcov.proto.report_pb2 import CombinationGroup

NO_RESULT, PASSED, FLAKY, FAILED = Result.NO_RESULT, Result.PASSED, Result.FLAKY, Result.FAILED
PASSES = PASSED, FLAKY


class Subject(NamedTuple):
    """What a case is about, as its name and its keys say. Any part may be unknown."""

    op: OpKey | None = None
    record: str = ""
    opset: int = 0
    types: tuple[str, ...] = ()
    axes: Axes = ()


@dataclasses.dataclass(slots=True, eq=False)
class AccountEntry:
    """One thing in an input, as the accounts count it: a listed test, a case or a verdict.

    Attributes:
        account: Where it is counted.
        name: What to call it if it is left over.
        where: Its `Origin`, serialized, as a live message would keep all the facts in memory.
        count: How many rows of a table it stands for.
        failed: It is a failure.
        fate: The best of those of its cases.
        stands_for: Other entries, whose fates are its own too. A listed name stands for the cases
            of the results that it names.
    """

    account: Tally
    name: str
    where: bytes
    count: int = 1
    failed: bool = False
    fate: Fate | None = None
    stands_for: "list[AccountEntry] | None" = None

    def origin(self) -> Origin:
        """Returns where it was read."""
        return Origin.FromString(self.where)

    def settle(self, fate: Fate) -> None:
        """Notes the fate of one of its cases."""
        self.fate = best((self.fate, fate)) if self.fate else fate

    def stand_for(self, other: "AccountEntry") -> None:
        """Notes that it shares the fate of another entry."""
        self.stands_for = self.stands_for or []
        self.stands_for.append(other)

    def final_fate(self) -> Fate | None:
        """Returns its fate once all cases are placed, or None if it led to no case."""
        others, self.stands_for = self.stands_for or (), None
        for other in others:
            if fate := other.final_fate():
                self.settle(fate)
        return self.fate


@dataclasses.dataclass(slots=True, eq=False)
class BazelTarget:
    """A Bazel test target.

    Attributes:
        backends: Those that its name or its tags give it.
        name: The part of its label that can spell out keys.
        keys: What its tags or a pattern say.
        folder: Where its code is.
        data: The files, folders and rules that can hold its records.
        selected_data: Those that it has only in some configurations.
    """

    label: str
    subject: Subject
    backends: Sequence[str]
    name: str
    keys: Mapping[str, str]
    folder: str
    data: Sequence[str]
    selected_data: Sequence[str]


@dataclasses.dataclass(slots=True, eq=False)
class Case:
    """One case on one backend: how it ended, or how it is expected to.

    Attributes:
        entry: What it was read from.
        label: The test that a cell lists it under: its target, its own name, or its table.
        subject: What it is about.
        backend: The backend as the input spells it, and then that of its device. It can be empty.
        outcome: No result is also the outcome of a test that is not to be run.
        observed: The outcome comes from results, and not from a list or a suite.
        target: The Bazel target that it is, or is a part of.
        name: It is empty for a target as a whole, and for a row that has none.
        group: Its class or suite.
        reason: Why it failed or was skipped: the runner's words if it is observed, else the list's.
        line: Its line in the results.
        keys: If it names no op: its keys, which can name its row.
        ordinal: Tally from 0 along the cases of one file that have the same identity.
        device: The ending of its name, if that is a device.
        idle: That device ran nothing, so the case is on no backend.
        unavailable: This host cannot run it.
        unexpected_pass: It passed, though its runner was told that it fails.
        collected: It is only known to exist, and is expected to pass unless a list names it.
        is_regex: Its label is a regex, which stands for each case whose name it matches.
        claimed_ids: If it stands for rows of a table of claims: the id of each.
        probed: If it is a probe: how it ended. One that was refused has no result as yet.
        listed: What a list or a suite expects of it, if it is observed or is a part of a target.
        whole: If it is a part of a target that has results: that target's own case.
        file: The file of the record that it runs, if its name does not tell.
        record: That record, once the ops are known.
        ops: The ops that it tests, likewise. They are several only through an alias.
    """

    entry: AccountEntry
    label: str
    subject: Subject
    backend: str
    outcome: "Result.Outcome"
    observed: bool = False
    target: BazelTarget | None = None
    name: str = ""
    group: str = ""
    reason: str = ""
    line: int = 0
    keys: Mapping[str, str] | None = None
    ordinal: int = 0
    device: str = ""
    idle: bool = False
    unavailable: bool = False
    unexpected_pass: bool = False
    collected: bool = False
    is_regex: bool = False
    claimed_ids: Sequence[int] | None = None
    probed: "CombinationGroup.Outcome | None" = None
    listed: "Case | None" = None
    whole: "Case | None" = None
    file: str = ""
    record: ResolvedRecord | None = None
    ops: Sequence[OpKey] = ()

    def identity(self) -> tuple[str, str, str, Subject, int]:
        """Returns what it has in common with the other runs of the same case, on any backend."""
        return self.label, self.group, self.name, self.subject, self.ordinal


def stronger(first: Case | None, second: Case) -> Case:
    """Returns which of two expectations of one test holds: a skip, and else one that is stated.

    From then on, their entries share a fate.
    """
    if first is None:
        return second
    first.entry.stand_for(second.entry)
    second.entry.stand_for(first.entry)
    if first.collected:
        return second
    if first.outcome == second.outcome or first.outcome == NO_RESULT or second.collected:
        return first
    if second.outcome == NO_RESULT:
        return second
    raise InputError(
        place(second.entry.origin()),
        f"{second.label} is in both a passing and a failing suite",
        "Take it out of one. To Bazel, a test_suite with no `tests` holds every test in its "
        "package that its tags do not filter out.",
    )
