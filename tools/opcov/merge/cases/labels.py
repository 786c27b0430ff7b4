"""The test under which a cell lists each of its cases."""

import collections
import operator
from collections.abc import Callable, Sequence

from opcov.merge.cases.case import Case
from opcov.proto.facts_pb2 import Origin

# If a file of results has more cases than this in a cell, they are one test, named after the file.
_MOST_NAMED = 10

_OWN_LABEL = operator.attrgetter("label")


def labeller(cases: Sequence[Case]) -> Callable[[Case], str]:
    """Returns what gives the label of each of a cell's cases."""
    if len(cases) <= _MOST_NAMED:
        return _OWN_LABEL
    alone = [case for case in cases if case.observed and not case.target]
    counts = collections.Counter(case.entry.where for case in alone)
    files = {
        where: Origin.FromString(where).file for where in counts if counts[where] > _MOST_NAMED
    }
    labels = {case: files.get(case.entry.where) for case in alone}
    return lambda case: labels.get(case) or case.label
