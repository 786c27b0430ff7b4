"""Which backends have the kernels of others: by inheriting them, or by falling back to them."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from opcov.merge.backends import BackendNames
from opcov.merge.kernels.kernel import Kernel, Terms
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.names import backends_in
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Registration, Trait, TypeCombination
from opcov.proto.report_pb2 import Settings

_EVERY_BACKEND = "*"

# One combination of types that a kernel takes: each constraint, with its types.
_Combination = frozenset[tuple[str, frozenset[str]]]
_ANY_TYPES: _Combination = frozenset()


class Loan(NamedTuple):
    """A backend has the kernels of `lender`, as its own or as a fallback."""

    lender: str
    is_fallback: bool


class Loans:
    """How the backends build on one another.

    Attributes:
        by_backend: The loans of each backend, direct or not, in the order to try them.
        shared: The lenders that only hold kernels for others, and have no column.
        no_functions: The backends that cannot run a function for which they have no kernel.
    """

    def __init__(
        self, settings: Settings, traits: Iterable[Trait], names: BackendNames, tested: set[str]
    ) -> None:
        """`names` has every backend, and `tested` those that have tests."""
        self._names = names
        inherits = self._relation("inherits", settings.inherits, among=names.ordered)
        self.shared = {lender for lenders in inherits.values() for lender in lenders}
        devices = [
            (names[each.backend], names[each.value])
            for each in traits
            if each.names_fallback and names.knows(each.backend) and names.knows(each.value)
        ]
        self.shared.update(device for _, device in devices)
        self.shared -= {names[name] for name in (*tested, *(b.name for b in settings.backends))}

        columns = [name for name in names.ordered if name not in self.shared]
        falls_back = self._relation("falls_back", settings.falls_back, among=columns)
        self.shared.difference_update(*falls_back.values())
        for name, device in devices:
            falls_back.setdefault(name, []).insert(0, device)
        self._direct = {
            name: [Loan(lender, is_fallback=False) for lender in inherits.get(name, ())]
            + [Loan(lender, is_fallback=True) for lender in falls_back.get(name, ())]
            for name in names.ordered
        }
        ranked = {name: self._ranked(name) for name in names.ordered}
        self.by_backend = {name: own for name, own in ranked.items() if name not in self.shared}

        listed = {
            name for text in settings.no_functions for name in self._named("no_functions", text)
        }
        # A function that one backend refuses can still run on the one that it falls back to.
        self.no_functions = {
            name
            for name in listed.intersection(self.by_backend)
            if all(
                loan.lender in listed or loan.lender in self.shared
                for loan in self.by_backend[name]
                if loan.is_fallback
            )
        }

    def _relation(
        self, key: str, given: Mapping[str, str], among: Sequence[str]
    ) -> dict[str, list[str]]:
        """Returns the lenders of each backend. `*` is each of `among` that is not its lender."""
        lenders = {
            text: [self._known(key, name) for name in backends_in(given[text])] for text in given
        }
        found: dict[str, list[str]] = {}
        for text in sorted(given, key=lambda text: (text == _EVERY_BACKEND, text)):
            if text == _EVERY_BACKEND:
                borrowers = [name for name in among if name not in lenders[text]]
            else:
                borrowers = self._named(key, text)
            for name in borrowers:
                found.setdefault(name, []).extend(lenders[text])
        return found

    def _named(self, key: str, text: str) -> list[str]:
        if text == _EVERY_BACKEND:
            return self._names.ordered
        return [self._known(key, name) for name in backends_in(text)]

    def _known(self, key: str, name: str) -> str:
        if not self._names.knows(name):
            offer = choose_among(name, self._names.ordered)
            raise InputError(
                key,
                f"no input has the backend {excerpt(name)}",
                f"{offer} If it has no input of its own, list it in `backends`.",
            )
        return self._names[name]

    def _ranked(self, name: str) -> list[Loan]:
        """All that a backend inherits comes before any fallback."""
        loans: dict[str, Loan] = {}
        for loan in sorted(self._reached([name], is_fallback=False), key=lambda x: x.is_fallback):
            loans.setdefault(loan.lender, loan)
        return list(loans.values())

    def _reached(self, path: list[str], *, is_fallback: bool) -> Iterator[Loan]:
        for loan in self._direct[path[-1]]:
            if loan.lender not in path:
                falls = is_fallback or loan.is_fallback
                yield Loan(loan.lender, falls)
                yield from self._reached([*path, loan.lender], is_fallback=falls)
            elif not (is_fallback or loan.is_fallback):
                raise InputError(
                    "inherits",
                    f"{loan.lender} inherits from itself: {', '.join([*path, loan.lender])}",
                    "Give the kernels that they share a backend of their own, and inherit from it.",
                )


class Borrowing:
    """Picks the kernels that a backend takes from its lenders."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._combinations = functools.cache(self._read_combinations)
        self._terms = functools.cache(_lent_terms)

    def kernels(
        self, backend: str, loans: Iterable[Loan], by_backend: Mapping[str, list[Kernel]]
    ) -> Iterator[tuple[Kernel, Kernel]]:
        """Yields each kernel of an op that a backend borrows: the lender's, and its own copy."""
        held = list(by_backend.get(backend, ()))
        for loan in loans:
            offered = by_backend.get(loan.lender, ())
            taken = [kernel for kernel in offered if self._adds_to(held, kernel)]
            held += taken
            for kernel in taken:
                change = Registration(backend=backend)
                # A reader has already marked the kernels that its runtime keeps as fallbacks.
                if not kernel.fact.fallback:
                    change.lender = loan.lender
                    change.fallback = loan.lender if loan.is_fallback else ""
                data, terms = change.SerializeToString(), self._terms(kernel.terms, loan)
                yield kernel, dataclasses.replace(kernel, data=kernel.data + data, terms=terms)

    def _adds_to(self, held: Iterable[Kernel], kernel: Kernel) -> bool:
        """Tells whether a kernel may serve a node that none of some others surely does."""
        if kernel.terms.kind == Registration.UNLISTED:
            return False
        served = {
            combination
            for own in held
            if own.terms.is_certain
            and (not own.terms.versioned or own.terms.span == kernel.terms.span)
            for combination in self._combinations(own.types)
        }
        return not (_ANY_TYPES in served or served.issuperset(self._combinations(kernel.types)))

    def _read_combinations(self, types: tuple[bytes, ...]) -> list[_Combination]:
        found = []
        for whole in map(TypeCombination.FromString, types):
            constraints = [slot.constraint for slot in whole.slots]
            allowed = self._spelling.slot_types(whole.slots)
            found.append(frozenset(zip(constraints, allowed, strict=True)))
        return found or [_ANY_TYPES]


def _lent_terms(terms: Terms, loan: Loan) -> Terms:
    """`Terms` are told apart by identity, so each loan gets a copy of its own."""
    return dataclasses.replace(terms, lender=loan.lender)
