"""What is probably a mistake in one backend's kernels for one op: overlaps, gaps and the like.

The kernels of one range of versions differ only in their types, and get one finding together.
"""

import functools
import itertools
import operator
from collections.abc import Collection, Iterator, Sequence

from opcov.merge.kernels.cover import Cover
from opcov.merge.kernels.faults import Fault, faults_in
from opcov.merge.kernels.kernel import Kernel
from opcov.merge.kernels.rivals import Rivalry
from opcov.model import types, versions
from opcov.model.errors import place
from opcov.proto.report_pb2 import Finding

# A borrowed kernel competes with no other backend's. Nor do aliases, such as Conv1d and Conv2d.
_GROUP = operator.attrgetter("terms.lender", "op.name")
_ORDER = operator.attrgetter("terms.lender", "op.name", "terms.span", "file", "line")
_TERMS, _SPAN = operator.attrgetter("terms"), operator.attrgetter("terms.span")


class KernelFindings:
    """Finds them."""

    def __init__(self, spelling: types.Spelling) -> None:
        self._rivalry, self._faults_in = Rivalry(spelling), functools.cache(faults_in)

    def of(self, kernels: Sequence[Kernel], cover: Cover, shared: Collection[str]) -> list[Finding]:
        """Returns those of a cell, without their op and backend.

        A borrowed kernel is judged in its lender's column, unless that is `shared` and has none.
        """
        listed, unlisted = [], []
        for kernel in sorted(kernels, key=_ORDER):
            terms = kernel.terms
            if terms not in cover.reach:
                unlisted.append(kernel)
            elif terms.versioned and (not terms.lender or terms.lender in shared):
                listed.append(kernel)
        found = list(self._unlisted(unlisted, listed)) if unlisted else []
        for _, group in itertools.groupby(listed, _GROUP):
            own = list(group)
            for fault in self._faults_in(cover, tuple(map(_TERMS, own)), self._rivalry.pairs(own)):
                found.append(_spelled(fault, own))
        return found

    def _unlisted(self, classes: Sequence[Kernel], kernels: Sequence[Kernel]) -> Iterator[Finding]:
        def key(kernel: Kernel) -> object:
            return kernel.terms.span, self._rivalry.types_of(kernel.types)

        in_a_table = {key(kernel) for kernel in kernels if not kernel.terms.lender}
        for _, group in itertools.groupby((c for c in classes if key(c) not in in_a_table), _SPAN):
            own = list(group)
            if own[0].fact.call:
                problem = f"the program adds {own[0].op.name} to a table that has no room left"
                remedy = "Make the table larger, or remove the call."
            else:
                problem = f"the kernel class of {_name(*own)} is declared, but is in no table"
                remedy = "Add its entry to the table, or remove the declaration."
            yield _finding("unlisted", own, problem, remedy)


def _spelled(fault: Fault, kernels: Sequence[Kernel]) -> Finding:
    own = [kernels[each.at] for each in fault.own]
    other = kernels[(fault.other or fault.own[0]).at]
    words = {"op": own[0].op.name, "own": _name(*own), "other": _name(other)}
    problem = fault.problem.format(**words, place=place(other.origin()))
    if fault.kind == "overlap":
        own.insert(1, other)
    return _finding(fault.kind, own, problem, fault.remedy, fault.gap)


def _finding(
    kind: str, shown: Sequence[Kernel], problem: str, remedy: str, gap: str = ""
) -> Finding:
    subject, origins = gap or versions.spell([shown[0].terms.span]), map(Kernel.origin, shown)
    return Finding(kind=kind, subject=subject, problem=problem, remedy=remedy, origins=origins)


def _name(first: Kernel, *others: Kernel) -> str:
    name = f"{first.op.name} {versions.spell([first.terms.span])}"
    if others:
        return f"{name} ({len(others) + 1} kernels)"
    spelled = types.spell(written := first.fact.types)
    return f"{name} on {spelled}" if written and len(spelled) < 56 else name
