"""Whether a LiteRT model will run: each op must be in the resolver, at the model's version."""

import collections
import dataclasses
import functools
import json
from collections.abc import Iterator, Sequence

from opcov.families.litert import LITERT, UNNAMED_CUSTOM_OPS
from opcov.families.litert.models import model, opcodes, usual_types
from opcov.families.litert.resolvers import program
from opcov.families.litert.resolvers.calls import FIXED_SIZE_TYPES, RESOLVES_ALL_OPCODES
from opcov.plugin import OpKey, Registration, Source, check, excerpt, versions
from opcov.plugin.check import (
    Answer,
    Declarations,
    Types,
    Use,
    Verdict,
    refused,
    unknown,
)

_UNSIZED_TYPES = ("string", "variant")


@dataclasses.dataclass(frozen=True)
class Resolution(Verdict):
    """A verdict, and the method of `MicroMutableOpResolver` that adds the op, if one is known."""

    method: str = ""


def rules() -> check.ModelRules:
    """Returns what `check` needs to know of these models."""
    return check.ModelRules(LITERT, _read, _describe, ResolverJudge, version_word="version")


def _read(source: Source, declarations: Declarations) -> check.Model:
    loaded = model.load(source)

    def use_of(opcode: model.Opcode, inputs: Types, outputs: Types, context: object) -> Use:
        name = opcode.custom_name or opcodes.name_of(opcode.number, declarations.conventions)
        custom = bool(opcode.custom_name)
        return Use(OpKey("", name), opcode.version, inputs, outputs, custom, context)

    uses = collections.defaultdict(list)
    for node in loaded.nodes:
        uses[use_of(node.opcode, node.inputs, node.outputs, node.context)].append(node)
    unused = sorted(set(loaded.opcodes).difference(node.opcode for node in loaded.nodes))
    idle = [use_of(opcode, (), (), None) for opcode in unused if not opcode.custom_name]
    return check.Model(uses, functools.partial(_loading, loaded, list(uses), idle))


def _describe(node: model.Node) -> str:
    makes = f", which makes {excerpt(node.output_name)}" if node.output_name else ""
    return f"node {node.place} of subgraph {node.subgraph}{makes}"


def _loading(
    loaded: model.ModelFile, used: list[Use], idle: list[Use], judge: check.Judge
) -> Iterator[Verdict]:
    assert isinstance(judge, ResolverJudge)
    yield from judge.by_each_resolver(used)
    if judge.is_micro:
        yield from _loading_on_micro(loaded)
    if judge.loads_as_litert:
        yield from _loading_on_litert(loaded, idle, judge)


def _loading_on_micro(loaded: model.ModelFile) -> Iterator[Verdict]:
    if loaded.has_appended_weights:
        reason = "its weights are stored after the FlatBuffer, and tflite-micro reads them as zeros"
        yield refused(reason)
    of_nodes = {type_ for node in loaded.nodes for type_ in node.inputs + node.outputs}
    for name in _UNSIZED_TYPES:
        if name in loaded.tensor_types - of_nodes:
            yield refused(f"tflite-micro has no tensors of {name}")


def _loading_on_litert(
    loaded: model.ModelFile, idle: list[Use], judge: "ResolverJudge"
) -> Iterator[Verdict]:
    if loaded.misquantized:
        yield refused(f"{loaded.misquantized}, which LiteRT refuses")
    if loaded.version != model.SCHEMA_VERSION:
        reason = f"its schema has version {loaded.version}, and LiteRT loads {model.SCHEMA_VERSION}"
        yield refused(reason)
    for use in idle:
        if (verdict := judge.refusal(use)) and verdict != check.UNREAD:
            listed = f"it lists {use.op.name} at version {use.opset}, though no node uses that"
            yield dataclasses.replace(verdict, reason=f"{listed}: {verdict.reason}")


