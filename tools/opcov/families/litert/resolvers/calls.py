"""The calls of `AddBuiltin` and `AddCustom` in one file."""

import bisect
import re

from opcov.families.litert import LITERT
from opcov.families.litert.models import opcodes
from opcov.families.litert.resolvers import linking
from opcov.plugin import Facts, Omission, Options, backends_in, excerpt
from opcov.plugin.c import Call, Code, closings, split_arguments, unmask

# A trait: the runtime looks up every opcode that a model lists, even one that no node uses.
RESOLVES_ALL_OPCODES = "resolves_all_opcodes"
# A trait: the runtime plans its memory ahead, and so has no tensor whose items vary in size.
FIXED_SIZE_TYPES = "fixed_size_types"
MICRO = re.compile(r"Micro\w{0,40}OpResolver|TFLMRegistration|lite/micro/")

_SCOPE = r"(?:::\s*)?(?:\w+\s*::\s*)*"
_BUILTIN = re.compile(rf"{_SCOPE}BuiltinOperator(?:_|\s*::\s*)(\w+)")
_STRINGS = re.compile(rf'{_SCOPE}((?:"[\uf000-\uf07f\x80-\uefff]*\s*)+)')
_PARSER = re.compile(rf"&?{_SCOPE}Parse\w*|nullptr")
_PARAMETER = re.compile(rf"(?:const\s+)?{_SCOPE}\w+(?:\s*[*&]\s*|\s+)\w+")
_METHOD = re.compile(r"\bTfLiteStatus\s+(Add\w+)\s*\(")
_BODY = re.compile(r"\)\s*\{")


class ResolverCalls:
    """Reads the calls, as the `reader` of a preset does.

    Attributes:
        is_micro: The file is written for tflite-micro, which pays no heed to versions.
    """

    def __init__(self, code: Code, _options: Options) -> None:
        self._code = code
        self.is_micro = bool(MICRO.search(unmask(code.text)))
        self._methods = _methods(code.text)
        self._unnamed: dict[int, str] = {}
        self._has_versioned_builtins = False

    def fields(self, call: Call, described: dict[str, str] | None) -> dict[str, str] | None:
        """Returns what a call registers: nothing, if it is the function's own declaration."""
        first, *rest = split_arguments(call.arguments or "")
        custom = call.name == "AddCustom"
        name = (_STRINGS if custom else _BUILTIN).fullmatch(first)
        op = re.sub(r'"\s*"|"', "", unmask(name[1].strip())) if name else ""
        if not op or not 1 <= len(rest) <= 3:
            if described:
                return described | {"custom": "true"} if custom else described
            if _PARAMETER.fullmatch(first):
                return {}
            if custom and not op:
                self._unnamed[self._code.line(call.offset)] = unmask(" ".join(first.split()))
                return {}
            return None
        found = {"op": op, "backend": "tflite"}
        if custom:
            found |= {"op": opcodes.custom_op(op), "custom": "true"}
        versions = rest[1:]
        if len(versions) == 1 and not versions[0].isdigit():
            self.is_micro |= bool(_PARSER.fullmatch(versions[0]))
        if self.is_micro and not (versions and versions[0].isdigit()):
            return found | {"call": self._method_at(call.offset)}
        self._has_versioned_builtins |= not custom
        versions = versions or ["1"]
        return found | {"start": versions[0], "end": versions[-1]}

    def finish(self, facts: Facts) -> None:
        """Adds what holds for the file's backend as a whole."""
        source = self._code.source
        facts.conventions.append(LITERT)
        linking.note_borrowing(facts, self._code)
        for line, written in self._unnamed.items():
            problem = f"the name of this custom op, {excerpt(written)}, is not known"
            remedy = """Give it as in --define 'kName="MyOp"' or --define 'GetName()="MyOp"'."""
            source.warn(line, f"{problem}, so it is left out", remedy)
            source.omissions.append(
                Omission(problem=problem, remedy=remedy, origin=source.origin(line))
            )
        for backend in (name for each in facts.backends_read for name in backends_in(each)):
            if self._unnamed:
                linking.mark_unnamed_ops(facts, backend)
            if self.is_micro:
                facts.traits.add(backend=backend, name=FIXED_SIZE_TYPES, value="true")
            elif self._has_versioned_builtins:
                facts.traits.add(backend=backend, name=RESOLVES_ALL_OPCODES, value="true")

    def _method_at(self, offset: int) -> str:
        at = bisect.bisect(self._methods, offset, key=lambda method: method[0].start)
        return self._methods[at - 1][1] if at and offset in self._methods[at - 1][0] else ""


def _methods(text: str) -> list[tuple[range, str]]:
    """Returns the body and the name of each method of a resolver, such as `AddConv2D`."""
    if not re.search(r"\bclass\s+Micro\w*OpResolver\b", text):
        return []
    parentheses, braces = closings(text, "(", ")"), closings(text, "{", "}")
    return [
        (range(body.end(), braces.get(body.end(), 0)), head[1])
        for head in _METHOD.finditer(text)
        if (body := _BODY.match(text, parentheses.get(head.end(), len(text))))
    ]
