"""The opset and the element types of a case."""

import functools
import re

from opcov.merge.records import Variant
from opcov.merge.trials import Trial
from opcov.model import cases
from opcov.model.ops import OpKey
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Test

_UNKNOWN = Variant()


class Variants:
    """Gives each type one name, which for a tensor or a sequence is that of its elements."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self.named = functools.cache(self._named)

    def of(self, test: Test, keyed: Variant, trial: Trial, op: OpKey | None) -> Variant:
        """Returns what a trial's record says, or else its keys, its test's or its parameters."""
        found = [keyed]
        if trial.reported:
            keys = trial.reported.keys
            found.insert(0, Variant(cases.keyed_opset(keys), cases.keyed_types(keys)))
        if trial.record and op:
            found.insert(0, trial.record.ops.get(op, _UNKNOWN))
        opset = next((each.opset for each in found if each.opset), 0)
        types = next((each.types for each in found if each.types), ())
        if not types and (trial.reported or test.is_case):
            name = trial.reported.name if trial.reported else test.name
            words = cases.parameter_words(cases.split_parameters(name)[1])
            types = tuple(filter(self._spelling.element, words))
        return self.named(opset, types)

    def _named(self, opset: int, written: tuple[str, ...]) -> Variant:
        return Variant(opset, tuple(sorted({n for each in written for n in self._elements(each)})))

    def _elements(self, written: str) -> list[str]:
        inner = re.findall(r"\w+(?=\s*[,)])", written) if "(" in written else [written]
        return [self._spelling.element(name) or name for name in inner]
