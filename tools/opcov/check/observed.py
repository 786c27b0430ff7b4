"""What probes, and other cases of known types, showed of the nodes of one op on one backend."""

import collections
import itertools
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from opcov.check.declared import Signature
from opcov.check.verdict import Answer, Use, Verdict, unknown
from opcov.model import combinations, verified
from opcov.model.combinations import Combination, Types
from opcov.model.reports import reason_text
from opcov.proto.report_pb2 import Cell, Report
from opcov.proto.report_pb2 import CombinationGroup as Group

# From the best to the worst.
_TELLING = Group.PASSED, Group.UNJUDGED, Group.REFUSED, Group.WRONG
UNJUDGED = Verdict(Answer.RUNS, "a probe of it ran, but its answer could not be checked")


class _Seen(NamedTuple):
    """How one case ended. The greater of two is the worse."""

    rank: int
    tried: Combination
    is_registered: bool
    reason: str

    @property
    def outcome(self) -> "Group.Outcome":
        return _TELLING[self.rank]

    @property
    def ran_well(self) -> bool:
        return self.outcome in (Group.PASSED, Group.UNJUDGED)

    def doubt(self, more: str = "") -> Verdict:
        """A backend that took the probe would take the node too, and hand it to no other."""
        is_taken = self.is_registered or self.outcome == Group.WRONG
        return Verdict(Answer.UNKNOWN, self.words() + more, taken=is_taken)

    def words(self) -> str:
        (group,) = combinations.grouped([self.tried])
        deed = "went wrong" if self.outcome == Group.WRONG else "was refused"
        return ": ".join(
            filter(None, (f"a probe of {combinations.spell(group)} {deed}", self.reason))
        )


# For each value of `Combination.axes`, the worst case at each opset.
_BySetting = Mapping[str, Mapping[int, _Seen]]


