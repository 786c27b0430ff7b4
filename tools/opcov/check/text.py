"""The verdicts and the ranking, for a terminal."""

import collections
from collections.abc import Iterable, Iterator, Sequence

from opcov.check.judge import UNREAD
from opcov.check.model_verdict import ModelVerdict
from opcov.check.verdict import Answer
from opcov.model.errors import printable
from opcov.model.ops import OpKey

_HEADINGS = {Answer.RUNS: "will run", Answer.BLOCKED: "will not run", Answer.UNKNOWN: "cannot tell"}
_LABELS = {Answer.RUNS: "caveat", Answer.BLOCKED: "blocked", Answer.UNKNOWN: "unknown"}
# Every node that blocks is named. Of those that merely might, a few are enough.
_UNKNOWN_NODES = 3


def verdicts(judged: Sequence[ModelVerdict]) -> str:
    """Spells each verdict with its reasons and, for several models, the totals."""
    lines = [line for whole in judged for line in _verdict(whole)]
    for backend, own in _by_backend(judged).items():
        if len(own) > 1:
            counts = collections.Counter(whole.answer for whole in own)
            totals = ", ".join(f"{counts[answer]} {words}" for answer, words in _HEADINGS.items())
            lines.append(f"{len(own)} models on {backend}: {totals}")
    return _printable(lines)


def ranking(judged: Sequence[ModelVerdict]) -> str:
    """Ranks each backend's missing ops by the models that nothing else blocks."""
    lines = []
    for backend, own in _by_backend(judged).items():
        blockers = [_missing(whole) for whole in own if whole.answer == Answer.BLOCKED]
        blocks = collections.Counter(op for ops in blockers for op in ops)
        unblocks = collections.Counter(op for ops in blockers if len(ops) == 1 for op in ops)
        unsure = sum(whole.answer == Answer.UNKNOWN for whole in own)
        lines.append(
            f"{backend}: {len(blockers)} of {len(own)} models will not run"
            + (f", and it cannot tell for {unsure}" if unsure else "")
        )
        if blocks:
            lines.append("  unblocks  blocks  op")
        for op in sorted(blocks, key=lambda op: (-unblocks[op], -blocks[op], op)):
            lines.append(f"  {unblocks[op]:8}  {blocks[op]:6}  {own[0].spell(op)}")
    return _printable(lines)


def _verdict(whole: ModelVerdict) -> Iterator[str]:
    yield f"{whole.model} on {whole.backend}: {_HEADINGS[whole.answer]}"
    if UNREAD in whole.verdicts.values():
        yield f"  {_LABELS[UNREAD.answer]}: {UNREAD.reason}"
    groups: dict[tuple[Answer, OpKey, int, str], list[str]] = collections.defaultdict(list)
    caveats: dict[str, set[OpKey]] = collections.defaultdict(set)
    for use, verdict in whole.verdicts.items():
        if verdict.answer == Answer.RUNS:
            caveats[verdict.reason].add(use.op)
        elif verdict != UNREAD:
            groups[verdict.answer, use.op, use.opset, verdict.reason] += whole.nodes[use]
    for key in sorted(groups, key=lambda key: (-key[0], key)):
        answer, op, opset, reason = key
        where = f" at opset {opset}" if opset else ""
        yield f"  {_LABELS[answer]}: {whole.spell(op)}{where}: {reason}"
        nodes = list(dict.fromkeys(groups[key]))
        shown = nodes if answer == Answer.BLOCKED else nodes[:_UNKNOWN_NODES]
        yield from (f"    {node}" for node in shown)
        if len(nodes) > len(shown):
            yield f"    and {len(nodes) - len(shown)} more"
    for ops, reason in sorted((sorted(ops), reason) for reason, ops in caveats.items() if reason):
        yield f"  {_LABELS[Answer.RUNS]}: {', '.join(map(whole.spell, ops))}: {reason}"


def _missing(whole: ModelVerdict) -> set[OpKey]:
    verdicts = whole.verdicts.values()
    return {op for each in verdicts if each.answer == Answer.BLOCKED for op in each.missing}


def _by_backend(judged: Iterable[ModelVerdict]) -> dict[str, list[ModelVerdict]]:
    grouped = collections.defaultdict(list)
    for whole in judged:
        grouped[whole.backend].append(whole)
    return grouped


def _printable(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
