"""A test that passed may have had expected failures, or skipped every case. Only its XML tells."""

import collections
from collections.abc import Collection, Sequence

from opcov.families.bazel import LOST_XML
from opcov.plugin import Facts, Omission, Settings, Source

_GAP = "the XML of a test that passed is not among the results, and may hold expected failures"
_REMEDY = "Give each test's XML too, or save the results with `NAME_observe`."


def note(source: Source, facts: Facts, labels: Collection[str]) -> None:
    """Leaves a gap for each of some tests, until another file turns out to have its XML."""
    for label in labels:
        gap = Omission(name=label, problem=_GAP, remedy=_REMEDY, origin=source.origin())
        gap.hides_cases = True
        source.omissions.append(gap)
    if labels:
        facts.deferred.add(linker=LOST_XML)


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Closes the gap of each test whose XML was given apart from its events."""
    ids = {each.label: each.id or each.label for each in facts.results}
    of_events = {each.origin.file for each in facts.results if each.HasField("outcome")}
    backends = collections.defaultdict(set)
    for each in facts.results:
        if each.origin.file not in of_events and not each.earlier_try:
            backends[ids[each.label] or each.suite].add(each.backend)
    for given in facts.inputs:

        def is_closed(gap: Omission, own: Sequence[str] = given.backends) -> bool:
            found = backends.get(ids.get(gap.name, ""), set())
            return gap.problem == _GAP and any(not (one and own) or one in own for one in found)

        kept = [each for each in given.omissions if not is_closed(each)]
        del given.omissions[:]
        given.omissions.extend(kept)
