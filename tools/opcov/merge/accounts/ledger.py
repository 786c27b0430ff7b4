"""Tally, for each input, what was read and what became of it."""

import collections
from collections.abc import Iterable, Iterator, Sequence

from opcov.merge.accounts.fates import Cause
from opcov.model.errors import InputError, place
from opcov.model.names import backends_in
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


_NOT_IN_EFFECT = {
    OptionUse.NOT_TAKEN: Cause(
        "applied to no file", "Remove it, or give it for an input whose format takes it."
    ),
    OptionUse.MATCHED_NOTHING: Cause("matched nothing", "Correct it, or remove it."),
}


class Tally:
    """One account, as it grows.

    Attributes:
        loose: The names of its input join ops loosely.
        stands_for: As in `Input`.
        backends: Those that its results are on.
        landed: How many things are in a cell that tally.
        left: How many are left over for each cause.
        items: Those, by their names.
    """

    def __init__(self) -> None:
        self.loose, self.backends, self.landed = False, set[str](), 0
        self.stands_for: tuple[str, ...] = ()
        self.left: dict[Cause, int] = collections.Counter()
        self.items: dict[Cause, dict[str, Leftover.Item]] = collections.defaultdict(dict)

    def leave(self, cause: Cause, item: Leftover.Item, count: int = 1) -> None:
        """Counts some things as left over. Of several with one name, the first stands for all."""
        self.left[cause] += count
        kept = self.items[cause].setdefault(item.name, item)
        if (item.origin.file, item.origin.line) < (kept.origin.file, kept.origin.line):
            self.items[cause][item.name] = item


class Ledger:
    """The accounts of a report."""

    def __init__(self, inputs: Iterable[Input], option_uses: Iterable[OptionUse]) -> None:
        self._tallies: dict[tuple[str, str, str], Tally] = collections.defaultdict(Tally)
        self._readers: dict[tuple[str, str], list[Input]] = collections.defaultdict(list)
        self._backends: dict[str, set[str]] = collections.defaultdict(set)
        self._inputs = sorted(inputs, key=lambda each: (each.name, each.role))
        files: dict[tuple[str, str], set[str]] = collections.defaultdict(set)
        for each in self._inputs:
            files[each.name, each.role].update(each.files)
            for file in (*each.files, *each.labels):
                self._readers[_ROLE_OF.get(each.role, each.role), file].append(each)
                self._readers["", file].append(each)
            self._add_omissions(each)
        _check_shards(self._inputs)
        for (name, role), read in files.items():
            self._tallies[name, role, "file"].landed = len(read)
        self._add_options(option_uses)

    def tally(self, role: str, file: str, backend: str = "", unit: str = "") -> Tally:
        """Returns the account of the facts that a file has in a role.

        Where several inputs read the file, the facts' backend tells those apart. A file that no
        input names is an input of its own.
        """
        readers = self._readers.get((role, file)) or self._readers.get(("", file))
        readers = readers or [Input(name=file, role=role)]
        readers = [each for each in readers if backend in each.backends] or readers
        owner = readers[0]
        unit = unit or _UNITS["used" if (role, owner.role) == ("kernels", "used") else role]
        tally = self._tallies[owner.name, owner.role, unit]
        tally.loose |= any(each.loose for each in readers)
        if globs := {glob for each in readers for glob in each.stands_for}:
            tally.stands_for = tuple(sorted(globs))
        return tally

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
        """Returns why some cases may be absent from a backend's results."""
        # `ort-cuda` is a device of `ort`.
        found, names = set[str](), {backend.casefold(), backend.casefold().rpartition("-")[0]}
        for each in self._inputs:
            own, given = self._tallies[each.name, each.role, "case"], ",".join(each.backends)
            if not given or backend in own.backends or not names.isdisjoint(_folded(given)):
                found.update(o.problem for o in each.omissions if o.hides_cases)
                if _ROLE_OF.get(each.role, each.role) in ("results", "tests"):
                    unread = (o for o in each.omissions if o.unit == "file" and not o.intended)
                    found.update(f"{o.origin.file} was not read" for o in unread)
        return sorted(found)

    def accounts(self) -> Iterator[Account]:
        """Yields the accounts, in an order that does not depend on that of the inputs."""
        for key in sorted(self._tallies, key=_order):
            tally, (name, role, unit) = self._tallies[key], key
            account = Account(input=name, role=role, unit=unit, landed=tally.landed)
            for cause in sorted(tally.left, key=lambda cause: (cause.intended, cause)):
                items = [item for _, item in sorted(tally.items[cause].items())]
                account.leftovers.add(**cause._asdict(), count=tally.left[cause], items=items)
            if unit == "file" and not tally.landed and all(c.intended for c in tally.left):
                for leftover in account.leftovers:
                    leftover.problem = "were excluded, which is all of them"
                    leftover.remedy, leftover.intended = "Exclude less, or remove the input.", False
            account.read = tally.landed + sum(tally.left.values())
            if account.read:
                yield account

    def _add_omissions(self, given: Input) -> None:
        for each in given.omissions:
            unit = each.unit or _UNITS.get(_ROLE_OF.get(given.role, given.role), "row")
            cause = Cause(LEFT_OUT, each.remedy, each.intended)
            name = each.name or place(each.origin)
            item = Leftover.Item(name=name, note=each.problem, origin=each.origin)
            self._tallies[given.name, given.role, unit].leave(cause, item, each.count or 1)

    def _add_options(self, uses: Iterable[OptionUse]) -> None:
        effects = {
            (use.scope, use.option): use.effect for use in sorted(uses, key=lambda u: u.effect)
        }
        for (scope, option), effect in effects.items():
            tally = self._tallies[scope, "", "option"]
            if effect in _NOT_IN_EFFECT:
                tally.leave(_NOT_IN_EFFECT[effect], Leftover.Item(name=option))
            else:
                tally.landed += 1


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


def _order(key: tuple[str, str, str]) -> tuple[int, str, str, bool, str]:
    name, role, unit = key
    index = _ORDER.get(role, _ORDER.get(_ROLE_OF.get(role, ""), len(_ORDER)))
    return index, role, name, unit != "file", unit