class ResolverJudge(check.Judge):
    """One backend of a report, as an op resolver.

    Attributes:
        loads_as_litert: Its builtins were read from a resolver of LiteRT.
        is_micro: They were read from one of tflite-micro.
    """

    def __init__(self, declarations: Declarations, column: int) -> None:
        super().__init__(declarations, column)
        report = declarations.report
        self.loads_as_litert = RESOLVES_ALL_OPCODES in self._totals.traits
        self.is_micro = FIXED_SIZE_TYPES in self._totals.traits
        self._is_litert = set(LITERT.families) <= set(report.conventions.families)
        # A model has no domains, so the one that a user gives to the inputs does not matter.
        self._rows = {
            row.op.name: row
            for row in sorted(declarations.rows.values(), key=lambda row: not row.op.domain)
            if self._is_litert or not row.op.domain
        }

    def _decide(self, use: Use) -> Verdict:
        """Judges a use by the registrations. Failing tests are a caveat."""
        row = self._rows.get(use.op.name)
        verdict = self.refusal(use) or self._served(use)
        known = (each.call for cell in row.cells for each in cell.registrations) if row else ()
        method = min(filter(None, known), default="")
        return Resolution(**vars(verdict), method=method) if method else verdict

    def refusal(self, use: Use) -> Verdict | None:
        """Says why the resolver does not, or may not, have an op at a version."""
        row = self._rows.get(use.op.name)
        spans = versions.join(
            span for each in self._registrations(use) for span in check.reach(each, ())
        )
        if versions.contains(spans, use.opset):
            return None
        if not self._totals.registrations_read:
            return check.UNREAD
        if not (row or self._is_litert or use.custom):
            return unknown("the report does not declare this op")
        reason = "no kernel"
        if spans:
            reason = f"version out of range: the kernels cover {versions.spell(spans)}"
        elif use.custom and use.op.name.startswith("Flex"):
            reason = "no kernel: it is an op of TensorFlow, which needs the Flex delegate"
        elif use.custom:
            reason = "no kernel for this custom op"
        doubt = self._doubt(use)
        return unknown(f"{reason}, but {doubt}") if doubt else check.blocked(use.op, reason)

    def _doubt(self, use: Use) -> str:
        if self._totals.incomplete:
            return self._totals.incomplete[0]
        is_new = not use.custom and use.op.name.startswith(opcodes.UNNAMED)
        if (use.custom or is_new) and UNNAMED_CUSTOM_OPS in self._totals.traits:
            return "the backend has an op whose name is not known"
        if is_new and self._unnumbered:
            return f"it may be {self._unnumbered[0]}: declare the schema that has its number"
        return ""

    @functools.cached_property
    def _unnumbered(self) -> list[str]:
        """The backend's builtins whose numbers are not known."""
        numbered = {*opcodes.BUILTINS, *self.declarations.conventions.op_numbers.values()}
        return sorted(
            name
            for name, row in self._rows.items()
            if name not in numbered
            and not all(each.custom for each in row.cells[self._column].registrations)
        )

    def by_each_resolver(self, uses: Sequence[Use]) -> Iterator[Verdict]:
        """A model is run with one resolver, so it is no help that several have its ops in all."""
        resolvers = {
            name: program.Contents(*json.loads(value))
            for name, value in sorted(self._totals.traits.items())
            if name.startswith(program.RESOLVER_TRAIT)
        }
        held = {key for each in resolvers.values() for key in each.keys}
        keys = {use.op: set(map(program.key, self._registrations(use))) for use in uses}
        needed = {op: own for op, own in keys.items() if own and own <= held}
        lacking = {
            name: [op for op, own in sorted(needed.items()) if own.isdisjoint(each.keys)]
            for name, each in resolvers.items()
        }
        if lacking and all(lacking.values()):
            each_lacks = (f"{name} lacks {ops[0].name}" for name, ops in lacking.items())
            reason = f"no one resolver has all its ops: {'; '.join(each_lacks)}"
            if all(each.is_object for each in resolvers.values()):
                fewest = min(lacking.values(), key=len)
                yield Verdict(Answer.BLOCKED, reason, frozenset(fewest))
            else:
                yield unknown(f"{reason}, unless they are one resolver under several names")

    def _registrations(self, use: Use) -> list[Registration]:
        """A custom op's kernel does not serve the builtin of that name."""
        row = self._rows.get(use.op.name)
        found = row.cells[self._column].registrations if row else ()
        return [each for each in found if use.custom or not each.custom]

    def _by_types(self, use: Use) -> Verdict:
        """A resolver's kernel is sure to take only the types that are usual for its op."""
        signature, found = self.declarations.signature(*use[:2]), self._registrations(use)
        if not (self.is_micro or self.loads_as_litert):
            return check.judge_kernels(use, signature, found)
        stated = [each for each in found if each.types and not each.types_unknown]
        verdict = check.judge_kernels(use, signature, stated)
        if verdict.answer == Answer.RUNS or len(stated) == len(found):
            return verdict
        bare = [
            Registration(
                versions=each.versions if each.HasField("versions") else None,
                conditions=each.conditions,
            )
            for each in found
            if each not in stated and _may_be_usual(each, use)
        ]
        if not bare:
            return unknown(next(each.types_unknown for each in found if each.types_unknown))
        if (verdict := check.judge_kernels(use, signature, bare)).answer != Answer.RUNS:
            return verdict
        has = use.context.signature
        is_usual = (use.op.name, has) in usual_types.signatures(micro=self.is_micro)
        if use.custom or not (is_usual or use.op.name in usual_types.ANY_TYPES):
            return unknown(f"it has the types {has}, and nothing says that its kernel takes them")
        odd = use.context.unusual_on_micro if self.is_micro else use.context.unusual
        if is_usual and odd:
            return unknown(f"it has {odd}, and nothing says that its kernel takes that")
        return Verdict(Answer.RUNS)

    def _served(self, use: Use) -> Verdict:
        context: model.NodeContext = use.context
        if context.flaw:
            return refused(context.flaw)
        if context.in_place and self.loads_as_litert and not use.custom:
            return refused("an input is also its output, which LiteRT refuses")
        for name in _UNSIZED_TYPES if self.is_micro else ():
            if name in use.inputs + use.outputs:
                return refused(f"tflite-micro has no tensors of {name}")
        verdict, cell = self._by_types(use), self._rows[use.op.name].cells[self._column]
        if verdict.answer == Answer.BLOCKED and (doubt := self._doubt(use)):
            return unknown(f"{verdict.reason}, but {doubt}")
        if verdict.answer == Answer.RUNS and cell.failed:
            tests = f"{cell.failed} of its {cell.passed + cell.failed} tests fail"
            return Verdict(Answer.RUNS, "; ".join(filter(None, (verdict.reason, tests))))
        return verdict


def _may_be_usual(registration: Registration, use: Use) -> bool:
    """A kernel that a program chooses takes at most the type that it is named for."""
    named = {type_ for whole in registration.types for slot in whole.slots for type_ in slot.types}
    return not registration.types_unknown or not named.isdisjoint(use.inputs[:1])
