"""Which ops there are: the declarations joined, and every other name resolved against them."""

import collections
import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from opcov.model import versions
from opcov.model.errors import InputError, place
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Declaration, Origin, Schema


@dataclasses.dataclass
class Declared:
    """All that the declarations say of one op."""

    schemas: dict[int, Schema] = dataclasses.field(default_factory=dict)
    function: bool = False
    private: bool = False
    schemaless: bool = False
    origins: list[Origin] = dataclasses.field(default_factory=list)

    def add(self, declaration: Declaration) -> None:
        """Takes in one more declaration. A header gives versions, and a dump adds to them."""
        self.add_schemas(declaration)
        self.function |= declaration.function and not declaration.schemas
        self.private |= declaration.private
        self.schemaless |= declaration.schemaless
        self.origins.append(declaration.origin)

    def add_schemas(self, declaration: Declaration) -> None:
        """Takes in a declaration's schemas alone."""
        for schema in declaration.schemas:
            known = self.schemas.setdefault(schema.since, Schema(since=schema.since))
            known.function |= schema.function or declaration.function
            known.deprecated |= schema.deprecated
            for field in ("type_constraints", "inputs", "outputs", "expansions"):
                if not getattr(known, field):
                    getattr(known, field).extend(getattr(schema, field))
        self.schemas = dict(sorted(self.schemas.items()))

    def schema_at(self, opset: int) -> Schema | None:
        """Returns the schema in force at an opset, if the op exists by then."""
        return next((s for s in reversed(self.schemas.values()) if s.since <= opset), None)

    def is_function(self, opset: int | None) -> bool:
        """Tells whether the op is a function at an opset or, with none, at its newest."""
        schema = self.schema_at(opset or versions.OPEN)
        return self.function or bool(schema and schema.function)


class OpsetScope(NamedTuple):
    """The opsets at which an op's kernels are judged.

    Attributes:
        schemas: The opset at which each of its schemas starts, and whether that is deprecated.
        chosen: The opset that the user chose for its domain, if any.
        newest: The opset at which the declarations stop.
    """

    schemas: tuple[tuple[int, bool], ...]
    chosen: int | None
    newest: int


