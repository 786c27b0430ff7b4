"""Counts, for each input, what was read and what became of it."""

import collections
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.model.backends import backends_in
from opcov.model.errors import InputError, place
from opcov.model.reports import LEFT_OUT
from opcov.proto.facts_pb2 import Input, OptionUse
from opcov.proto.report_pb2 import Account, Leftover

# What each role's files hold, in the order of the accounts.
_UNITS = {
    "declared": "declaration",
    "kernels": "registration",
    "used": "use",
    "records": "record",
    "tests": "test",
    "results": "case",
    "waivers": "waiver",
    "aliases": "alias",
    "notes": "note",
}
_ORDER = {role: index for index, role in enumerate(_UNITS)}
# A fact can be of more than one role's files.
_ROLE_OF = {
    **dict.fromkeys(("passing", "failing", "skipped", "collected"), "tests"),
    "used": "kernels",
}


class Cause(NamedTuple):
    """Why something counts in no cell. See `Leftover`."""

    problem: str
    remedy: str = ""
    intended: bool = False


_NOT_IN_EFFECT = {
    OptionUse.NOT_TAKEN: Cause(
        "applied to no file", "Remove it, or give it for an input whose format takes it."
    ),
    OptionUse.MATCHED_NOTHING: Cause("matched nothing", "Correct it, or remove it."),
}


class _Counts:
    """One account, as it grows."""

    def __init__(self) -> None:
        self.landed = 0
        self.left: dict[Cause, int] = collections.Counter()
        self.items: dict[Cause, dict[str, Leftover.Item]] = collections.defaultdict(dict)

    def leave(self, cause: Cause, item: Leftover.Item, count: int = 1) -> None:
        self.left[cause] += count
        # Of several with one name, the first by its place stands for them all.
        kept = self.items[cause].setdefault(item.name, item)
        if (item.origin.file, item.origin.line) < (kept.origin.file, kept.origin.line):
            self.items[cause][item.name] = item


