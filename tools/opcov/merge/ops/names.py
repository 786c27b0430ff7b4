"""Joins the names that the inputs use to the declared ops: exactly, by an alias, or loosely."""

import bisect
import collections
import fnmatch
import functools
import glob
import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from opcov.merge.accounts.fates import BAD_TARGET, IDLE_ALIAS, LANDED, Fate, Fated
from opcov.merge.ops.catalog import Catalog
from opcov.model.names import NearNames, loose
from opcov.model.ops import OpKey, spell_op
from opcov.proto.facts_pb2 import Alias, Conventions, Origin

_WILDCARD = re.compile(r"[*?[]")


class OpNames:
    """The declared ops, by every name that leads to them."""

    def __init__(
        self, catalog: Catalog, aliases: Sequence[Alias], conventions: Conventions
    ) -> None:
        self.catalog, self._aliases, self.conventions = catalog, aliases, conventions
        self._used_aliases: set[int] = set()
        self._joined: dict[object, tuple[OpKey, ...]] = {}
        self._aliases_by_form: dict[str, list[int]] = collections.defaultdict(list)
        for index, alias in enumerate(aliases):
            self._aliases_by_form[loose(alias.name.name)].append(index)

    def join(
        self,
        op: OpKey,
        origin: Origin | Callable[[], Origin],
        *,
        loosely: bool,
        any_case: bool = False,
        globs: tuple[str, ...] = (),
    ) -> tuple[OpKey, ...]:
        """Returns the ops that a name stands for. If none is declared, that is the name itself.

        Args:
            op: The name.
            origin: Where it is, or what returns that.
            loosely: Letter case, `_` and `-` do not matter, if only one op then fits.
            any_case: The same for letter case alone, in a name that a person typed.
            globs: Match further declared ops that it stands for, with {op} to fill in.
        """
        if not (ops := self._joined.get(key := (op, loosely, any_case, globs))):
            where = origin if isinstance(origin, Origin) else origin()
            joined = self._join(op, where, False, any_case)
            # A name that stands for some ops as it is written is not taken loosely for another.
            if loosely and self._widen(joined, globs) == joined:
                joined = self._join(op, where, loosely, any_case)
            ops = self._joined[key] = tuple(self._widen(joined, globs))
        return ops

    def fates_of_aliases(self) -> Iterator[Fated]:
        """Yields them, once every name is joined."""
        for index, alias in enumerate(self._aliases):
            fate = LANDED if index in self._used_aliases else Fate(IDLE_ALIAS)
            target = self._targets(alias)[0]
            if self.catalog.declared and target not in self.catalog.declared:
                fate = Fate(BAD_TARGET, target)
            yield fate, alias.name.name, alias.origin

    def near(self, op: OpKey, *, only_alike: bool = False) -> str:
        """Spells the declared op that a name is most like, if there is one."""
        return self._spell((self._near.alike if only_alike else self._near.nearest)(op.name), op)

    def respelled(self, op: OpKey) -> list[OpKey]:
        """Returns the declared op that `loosely` would join a name to. `_abs` is not `abs`."""
        alike = [] if op in self.catalog.declared else self._alike(op, loose)
        edges = op.name.startswith("_"), op.name.endswith("_")
        own = [key for key in alike if (key.name.startswith("_"), key.name.endswith("_")) == edges]
        return own if len(alike) == 1 else []

    def within(self, test: str) -> str:
        """Spells the declared op that a test's name seems to hold, if there is one."""
        return self._spell(self._near.within(test.rpartition(":")[2]), None)

    def _widen(self, ops: list[OpKey], globs: Sequence[str]) -> list[OpKey]:
        matching = {
            key
            for op, text in itertools.product(ops, globs)
            for key in self._matching(OpKey(op.domain, text.replace("{op}", glob.escape(op.name))))
        }
        return sorted(matching | (self.catalog.declared.keys() & ops)) if matching else ops

    def _targets(self, alias: Alias) -> list[OpKey]:
        exact = self.catalog.resolve(OpKey.of(alias.op), alias.origin)
        if exact in self.catalog.declared:
            return [exact]
        return self._matching(exact) or [exact]

    def _matching(self, pattern: OpKey) -> list[OpKey]:
        """Returns the declared ops whose names match a glob."""
        start, ops = _WILDCARD.split(pattern.name)[0], self._in_order
        first = bisect.bisect_left(ops, start, key=lambda op: op.name)
        return [
            op
            for op in itertools.takewhile(lambda op: op.name.startswith(start), ops[first:])
            if fnmatch.fnmatchcase(op.name, pattern.name) and pattern.domain in ("", op.domain)
        ]

    def _join(self, op: OpKey, origin: Origin, loosely: bool, any_case: bool) -> list[OpKey]:
        exact = self.catalog.resolve(op, origin)
        if exact in self.catalog.declared:
            # `add` as an alias of `add*` reaches `add.out`, even though `add` itself is declared.
            return sorted({exact, *self._aliased(op, str, only_globs=True)})
        if aliased := self._aliased(op, str):
            return aliased
        for form, is_allowed in ((str.casefold, any_case), (loose, loosely)):
            if not is_allowed:
                continue
            if len(names := {key.name for key in self._alike(op, form)}) == 1:
                return [self._declared(OpKey(op.domain, names.pop()), origin)]
            if not names and (aliased := self._aliased(op, form)):
                return aliased
        return [exact]

    def _spell(self, name: str, besides: OpKey | None) -> str:
        keys = sorted(self._by_form.get(loose(name), [])) if name else []
        return " or ".join(spell_op(key, self.conventions) for key in keys if key != besides)

    def _aliased(
        self, op: OpKey, form: Callable[[str], str], *, only_globs: bool = False
    ) -> list[OpKey]:
        domains = "", op.domain or self.conventions.default_domain
        fitting = [
            index
            for index in self._aliases_by_form.get(loose(op.name), ())
            if form((name := self._aliases[index].name).name) == form(op.name)
            and name.domain in domains
            and (not only_globs or _WILDCARD.search(self._aliases[index].op.name))
        ]
        if len({self._aliases[index].name.name for index in fitting}) > 1:
            return []
        self._used_aliases.update(fitting)
        return sorted({key for index in fitting for key in self._targets(self._aliases[index])})

    def _alike(self, op: OpKey, form: Callable[[str], str]) -> list[OpKey]:
        return [
            key
            for key in self._by_form.get(loose(op.name), ())
            if form(key.name) == form(op.name) and (not op.domain or key.domain in ("", op.domain))
        ]

    def _declared(self, op: OpKey, origin: Origin) -> OpKey:
        key = self.catalog.resolve(op, origin)
        return key if key in self.catalog.declared else OpKey("", op.name)

    @functools.cached_property
    def _by_form(self) -> dict[str, list[OpKey]]:
        keys = collections.defaultdict(list)
        for key in self.catalog.declared:
            keys[loose(key.name)].append(key)
        return keys

    @functools.cached_property
    def _in_order(self) -> list[OpKey]:
        return sorted(self.catalog.declared, key=lambda op: (op.name, op.domain))

    @functools.cached_property
    def _near(self) -> NearNames:
        return NearNames({key.name for key in self.catalog.declared})
