"""Joins the names that the inputs use to the declared ops: exactly, by an alias, or loosely."""

import collections
import functools
from collections.abc import Callable, Iterator, Sequence

from opcov.merge.accounts.fates import BAD_TARGET, IDLE_ALIAS, LANDED, Fate, Fated
from opcov.merge.ops.catalog import Catalog
from opcov.model.names import NearNames, loose
from opcov.model.ops import OpKey, spell_op
from opcov.proto.facts_pb2 import Alias, Conventions, Origin


class OpNames:
    """The declared ops, by every name that leads to them."""

    def __init__(
        self, catalog: Catalog, aliases: Sequence[Alias], conventions: Conventions
    ) -> None:
        self.catalog, self._aliases, self.conventions = catalog, aliases, conventions
        self._used_aliases: set[int] = set()
        self._joined: dict[tuple[OpKey, bool, bool], list[OpKey]] = {}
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
    ) -> list[OpKey]:
        """Returns the ops that a name stands for. If none is declared, that is the name itself.

        Args:
            op: The name.
            origin: Where it is, or what returns that.
            loosely: Letter case, `_` and `-` do not matter, if only one op then fits.
            any_case: The same for letter case alone, in a name that a person typed.
        """
        if not (ops := self._joined.get(key := (op, loosely, any_case))):
            where = origin if isinstance(origin, Origin) else origin()
            ops = self._joined[key] = self._join(op, where, loosely, any_case)
        return ops

    def fates_of_aliases(self) -> Iterator[Fated]:
        """Yields them, once every name is joined."""
        for index, alias in enumerate(self._aliases):
            fate = LANDED if index in self._used_aliases else Fate(IDLE_ALIAS)
            if (
                target := self._target(alias)
            ) not in self.catalog.declared and self.catalog.declared:
                fate = Fate(BAD_TARGET, target)
            yield fate, alias.name.name, alias.origin

    def near(self, op: OpKey, *, only_alike: bool = False) -> str:
        """Spells the declared op that a name is most like, if there is one."""
        return self._spell((self._near.alike if only_alike else self._near.nearest)(op.name), op)

    def within(self, test: str) -> str:
        """Spells the declared op that a test's name seems to hold, if there is one."""
        return self._spell(self._near.within(test.rpartition(":")[2]), None)

    def _target(self, alias: Alias) -> OpKey:
        return self.catalog.resolve(OpKey.of(alias.op), alias.origin)

    def _join(self, op: OpKey, origin: Origin, loosely: bool, any_case: bool) -> list[OpKey]:
        exact = self.catalog.resolve(op, origin)
        if exact in self.catalog.declared:
            return [exact]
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

    def _aliased(self, op: OpKey, form: Callable[[str], str]) -> list[OpKey]:
        domains = "", op.domain or self.conventions.default_domain
        fitting = [
            index
            for index in self._aliases_by_form.get(loose(op.name), ())
            if form((name := self._aliases[index].name).name) == form(op.name)
            and name.domain in domains
        ]
        if len({self._aliases[index].name.name for index in fitting}) > 1:
            return []
        self._used_aliases.update(fitting)
        return sorted({self._target(self._aliases[index]) for index in fitting})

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
    def _near(self) -> NearNames:
        return NearNames({key.name for key in self.catalog.declared})