class Ledger:
    """The accounts of a report.

    A fact is known by its role and by a member of its input: its file or, for a test, its label.
    Where several inputs read one file, its backend tells them apart.

    Attributes:
        any_loose: The names of some input join ops loosely.
    """

    def __init__(self, inputs: Iterable[Input], option_uses: Iterable[OptionUse]) -> None:
        self._counts: dict[tuple[str, str, str], _Counts] = collections.defaultdict(_Counts)
        self._owners: dict[str, dict[str, list[Input]]] = collections.defaultdict(dict)
        self._backends: dict[str, set[str]] = collections.defaultdict(set)
        self._inputs = sorted(inputs, key=lambda each: (each.name, each.role))
        files: dict[tuple[str, str], set[str]] = collections.defaultdict(set)
        for each in self._inputs:
            files[each.name, each.role].update(each.files)
            role = _ROLE_OF.get(each.role, each.role)
            alone = [each]
            for of_role, members in ((role, [*each.files, *each.labels]), ("", each.files)):
                owners = self._owners[of_role]
                for member in members:
                    owners[member] = owners[member] + alone if member in owners else alone
            self._add_omissions(each)
        _check_shards(self._inputs)
        for (name, role), read in files.items():
            self._counts[name, role, "file"].landed = len(read)
        self._add_options(option_uses)
        self.any_loose = any(each.loose for each in self._inputs)

    def is_loose(self, role: str, member: str, backend: str = "") -> bool:
        """Tells whether the names in a file or a test join ops loosely."""
        return self.any_loose and any(each.loose for each in self._of(role, member, backend))

    def count(
        self,
        role: str,
        member: str,
        cause: Cause | None = None,
        item: Leftover.Item | None = None,
        count: int = 1,
        unit: str = "",
        backend: str = "",
    ) -> None:
        """Counts some facts of one member: as landed or, with a cause and an item, as left over."""
        owner = self._of(role, member, backend)[0]
        unit = unit or _UNITS[owner.role if (role, owner.role) == ("kernels", "used") else role]
        counts = self._counts[owner.name, owner.role, unit]
        if cause is None or item is None:
            counts.landed += count
        else:
            counts.leave(cause, item, count)

    def count_tests(self, labels: Iterable[str]) -> None:
        """Counts many tests as landed."""
        owners = self._owners["tests"]
        by_input = collections.defaultdict(list)
        for label in labels:
            by_input[id(owners[label][0]) if label in owners else label].append(label)
        for own in by_input.values():
            self.count("tests", own[0], count=len(own))

    def registers(self, file: str, backend: str) -> None:
        """Notes that a file has registrations of a backend."""
        self._backends[file].add(backend.casefold())

    def incomplete(self) -> Iterator[tuple[str, str]]:
        """Yields each backend, case folded, that may register more than was read, and why."""
        of_input: dict[str, set[str]] = collections.defaultdict(set)
        for each in self._inputs:
            if _ROLE_OF.get(each.role, each.role) != "results":
                of_input[each.name].update(*map(_folded, each.backends))
        for each in self._inputs:
            if each.partial:
                reason = f"{each.name} has only some of its registrations"
                yield from ((backend, reason) for backend in of_input[each.name])
            for omission in each.omissions:
                if omission.hides_registrations:
                    file = omission.origin.file
                    backends = self._backends[file] & of_input[each.name] or of_input[each.name]
                    yield from ((name, f"not all of {file} could be read") for name in backends)

    def gaps(self, backend: str) -> list[str]:
        """Returns why some cases may be absent from a backend's results, or a device's of it."""
        folded = backend.casefold()
        return sorted(
            {
                omission.problem
                for each in self._inputs
                for omission in each.omissions
                if omission.hides_cases
                if not each.backends or folded.startswith(_folded(",".join(each.backends)))
            }
        )

    def accounts(self) -> Iterator[Account]:
        """Yields the accounts, in an order that does not depend on that of the inputs."""
        for key in sorted(self._counts, key=_order):
            counts, (name, role, unit) = self._counts[key], key
            account = Account(input=name, role=role, unit=unit, landed=counts.landed)
            for cause in sorted(counts.left, key=lambda cause: (cause.intended, cause)):
                items = [item for _, item in sorted(counts.items[cause].items())]
                account.leftovers.add(**cause._asdict(), count=counts.left[cause], items=items)
            if (
                unit == "file"
                and not counts.landed
                and all(cause.intended for cause in counts.left)
            ):
                for leftover in account.leftovers:
                    leftover.MergeFrom(
                        Leftover(
                            problem="were excluded, which is all of them",
                            remedy="Exclude less, or remove the input.",
                        )
                    )
                    leftover.intended = False
            account.read = counts.landed + sum(counts.left.values())
            if account.read:
                yield account

    def _of(self, role: str, member: str, backend: str) -> list[Input]:
        """Returns the inputs that a fact can be of. One that came with none counts for its file."""
        owners = self._owners[role].get(member) or self._owners[""].get(member)
        if not owners:
            return self._owners[role].setdefault(member, [Input(name=member, role=role)])
        if len(owners) > 1:
            return [each for each in owners if backend in each.backends] or owners
        return owners

    def _add_omissions(self, given: Input) -> None:
        for each in given.omissions:
            unit = each.unit or _UNITS.get(_ROLE_OF.get(given.role, given.role), "row")
            cause = Cause(LEFT_OUT, each.remedy, each.intended)
            name = each.name or place(each.origin)
            item = Leftover.Item(name=name, note=each.problem, origin=each.origin)
            self._counts[given.name, given.role, unit].leave(cause, item, each.count or 1)

    def _add_options(self, uses: Iterable[OptionUse]) -> None:
        effects = {(use.scope, use.option): use.effect for use in sorted(uses, key=_effect)}
        for (scope, option), effect in effects.items():
            counts = self._counts[scope, "", "option"]
            if effect in _NOT_IN_EFFECT:
                counts.leave(_NOT_IN_EFFECT[effect], Leftover.Item(name=option))
            else:
                counts.landed += 1


def _check_shards(inputs: Sequence[Input]) -> None:
    found = {(each.name, each.role) for each in inputs if each.shard and each.files}
    for each in inputs:
        if each.shard and (each.name, each.role) not in found:
            raise InputError(
                each.name,
                "found nothing to read here",
                "Check the folder and what is excluded, or name the files themselves.",
            )


def _folded(backends: str) -> tuple[str, ...]:
    return backends_in(backends.casefold())


def _effect(use: OptionUse) -> int:
    return use.effect


def _order(key: tuple[str, str, str]) -> tuple[int, str, str, bool, str]:
    name, role, unit = key
    index = _ORDER.get(role, _ORDER.get(_ROLE_OF.get(role, ""), len(_ORDER)))
    return index, role, name, unit != "file", unit
