"""The verdicts and the ranking, for a terminal."""

import collections
from collections.abc import Iterable, Iterator, Sequence

from opcov.check.model_verdict import UNKNOWN, VERDICT_WORDS, BadModel, ModelVerdict, Outcome
from opcov.check.verdict import Answer
from opcov.model.errors import printable
from opcov.model.ops import OpKey

# Every node that blocks or falls back is named. Of those that merely might block, a few are enough.
_UNKNOWN_NODES = 3


def verdicts(outcomes: Sequence[Outcome]) -> str:
    """Spells each verdict with its reasons and, for several models, the totals."""
    lines = [line for outcome in outcomes for line in _verdict(outcome)]
    for backend, own in _by_backend(outcomes).items():
        if len(own) > 1:
            counts = collections.Counter(dict.fromkeys(VERDICT_WORDS, 0))
            counts.update(outcome.words for outcome in own)
            totals = ", ".join(f"{count} {words}" for words, count in counts.items())
            lines.append(f"{len(own)} models on {backend}: {totals}")
    return _printable(lines)


def ranking(outcomes: Sequence[Outcome]) -> str:
    """Ranks each backend's missing ops by the models that nothing else blocks."""
    lines = []
    for backend, every in _by_backend(outcomes).items():
        own = [whole for whole in every if isinstance(whole, ModelVerdict)]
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


def _verdict(outcome: Outcome) -> Iterator[str]:
    yield f"{outcome.model} on {outcome.backend}: {outcome.words}"
    if isinstance(outcome, BadModel):
        yield f"  {outcome.error.problem}"
        return
    for reason in outcome.reasons():
        yield f"  {outcome.sentence(reason)}"
        shown = reason.nodes[:_UNKNOWN_NODES] if reason.kind == UNKNOWN else reason.nodes
        yield from (f"    {node}" for node in shown)
        if len(reason.nodes) > len(shown):
            yield f"    and {len(reason.nodes) - len(shown)} more"


def _missing(whole: ModelVerdict) -> set[OpKey]:
    verdicts = (*whole.loading, *whole.verdicts.values())
    return {op for each in verdicts if each.answer == Answer.BLOCKED for op in each.missing}


def _by_backend(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    grouped = collections.defaultdict(list)
    for outcome in outcomes:
        grouped[outcome.backend].append(outcome)
    return grouped


def _printable(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