class Catalog:
    """The declared ops, and the opset that the report is about in each domain.

    Attributes:
        declared: The ops that count.
        with_kernels: The others that have a schema beside their kernels.
        newest: The opset at which each domain stops.
    """

    def __init__(
        self,
        declarations: Sequence[Declaration],
        mentions: Iterable[OpKey],
        opsets: Mapping[str, int],
        default_domain: str,
        namesakes: Collection[str],
    ) -> None:
        """Joins the declarations.

        Args:
            declarations: All of them, in a fixed order.
            mentions: The ops that the other facts name.
            opsets: The opsets that the user chose, by domain.
            default_domain: That of the conventions, if they have one.
            namesakes: The names that one file has both with a domain and without. The bare one is
                then an op of its own.
        """
        extra = [each for each in declarations if each.with_kernels]
        declarations = [each for each in declarations if not each.with_kernels]
        self._declared_in = _domains_by_name(OpKey.of(each.op) for each in declarations)
        self._mentioned_in = _domains_by_name(mentions)
        in_use = set().union(*self._declared_in.values(), *self._mentioned_in.values())
        self._default = default_domain if namesakes or default_domain in in_use else ""
        self._namesakes = namesakes

        self.declared: dict[OpKey, Declared] = collections.defaultdict(Declared)
        for declaration in declarations:
            self.declared[self._declare(declaration)].add(declaration)
        self.declared = dict(self.declared)
        self._declared_in = _domains_by_name(self.declared)

        self.with_kernels: dict[OpKey, Declared] = {}
        self._add_own_schemas(extra)

        described = (*self.declared.items(), *self.with_kernels.items())
        self.newest = versions.newest((op.domain, own.schemas) for op, own in described)
        self._chosen = {
            self._default if domain in ("", default_domain) else domain: opset
            for domain, opset in opsets.items()
        }
        self._check_chosen(in_use | {self._default})

    def resolve(self, op: OpKey, origin: Origin) -> OpKey:
        """Returns the op that a fact means. A name with no domain joins the op of that name."""
        if op.domain or op in self.declared:
            return op
        if op.name in self._namesakes:
            return OpKey(self._default, op.name)
        domains = self._declared_in.get(op.name) or self._mentioned_in.get(op.name)
        if domains:
            return OpKey(self._choose(op.name, domains, origin), op.name)
        # An op that the declarations lack could be of any domain.
        return OpKey("" if self.declared else self._default, op.name)

    def described(self, op: OpKey) -> Declared | None:
        """Returns what is known of an op, even if only its kernels' sources define it."""
        return self.declared.get(op) or self.with_kernels.get(op)

    def chosen_opset(self, key: OpKey) -> int | None:
        """Returns the opset that the user chose for the op's domain, if any."""
        return self._chosen.get(key.domain)

    def scope(self, op: OpKey, *, versions_per_op: bool) -> OpsetScope:
        """Returns the opsets at which an op's kernels are judged."""
        schemas = (self.described(op) or Declared()).schemas
        newest = max(schemas, default=0) if versions_per_op else self.newest.get(op.domain, 0)
        deprecated = tuple((since, schema.deprecated) for since, schema in schemas.items())
        return OpsetScope(deprecated, self.chosen_opset(op), newest)

    def is_of_chosen_schema(self, op: OpKey, opset: int) -> bool:
        """Tells whether a case at an opset says something of the opset that the report is for."""
        if not (opset and (chosen := self.chosen_opset(op)) and (known := self.declared.get(op))):
            return True
        return known.schema_at(opset) is known.schema_at(chosen)

    def _add_own_schemas(self, declarations: Iterable[Declaration]) -> None:
        """In the default domain, a runtime's own schemas are only the first of an op's."""
        has_standard = any(
            op.domain == self._default and own.schemas for op, own in self.declared.items()
        )
        for declaration in declarations:
            op = OpKey.of(declaration.op)
            if known := self.declared.get(op):
                if known.schemas:
                    known.add_schemas(declaration)
            else:
                known = self.with_kernels.setdefault(op, Declared())
                if has_standard or op.domain != self._default:
                    known.add_schemas(declaration)

    def _declare(self, declaration: Declaration) -> OpKey:
        # A plain list of names is about the default domain. It must not take a vendor's op of the
        # same name for its own, so mentions decide only where nothing uses the default domain.
        op = declaration.op
        undecided = (self._default or self._namesakes) and op.name not in self._declared_in
        if not op.domain and (undecided or op.name in self._namesakes):
            return OpKey(self._default, op.name)
        domains = {op.domain} if op.domain else self._declared_in.get(op.name)
        domains = domains or self._mentioned_in.get(op.name) or {""}
        return OpKey(self._choose(op.name, domains, declaration.origin), op.name)

    def _choose(self, name: str, domains: set[str], origin: Origin) -> str:
        if self._default in domains:
            return self._default
        if len(domains) > 1:
            raise InputError(
                place(origin),
                f"{name} has no domain here, and is an op of several: {', '.join(sorted(domains))}",
                "Say which one, with a `domain` column, key, tag or attribute.",
            )
        return next(iter(domains))

    def _check_chosen(self, domains: set[str]) -> None:
        for domain, opset in sorted(self._chosen.items()):
            if domain not in domains:
                raise InputError(
                    f"opset {domain}={opset}",
                    "no input names that domain",
                    f"Choose among: {', '.join(sorted(filter(None, domains)))}.",
                )
            if opset > self.newest.get(domain, opset):
                raise InputError(
                    f"opset {opset}",
                    f"the declarations stop at opset {self.newest[domain]}",
                    "Choose an opset up to that, or give newer declarations.",
                )


def _domains_by_name(ops: Iterable[OpKey]) -> dict[str, set[str]]:
    domains: dict[str, set[str]] = {}
    for domain, name in set(ops):
        if domain:
            domains.setdefault(name, set()).add(domain)
    return domains


def namesakes_in(files: Iterable[Collection[OpKey]]) -> set[str]:
    """Returns the names that a file has with a domain and without, given the ops of each file."""
    found = set()
    for ops in files:
        if bare := {op.name for op in ops if not op.domain}:
            found |= {op.name for op in ops if op.domain and op.name in bare}
    return found
