"""The combinations of opset and types that pass in only one of two reports."""

from collections.abc import Iterable, Iterator

from opcov.compare.snapshot import CellKey, Snapshot
from opcov.model import combinations, coverage, verified
from opcov.model.changes import Event, Kind, Move
from opcov.model.combinations import Combination, ending
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, CombinationGroup


def events(key: CellKey, old: Snapshot, new: Snapshot) -> Iterator[Event]:
    """Yields the combinations that stopped passing, by what became of them, and the new passes."""
    was, now = old.at(key).cell, new.at(key).cell
    if not (was.combinations or now.combinations):
        return
    before, after = ending(was, CombinationGroup.PASSED), ending(now, CombinationGroup.PASSED)
    if was.state != report_pb2.WAIVED:
        yield from _losses(was, now, before - after, coverage.schema_starts_of(old.at(key).row))
    # Other tests have names, by which their passes are gains already.
    if now.HasField("probes") and (gained := after - before):
        yield Event(Move.ARRIVED, Kind.PASSES, detail=_pass_of(gained))


def newly_wrong(was: Cell, now: Cell) -> str:
    """Names the probes that go wrong, and that neither did so nor passed before."""
    known = ending(was, CombinationGroup.WRONG, CombinationGroup.PASSED)
    found = ending(now, CombinationGroup.WRONG) - known
    return f"now wrong: {_spell(found)}" if found else ""


def _losses(was: Cell, now: Cell, lost: set[Combination], starts: list[int]) -> Iterator[Event]:
    for outcome, words in (
        (CombinationGroup.WRONG, "now wrong"),
        (CombinationGroup.REFUSED, "now refused"),
        (CombinationGroup.FAILED, "now failing"),
    ):
        if turned := lost & ending(now, outcome):
            yield Event(Move.LOST, Kind.PASSES, detail=f"{_pass_of(turned)}, {words}")
    if doubted := lost & ending(now, CombinationGroup.UNJUDGED, CombinationGroup.NOT_RUN):
        yield Event(Move.UNCLEAR, Kind.PASSES, detail=_pass_of(doubted), doubt="it is not judged")
    # A case can go while another verifies the same. So only what is left unverified is a loss.
    told = verified.versioned(lost & ending(now, *combinations.OBSERVED), starts)
    left = verified.of_cell(was, starts) - verified.of_cell(now, starts) - told
    wrong = left & verified.versioned(ending(now, CombinationGroup.WRONG), starts)
    untried = left - wrong if now.unavailable <= was.unavailable else set()
    for found, words in ((wrong, "as a new probe of it is wrong"), (untried, "no longer tried")):
        if found:
            detail = f"{_pass_of(Combination(*each) for each in found)}, {words}"
            yield Event(Move.LOST, Kind.PASSES, detail=detail)


def _pass_of(found: Iterable[Combination]) -> str:
    return f"the pass of {_spell(found)}"


def _spell(found: Iterable[Combination]) -> str:
    return combinations.spell_some(combinations.grouped(found))
