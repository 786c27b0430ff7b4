"""The findings in one backend's kernels for one op.

The kernels of one range of versions differ only in their types, and get one finding together.
"""

import functools
import itertools
import operator
from collections.abc import Iterator, Sequence

from opcov.merge.kernels.cover import Cover
from opcov.merge.kernels.faults import Fault, Rivals, clash, faults_of
from opcov.merge.kernels.kernel import Kernel, Terms
from opcov.merge.kernels.rivals import Rivalry
from opcov.model import types, versions
from opcov.model.errors import place
from opcov.model.types import Spelling
from opcov.proto.report_pb2 import Finding

_ORDER = operator.attrgetter("op.name", "terms.span", "file", "line")
_NAME = operator.attrgetter("op.name")


class KernelFindings:
    """Finds them."""

    def __init__(self, spelling: Spelling) -> None:
        self._rivalry = Rivalry(spelling)
        self._faults = functools.cache(_faults)

    def of(self, kernels: Sequence[Kernel], cover: Cover) -> list[Finding]:
        """Returns those of a cell, without their op and backend."""
        listed, unlisted = [], []
        for kernel in sorted(kernels, key=_ORDER):
            if kernel.terms not in cover.reach:
                unlisted.append(kernel)
            elif kernel.terms.versioned:
                listed.append(kernel)
        found = list(self._unlisted(unlisted, listed)) if unlisted else []
        # Aliases of one op, such as Conv1d and Conv2d, do not compete.
        for _, group in itertools.groupby(listed, _NAME):
            own = list(group)
            pairs = self._rivalry.pairs(own)
            rivals = tuple([(one.terms, other.terms) for one, other in pairs]) if pairs else ()
            for fault in self._faults(cover, rivals, *[kernel.terms for kernel in own]):
                found.append(_finding(fault, own, pairs))
        return found

    def _unlisted(self, classes: Sequence[Kernel], kernels: Sequence[Kernel]) -> Iterator[Finding]:
        def key(kernel: Kernel) -> object:
            return kernel.terms.span, self._rivalry.types_of(kernel.types)

        in_a_table = set(map(key, kernels))
        left = (each for each in classes if key(each) not in in_a_table)
        for span, group in itertools.groupby(left, lambda kernel: kernel.terms.span):
            own = list(group)
            if own[0].fact.call:
                problem = "the program adds {op} to a table that has no room left"
                remedy = "Make the table larger, or remove the call."
            else:
                problem = "the kernel class of {own} is declared, but is in no table"
                remedy = "Add its entry to the table, or remove the declaration."
            yield _finding(
                Fault("unlisted", span, [k.terms for k in own], problem, remedy), own, ()
            )


def _faults(cover: Cover, rivals: Rivals, *listed: Terms) -> list[Fault]:
    return list(faults_of(cover, list(dict.fromkeys(listed)), list(dict.fromkeys(rivals))))


def _finding(
    fault: Fault, kernels: Sequence[Kernel], pairs: Sequence[tuple[Kernel, Kernel]]
) -> Finding:
    """Names the kernels that a fault is about."""
    at_fault = set(fault.own)
    own = [kernel for kernel in kernels if kernel.terms in at_fault]
    pairs = [pair for pair in pairs if pair[0].terms in at_fault]
    others = [kernel for kernel in kernels if kernel.terms is fault.other][:1]
    if fault.among_rivals:
        pairs = [(one, other) for one, other in pairs if clash(one.terms, other.terms)]
        own, others = [one for one, _ in pairs], [pairs[0][1]]
    elif fault.kind in ("overlap", "gap"):
        own = own[:1] if others else own[-1:]
    subject = versions.spell([fault.span])
    words = {"op": own[0].op.name, "own": _name(own[0])}
    if own[1:]:
        words["own"] = f"{own[0].op.name} {subject} ({len(own)} kernels)"
    if others:
        words |= {"other": _name(others[0]), "place": place(others[0].origin())}
    shown = [own[0], *others, *own[1:]] if fault.kind == "overlap" else own
    return Finding(
        kind=fault.kind,
        subject=subject,
        problem=fault.problem.format_map(words),
        remedy=fault.remedy,
        origins=[kernel.origin() for kernel in shown],
    )


def _name(kernel: Kernel) -> str:
    name, written = f"{kernel.op.name} {versions.spell([kernel.terms.span])}", kernel.fact.types
    spelled = types.spell(written)
    return f"{name} on {spelled}" if written and len(spelled) < 56 else name
