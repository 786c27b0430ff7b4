"""Turns the facts about tests into cases, one for each backend that a fact names."""

import functools
import sys
from collections.abc import Iterator, Mapping, Sequence

from opcov.merge.accounts.ledger import Ledger
from opcov.merge.cases.case import (
    FAILED,
    NO_RESULT,
    PASSED,
    AccountEntry,
    BazelTarget,
    Case,
    Subject,
)
from opcov.merge.cases.subjects import Subjects
from opcov.model.cases import made_up_names, split_parameters
from opcov.model.names import backends_in
from opcov.proto.facts_pb2 import Rest, Result, Test
from opcov.proto.report_pb2 import CombinationGroup

_NO_KEYS: Mapping[str, str] = {}


class CaseReader:
    """Makes the cases.

    Attributes:
        entries: All that has been read, for the accounts.
    """

    def __init__(self, subjects: Subjects, ledger: Ledger) -> None:
        self._subjects, self.entries = subjects, list[AccountEntry]()
        self._account = functools.cache(ledger.tally)

    def target(self, test: Test) -> BazelTarget:
        """Returns a Bazel target."""
        label, keys = test.label, _keys(test)
        name = test.name or label
        subject, backends = self._subjects.read(name, keys, sorted(test.axes) if keys else ())
        data, selected = test.data[:] or (), test.selected_data[:] or ()
        return BazelTarget(label, subject, backends, name, keys, test.folder, data, selected)

    def expected(
        self,
        test: Test,
        subject: Subject,
        backends: Sequence[str],
        target: BazelTarget | None = None,
    ) -> list[Case]:
        """Returns what a list or a suite expects of a test, on its own backends or the list's."""
        origin, default = test.origin, test.default_backend
        label = target.label if target else test.label
        account = self._account("tests", test.listed_in or origin.file or label, default)
        self.entries.append(entry := AccountEntry(account, label, origin.SerializeToString()))
        found = []
        for backend in backends or backends_in(default) or [""]:
            found.append(case := Case(entry, label, subject, backend, PASSED, False, target))
            if test.skipped or test.expected_to_fail:
                case.outcome = NO_RESULT if test.skipped else FAILED
                case.reason = test.keys.get("reason", "")
            case.collected = test.collected
        return found

    def listed(self, test: Test) -> list[Case]:
        """Returns what a list expects of a case that it names."""
        name, keys = test.name or test.label, _keys(test)
        bare = "" if test.is_regex else split_parameters(name)[0]
        found = self.expected(test, *self._subjects.read(bare, keys, test.axes[:]))
        for case in found:
            case.name, case.group, case.is_regex = name, keys.get("suite", ""), test.is_regex
            case.keys = None if case.subject.op else keys
        return found

    def reported(
        self, result: Result, backends: Sequence[str], target: BazelTarget | None = None
    ) -> Iterator[Case]:
        """Yields the cases of a result, or of a target's. Those that name no backend get these."""
        origin, axes, claims = result.origin, result.axes[:], result.claims
        file, where, probes = origin.file, origin.SerializeToString(), result.probes
        account = self._account("results", file, result.backend)
        made_up = made_up_names(result)
        repeats: dict[object, int] = {}
        for fact in result.cases:
            name, outcome, keys = fact.name, fact.outcome, _keys(fact)
            group = sys.intern(fact.group)
            bare = "" if target and any(map(name.__contains__, made_up)) else name
            subject, named = self._subjects.read(split_parameters(bare)[0], keys, axes)
            entry = AccountEntry(account, name or file, where, fact.count or 1, outcome == FAILED)
            self.entries.append(entry)
            label = file if claims or not name else _label(group, name)
            label = target.label if target else label
            for backend in named or backends or [""]:
                case = Case(entry, label, subject, backend, outcome, True, target, name, group)
                case.line, case.keys = fact.line, None if subject.op else keys
                if claims:
                    case.claimed_ids = fact.ids[:]
                elif probes:
                    case.probed = _ending_of_probe(fact)
                if outcome != PASSED:
                    case.reason, case.unavailable = sys.intern(fact.reason), fact.unavailable
                case.unexpected_pass = fact.unexpected_pass
                key = sys.intern(backend.casefold()), group, name, subject
                case.ordinal = repeats[key] = repeats.get(key, -1) + 1
                yield case

    def verdict(self, result: Result) -> AccountEntry:
        """Returns the entry of a result as a whole."""
        origin, failed = result.origin, result.outcome == FAILED
        account = self._account("results", origin.file, result.backend, "result")
        name = result.label or origin.file
        self.entries.append(AccountEntry(account, name, origin.SerializeToString(), failed=failed))
        return self.entries[-1]

    def rest(self, rest: Rest) -> AccountEntry:
        """Returns the entry of a list's word that the rest of a suite passes."""
        account = self._account("tests", rest.origin.file, rest.backend, "list")
        self.entries.append(
            AccountEntry(account, rest.origin.file, rest.origin.SerializeToString())
        )
        return self.entries[-1]


def _keys(fact: Test | Result.Case) -> Mapping[str, str]:
    keys = fact.keys
    return {key: keys[key] for key in keys} if keys else _NO_KEYS


def _ending_of_probe(fact: Result.Case) -> "CombinationGroup.Outcome | None":
    """A row that is skipped or flaky is a case like any other."""
    if fact.refused:
        return CombinationGroup.REFUSED
    if fact.unjudged:
        has_run = not fact.reason.startswith("not run")
        return CombinationGroup.UNJUDGED if has_run else CombinationGroup.NOT_RUN
    return {PASSED: CombinationGroup.PASSED, FAILED: CombinationGroup.WRONG}.get(fact.outcome)


def _label(group: str, name: str) -> str:
    return f"{group.lstrip('/@')}::{name}" if group else name
