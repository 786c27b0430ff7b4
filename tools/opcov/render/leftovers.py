"""What was read and counts in no percentage, as plain text for a terminal or a page."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opcov.model.errors import printable, some_of
from opcov.proto.report_pb2 import Account, Leftover, Report
from opcov.render import caveats
from opcov.render.words import several

_EXAMPLES = 3
_LONGEST = 200


class Complaint(NamedTuple):
    """One leftover: its input, what is the matter, and what to do."""

    input: str
    problem: str
    remedy: str

    def __str__(self) -> str:
        return printable(f"{self.input}: {self.problem} {self.remedy}".rstrip())


def lines(accounts: Iterable[Account], besides: str = "") -> Iterator[Complaint]:
    """Yields a line for each leftover that the user did not ask for, less those of one problem."""
    for account in accounts:
        for leftover in account.leftovers:
            if not leftover.intended and leftover.problem != besides:
                problem = f"{heading(account, leftover)}: {_examples(leftover)}."
                yield Complaint(account.input, problem, leftover.remedy)


def beside_percentages(report: Report, most: int = 10) -> list[str]:
    """Returns what a page says next to its figures: a sentence or two for each doubt about them."""
    found = [str(line) for line in lines(report.accounts)]
    if len(found) > most:
        found[most:] = [f"And {len(found) - most} more, which `opcov lint` lists."]
    return found + caveats.sentences(report)


def for_readers(report: Report) -> list[str]:
    """Returns only what the figures leave out, for readers who cannot change the inputs."""
    found = (
        f"Not counted: {heading(account, leftover)}."
        for account in report.accounts
        for leftover in account.leftovers
        if not leftover.intended
    )
    return [*dict.fromkeys(found), *caveats.sentences(report)]


def heading(account: Account, leftover: Leftover) -> str:
    """Says how many of an input's things are left over, and why."""
    return f"{leftover.count} of {account.read} {several(account.unit)} {leftover.problem}"


def item(left: Leftover.Item) -> str:
    """Names one of them, with what else is known of it."""
    remark = "; ".join(filter(None, (left.note, left.near and f"near {left.near}")))
    return f"{_cut(left.name)} ({_cut(remark)})" if remark else _cut(left.name)


def _examples(leftover: Leftover) -> str:
    shown = sorted(leftover.items, key=lambda each: (not each.note, not each.near))[:_EXAMPLES]
    return some_of([item(each) for each in shown], len(leftover.items))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."