class Observed:
    """The cases of one cell."""

    def __init__(self, report: Report, cell: Cell, schema_starts: Sequence[int]) -> None:
        self._starts = schema_starts
        self._seen: dict[int, dict[Types, dict[str, dict[int, _Seen]]]] = {}
        for group in cell.combinations:
            if group.outcome in _TELLING:
                rank, reason = _TELLING.index(group.outcome), reason_text(report, group.reason)
                for each in combinations.members(group):
                    seen = _Seen(rank, each, group.claim == Group.REGISTERED, reason)
                    of_schema = self._seen.setdefault(
                        verified.since_of(each.opset, schema_starts), {}
                    )
                    own = of_schema.setdefault(each.types, {}).setdefault(each.axes, {})
                    own[each.opset] = max(seen, own.get(each.opset, seen))

    def verdict(self, use: Use, signature: Signature) -> Verdict | None:
        """Judges a use by the cases that are like it, if there are any."""
        cases = self._of_schema(use)
        if not signature.allowed:
            own = {verified.plain_name(t, signature.spelling) for t in _types(use) if t}
            fitting = [types for types in cases if {name for _, name in types} == own]
            found = [self._of_types(use, cases[types]) for types in fitting]
            return None if "" in _types(use) else _agreed(found)
        wanted: dict[str, set[str]] = collections.defaultdict(set)
        for parameter, type_ in signature.values(use.inputs, use.outputs):
            if any(each.constraint == parameter.type for each in signature.schema.type_constraints):
                wanted[parameter.type].add(type_ and verified.plain_name(type_, signature.spelling))
        # A value of unknown type has that of another with its constraint.
        choices = [[(each, name) for name in own if name] for each, own in wanted.items()]
        is_known = all(choices)
        found = []
        for needed in itertools.islice(itertools.product(*filter(None, choices)), 100):
            fitting = [types for types in cases if set(needed) <= set(types)]
            # The fewest others: a case that leaves out what the node does is most like it.
            fewest = min(map(len, fitting), default=0)
            alike = [self._of_types(use, cases[t]) for t in fitting if len(t) == fewest]
            if is_known:
                found.append(min(filter(None, alike), key=_answer, default=None))
            elif bad := [each for each in alike if each and each.answer != Answer.RUNS]:
                reason = f"a type is not stated and cannot be inferred, and {bad[0].reason}"
                return Verdict(Answer.UNKNOWN, reason, taken=any(each.taken for each in bad))
        worst = max(filter(None, found), key=_answer, default=None)
        return None if None in found and worst and worst.answer == Answer.RUNS else worst

    def passes_with(self, use: Use, attribute: str) -> bool:
        """Tells whether a probe of a use's schema passed with an attribute, as in `layout=1`."""
        return any(
            seen.outcome == Group.PASSED
            for by_setting in self._of_schema(use).values()
            for setting, by_opset in by_setting.items()
            if attribute in setting.split()
            for seen in by_opset.values()
        )

    def _of_schema(self, use: Use) -> Mapping[Types, _BySetting]:
        """With no schema, a case speaks for the opsets up to the next that has one."""
        return self._seen.get(verified.since_of(use.opset, self._starts or sorted(self._seen)), {})

    def _of_types(self, use: Use, by_setting: _BySetting) -> Verdict | None:
        """The cases with the node's attributes outweigh the plain one."""
        near = {setting: _around(by_opset, use.opset) for setting, by_opset in by_setting.items()}
        plain = near.pop("", [])
        own = [seen for setting, seen in near.items() if _has(use, setting)]
        # The node may have any of these by default, or as a value that was not read.
        possible = [s for setting, seen in near.items() if _may_have(use, setting) for s in seen]
        if not (own or plain):
            return None
        deciding = own or [plain]
        for seen in deciding:
            # An answer can be wrong for the probe's shapes alone, so only a refusal blocks.
            if all(each.outcome == Group.REFUSED for each in seen):
                worst = max(seen)
                if not own and any(each.ran_well for each in possible):
                    return worst.doubt("; others with other attributes ran")
                missing = frozenset({use.op})
                return Verdict(Answer.BLOCKED, worst.words(), missing, taken=worst.is_registered)
        all_seen = [each for seen in deciding for each in seen]
        doubts = [each for each in all_seen if not each.ran_well]
        doubts += [each for each in plain if each.outcome == Group.WRONG]
        if doubts := doubts or self._of_other_types(use, by_setting):
            return max(doubts).doubt()
        if risks := [each for each in possible if not each.ran_well]:
            return Verdict(Answer.RUNS, max(risks).words())
        return UNJUDGED if max(all_seen).outcome == Group.UNJUDGED else Verdict(Answer.RUNS)

    def _of_other_types(self, use: Use, tried: Collection[str]) -> list[_Seen]:
        """Returns the cases that failed only for an attribute which the node has too."""
        return [
            seen
            for by_setting in self._of_schema(use).values()
            if any(plain.ran_well for plain in by_setting.get("", {}).values())
            for setting, by_opset in by_setting.items()
            if setting not in tried and setting and _has(use, setting)
            for seen in _around(by_opset, use.opset)
            if not seen.ran_well
        ]


def _around(by_opset: Mapping[int, _Seen], opset: int) -> list[_Seen]:
    """Returns the case at an opset, or else the nearest on each side."""
    below = max((each for each in by_opset if each <= opset), default=None)
    above = min((each for each in by_opset if each >= opset), default=None)
    return [by_opset[each] for each in dict.fromkeys((below, above)) if each is not None]


def _has(use: Use, setting: str) -> bool:
    return set(setting.split()) <= set(use.attributes)


def _may_have(use: Use, setting: str) -> bool:
    stated = {each.partition("=")[0] for each in use.attributes}
    unstated = set(setting.split()) - set(use.attributes)
    return bool(unstated) and stated.isdisjoint(each.partition("=")[0] for each in unstated)


def _types(use: Use) -> list[str]:
    return [each for each in (*use.inputs, *use.outputs) if each is not None]


def _answer(verdict: Verdict) -> Answer:
    return verdict.answer


def _agreed(found: Sequence[Verdict | None]) -> Verdict | None:
    """With no schema, the node could be like any case that has its types in some order."""
    if len({each and each.answer for each in found}) > 1:
        return unknown("probes with its types ended differently, and no schema says which fits")
    return found[0] if found else None
