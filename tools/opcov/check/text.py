"""The verdicts and the ranking, for a terminal."""

import collections
from collections.abc import Iterable, Iterator, Sequence

from opcov.check.judge import UNREAD
from opcov.check.outcome import Outcome
from opcov.check.verdict import Answer
from opcov.model.errors import printable
from opcov.model.ops import OpKey

_HEADINGS = {Answer.RUNS: "will run", Answer.BLOCKED: "will not run", Answer.UNKNOWN: "cannot tell"}
_LABELS = {Answer.RUNS: "caveat", Answer.BLOCKED: "blocked", Answer.UNKNOWN: "unknown"}
# Every node that blocks is named. Of those that merely might, a few are enough.
_UNKNOWN_NODES = 3


def verdicts(outcomes: Sequence[Outcome]) -> str:
    """Spells each verdict with its reasons and, for several models, the totals."""
    lines = [line for outcome in outcomes for line in _verdict(outcome)]
    for backend, own in _by_backend(outcomes).items():
        if len(own) > 1:
            counts = collections.Counter(outcome.answer for outcome in own)
            totals = ", ".join(f"{counts[answer]} {words}" for answer, words in _HEADINGS.items())
            lines.append(f"{len(own)} models on {backend}: {totals}")
    return _printable(lines)


def ranking(outcomes: Sequence[Outcome]) -> str:
    """Ranks each backend's missing ops by the models that nothing else blocks."""
    lines = []
    for backend, own in _by_backend(outcomes).items():
        blockers = [_missing(outcome) for outcome in own if outcome.answer == Answer.BLOCKED]
        blocks = collections.Counter(op for ops in blockers for op in ops)
        unblocks = collections.Counter(op for ops in blockers if len(ops) == 1 for op in ops)
        unsure = sum(outcome.answer == Answer.UNKNOWN for outcome in own)
        lines.append(
            f"{backend}: {len(blockers)} of {len(own)} models will not run"
            + (f", and it cannot tell for {unsure}" if unsure else "")
        )
        if blocks:
            lines.append("  unblocks  blocks  op")
        for op in sorted(blocks, key=lambda op: (-unblocks[op], -blocks[op], op)):
            lines.append(f"  {unblocks[op]:8}  {blocks[op]:6}  {op}")
    return _printable(lines)


def _verdict(outcome: Outcome) -> Iterator[str]:
    yield f"{outcome.model} on {outcome.backend}: {_HEADINGS[outcome.answer]}"
    if UNREAD in outcome.verdicts.values():
        yield f"  {_LABELS[UNREAD.answer]}: {UNREAD.reason}"
    groups: dict[tuple[Answer, OpKey, int, str], list[str]] = collections.defaultdict(list)
    caveats: dict[str, set[OpKey]] = collections.defaultdict(set)
    for use, verdict in outcome.verdicts.items():
        if verdict.answer == Answer.RUNS:
            caveats[verdict.reason].add(use.op)
        elif verdict != UNREAD:
            groups[verdict.answer, use.op, use.opset, verdict.reason] += outcome.nodes[use]
    for key in sorted(groups, key=lambda key: (-key[0], key)):
        answer, op, opset, reason = key
        yield f"  {_LABELS[answer]}: {op}{f' at opset {opset}' if opset else ''}: {reason}"
        nodes = list(dict.fromkeys(groups[key]))
        shown = nodes if answer == Answer.BLOCKED else nodes[:_UNKNOWN_NODES]
        yield from (f"    {node}" for node in shown)
        if len(nodes) > len(shown):
            yield f"    and {len(nodes) - len(shown)} more"
    for ops, reason in sorted((sorted(ops), reason) for reason, ops in caveats.items() if reason):
        yield f"  {_LABELS[Answer.RUNS]}: {', '.join(map(str, ops))}: {reason}"


def _missing(outcome: Outcome) -> set[OpKey]:
    verdicts = outcome.verdicts.values()
    return {op for each in verdicts if each.answer == Answer.BLOCKED for op in each.missing}


def _by_backend(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    grouped = collections.defaultdict(list)
    for outcome in outcomes:
        grouped[outcome.backend].append(outcome)
    return grouped


def _printable(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
