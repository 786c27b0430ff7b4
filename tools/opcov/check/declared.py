"""A report's ops, and the binding of a node's values to a schema's type constraints."""

import functools
from collections.abc import Iterator, Sequence

from opcov.check.verdict import AskRuntime, Types
from opcov.model.conventions import joined
from opcov.model.ops import OpKey, qualified, spell_op
from opcov.model.reports import chosen_opsets, newest_opsets
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Conventions, Parameter, Schema
from opcov.proto.report_pb2 import Report, Row


class Signature:
    """One schema, ready for use.

    Attributes:
        schema: The schema. It has no parameters if it comes from a header or a list.
        allowed: The types that each constraint allows: any, if the schema does not say.
        spelling: Which names of types mean the same.
    """

    def __init__(self, schema: Schema, spelling: Spelling) -> None:
        self.schema, self.spelling = schema, spelling
        canonical = spelling.canonical
        self.allowed = {
            each.constraint: frozenset(map(canonical, each.types))
            for each in schema.type_constraints
            if each.types
        }
        self._unread = set()
        for name in {each.type for each in (*schema.inputs, *schema.outputs)} - self.allowed.keys():
            if name and spelling.is_known(canonical(name)):
                self.allowed[name] = frozenset({canonical(name)})
            else:
                self.allowed[name] = frozenset(map(canonical, spelling.element_types))
                self._unread.add(name)

    def values(self, inputs: Types, outputs: Types) -> Iterator[tuple[Parameter, str]]:
        """Yields each value that a node has, as its parameter and its type."""
        for parameters, types in ((self.schema.inputs, inputs), (self.schema.outputs, outputs)):
            for index, type_ in enumerate(types):
                if type_ is not None and (parameter := parameter_at(parameters, index)):
                    yield parameter, type_

    def bind(self, inputs: Types, outputs: Types) -> dict[str, str]:
        """Returns the type of each constraint that a node's values, or the schema, settle."""
        bound = {name: min(types) for name, types in self.allowed.items() if len(types) == 1}
        for parameter, type_ in self.values(inputs, outputs):
            if type_ and parameter.type and not parameter.heterogeneous:
                bound.setdefault(parameter.type, type_)
        return bound

    def violation(self, inputs: Types, outputs: Types) -> str:
        """Says why the schema refuses a node's types, if it does."""
        first: dict[str, tuple[str, str]] = {}
        for parameter, type_ in self.values(inputs, outputs):
            if parameter.type in self._unread:
                continue
            if type_ and type_ not in self.allowed[parameter.type]:
                return f"the op's schema does not allow {type_} for {parameter.name}"
            if type_ and not parameter.heterogeneous:
                name, bound = first.setdefault(parameter.type, (parameter.name, type_))
                if bound != type_:
                    names = " and ".join(dict.fromkeys((name, parameter.name)))
                    return f"{names} must have one type, and it has {bound} and {type_}"
        return ""


def parameter_at(parameters: Sequence[Parameter], index: int) -> Parameter | None:
    """Returns the parameter that takes a node's value. A variadic one takes all the rest."""
    if index < len(parameters):
        return parameters[index]
    return parameters[-1] if parameters and parameters[-1].variadic else None


class Declarations:
    """What a report says of ops, whatever the backend.

    Attributes:
        report: The report.
        conventions: The report's, and those of the kind of model that is asked about.
        spelling: Which names of types mean the same.
        rows: Its ops. One with no domain counts as being in the default domain.
        chosen: The opset that the report is for, by domain.
        newest: The opset at which the declarations stop, by domain.
        probe: Asks the runtime itself about a use, if the report is of an installed one.
        varied: Returns the names of the attributes by which an op's probes differ.
    """

    def __init__(
        self, report: Report, conventions: Conventions, probe: AskRuntime | None = None
    ) -> None:
        self.report, self.probe = report, probe
        self.conventions = joined((report.conventions, conventions))
        self.spelling = Spelling(self.conventions)
        self.rows = {
            qualified(row.op, self.conventions): row for row in report.rows if row.kind != Row.TEST
        }
        self.chosen = chosen_opsets(report, self.conventions)
        self.newest = newest_opsets(report, self.conventions)
        self.signature = functools.cache(self._signature)
        self.varied = functools.cache(self._varied)

    def spell(self, op: OpKey) -> str:
        """Spells an op for people."""
        return spell_op(op, self.conventions)

    def is_constant(self, op: OpKey) -> bool:
        """Tells whether an op only supplies a value."""
        conventions = self.conventions
        return op.domain == conventions.default_domain and op.name in conventions.constants

    def _varied(self, op: OpKey) -> frozenset[str]:
        cells = self.rows[op].cells if op in self.rows else ()
        settings = {each for cell in cells for group in cell.combinations for each in group.axes}
        return frozenset(each.partition("=")[0] for words in settings for each in words.split())

    def _signature(self, op: OpKey, opset: int) -> Signature:
        """Returns the schema in force at an opset, or an empty one if none is known."""
        known = op in self.rows and opset <= self.newest.get(op.domain, 0)
        begun = [each for each in self.rows[op].schemas if each.since <= opset] if known else []
        return Signature(
            max(begun, key=lambda schema: schema.since, default=Schema()), self.spelling
        )
