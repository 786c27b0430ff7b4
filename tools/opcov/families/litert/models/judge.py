"""Whether a LiteRT model will run: each op must be in the resolver, at the model's version."""

import collections
import dataclasses
import functools
from collections.abc import Iterator

from opcov.families.litert import LITERT
from opcov.families.litert.models import model, opcodes
from opcov.families.litert.resolvers.calls import FIXED_SIZE_TYPES, RESOLVES_ALL_OPCODES
from opcov.plugin import UNNAMED_CUSTOM_OPS, OpKey, Source, excerpt, versions
from opcov.plugin.check import (
    UNREAD,
    Answer,
    Declarations,
    Judge,
    Model,
    ModelRules,
    Row,
    Use,
    Verdict,
    blocked,
    judge_kernels,
    reach,
    unknown,
)

_UNSIZED_TYPES = ("string", "variant")


@dataclasses.dataclass(frozen=True)
class Resolution(Verdict):
    """A verdict, and the method of `MicroMutableOpResolver` that adds the op, if one is known."""

    method: str = ""


def rules() -> ModelRules:
    """Returns what `check` needs to know of these models."""
    return ModelRules(LITERT, _read, _describe, ResolverJudge, version_word="version")


def _read(source: Source, declarations: Declarations) -> Model:
    loaded = model.load(source)

    @functools.cache
    def bare(opcode: model.Opcode) -> Use:
        name = opcode.custom_name or opcodes.name_of(opcode.number, declarations.conventions)
        return Use(OpKey("", name), opcode.version, (), (), custom=bool(opcode.custom_name))

    uses = collections.defaultdict(list)
    for node in loaded.nodes:
        uses[bare(node.opcode)._replace(inputs=node.inputs, outputs=node.outputs)].append(node)
    unused = sorted(set(loaded.opcodes).difference(node.opcode for node in loaded.nodes))
    idle = [bare(opcode) for opcode in unused if not opcode.custom_name]
    return Model(uses, functools.partial(_loading, loaded, idle))


def _describe(node: model.Node) -> str:
    makes = f", which makes {excerpt(node.output_name)}" if node.output_name else ""
    return f"node {node.place} of subgraph {node.subgraph}{makes}"


def _loading(loaded: model.ModelFile, idle: list[Use], judge: Judge) -> Iterator[Verdict]:
    """LiteRT refuses some models as it loads them, where tflite-micro looks only at the nodes."""
    if not (isinstance(judge, ResolverJudge) and judge.loads_as_litert):
        return
    if loaded.misquantized:
        yield Verdict(Answer.BLOCKED, f"{loaded.misquantized}, which LiteRT refuses")
    if loaded.version != model.SCHEMA_VERSION:
        reason = f"its schema has version {loaded.version}, and LiteRT loads {model.SCHEMA_VERSION}"
        yield Verdict(Answer.BLOCKED, reason)
    for use in idle:
        if (verdict := judge.refusal(use)) and verdict != UNREAD:
            listed = f"it lists {use.op.name} at version {use.opset}, though no node uses that"
            yield dataclasses.replace(verdict, reason=f"{listed}: {verdict.reason}")


class ResolverJudge(Judge):
    """One backend of a report, as an op resolver.

    Attributes:
        loads_as_litert: Its builtins were read from a resolver of LiteRT.
    """

    def __init__(self, declarations: Declarations, column: int) -> None:
        super().__init__(declarations, column)
        report = declarations.report
        self._at, self._totals = column, report.backends[column]
        self.loads_as_litert = RESOLVES_ALL_OPCODES in self._totals.traits
        self._is_litert = set(LITERT.families) <= set(report.conventions.families)
        # A model has no domains, so the one that a user gives to the inputs does not matter.
        self._rows = {
            row.op.name: row
            for row in sorted(declarations.rows.values(), key=lambda row: not row.op.domain)
            if self._is_litert or not row.op.domain
        }
        self._resolutions: dict[Use, Verdict] = {}

    def verdict(self, use: Use) -> Verdict:
        """Judges a use by the registrations. Failing tests are a caveat."""
        if use not in self._resolutions:
            row = self._rows.get(use.op.name)
            verdict = self.refusal(use) or self._served(use, self._rows[use.op.name])
            known = (each.call for cell in row.cells for each in cell.registrations) if row else ()
            if method := min(filter(None, known), default=""):
                verdict = Resolution(**vars(verdict), method=method)
            self._resolutions[use] = verdict
        return self._resolutions[use]

    def refusal(self, use: Use) -> Verdict | None:
        """Says why the resolver does not, or may not, have an op at a version."""
        row = self._rows.get(use.op.name)
        registrations = row.cells[self._at].registrations if row else ()
        spans = versions.join(span for each in registrations for span in reach(each, ()))
        if versions.contains(spans, use.opset):
            return None
        if not self._totals.registrations_read:
            return UNREAD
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
        return unknown(f"{reason}, but {doubt}") if doubt else blocked(use.op, reason)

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
            and not all(each.custom for each in row.cells[self._at].registrations)
        )

    def _served(self, use: Use, row: Row) -> Verdict:
        if FIXED_SIZE_TYPES in self._totals.traits:
            for name in _UNSIZED_TYPES:
                if name in use.inputs + use.outputs:
                    return Verdict(Answer.BLOCKED, f"tflite-micro has no tensors of {name}")
        cell = row.cells[self._at]
        signature = self.declarations.signature(use.op, use.opset)
        verdict = judge_kernels(use, signature, Row(), cell)
        if verdict.answer == Answer.BLOCKED and (doubt := self._doubt(use)):
            return unknown(f"{verdict.reason}, but {doubt}")
        if verdict.answer == Answer.RUNS and cell.failed:
            tests = f"{cell.failed} of its {cell.passed + cell.failed} tests fail"
            return Verdict(Answer.RUNS, "; ".join(filter(None, (verdict.reason, tests))))
        return verdict
