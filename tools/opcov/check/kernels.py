"""Whether one of an op's registrations serves a node."""

import re
from collections.abc import Sequence

from opcov.check import kernel_types
from opcov.check.declared import Signature
from opcov.check.verdict import Answer, Use, Verdict, blocked, unknown
from opcov.model import types, versions
from opcov.model.coverage import reach
from opcov.proto.facts_pb2 import Registration


def judge_kernels(
    use: Use,
    signature: Signature,
    registrations: Sequence[Registration],
    schema_starts: Sequence[int] = (),
) -> Verdict:
    """Judges a use by its op's registrations, given the opsets at which its schemas start."""
    if not registrations:
        return blocked(use.op, "no kernel")
    spans = [reach(each, schema_starts) for each in registrations]
    serving = [
        each
        for each, own in zip(registrations, spans, strict=True)
        if versions.contains(own, use.opset)
    ]
    if not serving:
        covered = versions.spell(versions.join(span for own in spans for span in own))
        return blocked(use.op, f"opset out of range: the kernels cover {covered or 'no opset'}")

    sure = [each for each in serving if not (each.run_time or each.types_unknown)]
    verdict = _by_types(use, signature, sure) if sure else None
    if verdict and (verdict.answer == Answer.RUNS or len(sure) == len(serving)):
        return verdict
    if not (unread := [each for each in serving if each.types_unknown and not each.run_time]):
        return unknown("the backend decides at run time whether it takes the node")
    # A kernel takes the type in its name, and perhaps others.
    named = [each for each in unread if each.types]
    if named and (verdict := _by_types(use, signature, named)).answer != Answer.BLOCKED:
        return verdict
    has = _spell_types(signature, use)
    return unknown(f"it has {has}, and a kernel's types are not known: {unread[0].types_unknown}")


def takes(use: Use, signature: Signature, serving: Sequence[Registration]) -> Answer:
    """Tells whether kernels that cover a use's opset state, in every build, that they take it."""
    sure = [
        each
        for each in serving
        if each.types and not (each.run_time or each.types_unknown or each.conditions)
    ]
    answer = _match(sure, signature, use)
    if answer == Answer.BLOCKED and len(sure) < len(serving):
        stated = not any(each.run_time or each.types_unknown for each in serving)
        is_blocked = stated and _match(serving, signature, use) == Answer.BLOCKED
        return Answer.BLOCKED if is_blocked else Answer.UNKNOWN
    return answer


def _by_types(use: Use, signature: Signature, serving: Sequence[Registration]) -> Verdict:
    certain = [each for each in serving if not each.conditions]
    if _match(certain, signature, use) == Answer.RUNS:
        if all(each.composite for each in certain):
            return Verdict(Answer.RUNS, "it works through other ops, which the backend may lack")
        unchecked = all(each.kind == Registration.KERNEL and not each.types for each in certain)
        return Verdict(Answer.RUNS, "its registration names no types" if unchecked else "")
    answer = _match(serving, signature, use)
    if answer == Answer.RUNS:
        conditions = {
            " && ".join(condition.text for condition in each.conditions)
            for each in serving
            if each.conditions and _match([each], signature, use) != Answer.BLOCKED
        }
        if any(condition.conditional for each in serving for condition in each.conditions):
            return unknown(f"its kernel is under an unsettled #if: {'; '.join(sorted(conditions))}")
        return unknown(f"it has its kernel only if {'; '.join(sorted(conditions))}")
    has = _spell_types(signature, use)
    distinct = signature.spelling.distinct(whole for each in serving for whole in each.types)
    takes = _short(types.spell(distinct), signature)
    if answer == Answer.BLOCKED:
        return blocked(use.op, f"type combination: it has {has}, and the kernels take {takes}")
    if "" in (*use.inputs, *use.outputs):
        return unknown(f"a type is not stated and cannot be inferred: it has {has}")
    return unknown(f"it has {has}, and the kernels do not say which value has which of {takes}")


def _match(registrations: Sequence[Registration], signature: Signature, use: Use) -> Answer:
    if not registrations:
        return Answer.BLOCKED
    if any(not each.types for each in registrations):
        return Answer.RUNS
    combinations = [whole for each in registrations for whole in each.types]
    return kernel_types.match(combinations, signature, use)


def _spell_types(signature: Signature, use: Use) -> str:
    """Spells a node's types as in `T=float, I=?`, or with no schema as in `float, int64`."""
    named = [f"{p.type}={t or '?'}" for p, t in signature.values(use.inputs, use.outputs)]
    bare = [type_ or "?" for type_ in (*use.inputs, *use.outputs) if type_ is not None]
    constrained = [each for each in named if "(" not in each.partition("=")[0]]
    return _short(", ".join(dict.fromkeys(constrained or bare)), signature)


def _short(text: str, signature: Signature, limit: int = 300) -> str:
    text = re.sub(r"\w+\(\w+\)", lambda found: signature.spelling.unwrap(found[0]), text)
    return text if len(text) <= limit else text[:limit] + "..."
