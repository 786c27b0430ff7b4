"""One sentence for a cell: why it has its state, and what would change that."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from opcov.model import coverage, versions
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Note, Registration
from opcov.proto.report_pb2 import Backend, Cell, Row
from opcov.render.wording import ReportKind, Wording
from opcov.render.words import listing, plural, several

# Why a cell is in its state, and what would change it.
_Clauses = tuple[str, str]


class CellPart(NamedTuple):
    """A cell to explain, or the part of one that is about an opset, a type or both.

    Attributes:
        wording: The report's words.
        row: Its row.
        backend: Its column.
        whole: The cell.
        cell: The part, or else the cell again.
        covering: The registrations that cover the part.
        chosen: The one opset that the report is for, if any.
        at_opset: The part is of one opset.
        of_type: The part is of one type.
        unsure: The part has registrations that do not say whether they take the type.
    """

    wording: Wording
    row: Row
    backend: Backend
    whole: Cell
    cell: Cell
    covering: Sequence[Registration]
    chosen: int = 0
    at_opset: bool = False
    of_type: bool = False
    unsure: bool = False

    @property
    def has_only_claims(self) -> bool:
        """Tells whether the cell's cases, passing or not, are all claims of support."""
        return self.backend.claims and all(run.claims for run in self.whole.tests)


def sentence(subject: CellPart) -> str:
    """Returns the sentence. It says "this opset" and "this type", for its reader to name them."""
    why, change = _BY_STATE[subject.cell.state](subject)
    return f"{why[0].upper()}{why[1:]}; {change}."


def _waived(it: CellPart) -> _Clauses:
    reasons = listing([f"“{each.reason}”" for each in it.cell.waivers if each.reason])
    waived = f"it is waived ({reasons})" if reasons else "it is waived"
    return f"{waived}, so it is in no percentage", "without the waiver it would count"


def _passing(it: CellPart) -> _Clauses:
    cell = it.cell
    if cell.state == report_pb2.CLAIMED:
        why = f"the backend claims to support {_all(it)}, and no output was checked"
        return why, "a test would show whether the results are right"
    if cell.indirect:
        why = (
            f"it has no result of its own{_where(it)}, but it is used in "
            f"{plural(cell.passed, 'passing case')} of several ops"
        )
        return why, "a case of its own would take their place"
    why = f"{_all(it)} {_verb(it, 'pass', cell.passed)}"
    if cell.flaky:
        retried = f"{cell.flaky} of them " if cell.passed > 1 else ""
        return f"{why}, {retried}only on a retry", "a run with no retry would make it passing"
    if cell.evidence == report_pb2.OBSERVED:
        return why + _despite(it) + _lacked(it), "any failure would change that"
    lacking = "the results do not have" if cell.unreported else "no result was given for"
    which = "them" if cell.passed > 1 else "it"
    if cell.evidence == report_pb2.MIXED:
        which = "some of them"
    return why + _despite(it) + _lacked(it), f"{lacking} {which}, and a run would confirm it"


def _partial(it: CellPart) -> _Clauses:
    cell = it.cell
    part = f"{cell.failed} of its {plural(cell.passed + cell.failed, _noun(it))}{_where(it)}"
    those = "the one" if cell.failed == 1 else "those"
    which = [f"with {' or '.join(cell.fails_for)}"] if cell.fails_for else []
    if cell.fails_with:
        which.append(f"with {' or '.join(cell.fails_with)}")
    if cell.fails_at.start:
        which.append(f"from {it.wording.opset} {cell.fails_at.start} on")
    elif cell.fails_at.end:
        which.append(f"up to {it.wording.opset} {cell.fails_at.end}")
    namely = f", namely {those} {' and '.join(which)}" if which else ""
    if it.has_only_claims:
        why = f"the backend refuses {part}{namely}, and claims to support the rest"
        return why, "it would be claimed if it refused none"
    return f"{part} {_verb(it, 'fail', cell.failed)}{namely}", _mending(it)


def _failing(it: CellPart) -> _Clauses:
    cell = it.cell
    if it.has_only_claims:
        return f"the backend refuses {_all(it)}", "it would be claimed if it refused none"
    why = f"{_all(it)} {_verb(it, 'fail', cell.failed)}"
    if cell.behind:
        why += f", and {_stops(it)}"
    elif cell.function and not cell.registered and coverage.is_complete(it.backend):
        why += ", and it is a function with no kernel" + _for_type(it)
    return why, _mending(it)


def _registered(it: CellPart) -> _Clauses:
    cell = it.cell
    conditional = it.covering and all(each.conditions for each in it.covering)
    only = ", only under a preprocessor condition" if conditional else ""
    if it.wording.kind == ReportKind.API:
        return f"the binding uses it{only}", "it would be unused if no use were left"
    if cell.inherited:
        how = f"it inherits a kernel{_where(it)} from {listing(cell.lenders)}"
    elif cell.fallback:
        devices = listing(sorted({each.fallback for each in it.covering if each.fallback}))
        how = f"the backend falls back{_where(it)} to the kernel of another device ({devices})"
    elif cell.builtin:
        how = f"the backend handles it{_where(it)} with no kernel"
    elif cell.composite:
        how = f"it works{_where(it)} only through other ops, any of which the backend may lack"
    elif cell.run_time:
        how = f"the backend has a builder for it{_where(it)}, which may refuse a node at run time"
    else:
        how = f"it has a kernel{_where(it)}"
    if cell.behind:
        but = "" if how.startswith("it has a kernel") and not only else f"{how}{only}, but "
        why = f"{but}{_stops(it)}, and {_untested(it)}"
        return why, f"a kernel for the newest {it.wording.opset} would put it in the percentage"
    return f"{how}{only}, and {_untested(it)}", f"{_testing(it)} would show whether it works"


def _recorded(it: CellPart) -> _Clauses:
    count = len(it.cell.records)
    why = f"{plural(count, 'serialized case')} {'uses' if count == 1 else 'use'} it"
    return why if count else "it is recorded", "a backend's results would show whether it works"


def _missing(it: CellPart) -> _Clauses:
    cell, whole, word = it.cell, it.whole, it.wording.opset
    if it.wording.kind == ReportKind.API:
        return "the binding's sources never use it", "call it, or waive it if it is not needed"
    at = f" at {word} {it.chosen}" if it.chosen and not it.at_opset else ""
    if it.wording.kind == ReportKind.RECORDS:
        return f"no serialized case uses it{at}", "one that does would make it recorded"
    if cell.lacking:
        why = f"the backend refused {_probes(cell.lacked)}{_where(it)}, and does not claim any"
        return why, "it would be passing if one passed"
    spans = coverage.covered_by(whole.registrations, it.row)
    if not whole.registrations:
        why = "the backend registers no kernel for it"
    elif not spans:
        why = "its kernels fit none of its schemas"
    elif it.of_type:
        why = f"it has kernels, but none{_where(it)}{at}"
    else:
        why = f"its kernels cover only {spell_opsets(spans, word)}"
    if cell.failed:
        why += f", and {_all(it)} {_verb(it, 'fail', cell.failed)}"
    elif (it.at_opset or it.of_type) and (whole.passed or whole.failed or whole.skipped):
        why += f", and {_untested(it)}"
    return why, f"a kernel{_where(it)}{at} would make it registered"


def _unknown(it: CellPart) -> _Clauses:
    cell, backend = it.cell, it.backend
    untested, testing = _untested(it), _testing(it)
    if it.row.kind == Row.TEST:
        if cell.skipped:
            return untested, f"{testing} would tell"
        return "no suite and no result has this test for this backend", "either would tell"
    if it.wording.kind == ReportKind.API:
        why = f"no use of it was found, but not all of the binding was read{_cause(backend)}"
        return why, "reading the rest would tell"
    if any(note.kind == Note.DROPPABLE for note in cell.notes):
        return "its kernel is in a library that the linker may drop", "`alwayslink` would keep it"
    if coverage.has_near_miss(cell):
        why = "its name stands in the sources as registered ones do, but was not read as one"
        return why, "describing that form too would tell"
    if cell.unjudged:
        return untested, "a test that knows the answer would tell"
    if it.unsure and not coverage.passes_unregistered(it.whole):
        why = f"its registration does not say whether it takes this type, and {untested}"
        return why, f"a registration with its types, or {testing}, would tell"
    if not backend.registrations_read:
        if backend.claims and not cell.skipped:
            return f"the backend's table of claims has no case of it{_where(it)}", "one would tell"
        why = f"no input lists the backend's kernels, and {untested}"
        return why, f"its registrations (the input “kernels”), or {testing}, would tell"
    if cell.function:
        why = f"it has no kernel{_where(it)}, but it is a function, which can run without one"
        return f"{why}, and {untested}", f"{testing} would tell"
    if it.whole.passed and not backend.incomplete:
        why = f"it passes elsewhere with no kernel, so having none says nothing, and {untested}"
        return why, f"{testing} would tell"
    why = (
        f"no registration of it{_where(it)} was found, but not all of the backend's were read"
        f"{_cause(backend)}, and {untested}"
    )
    return why, f"the rest of them, or {testing}, would tell"


_BY_STATE: dict[report_pb2.State, Callable[[CellPart], _Clauses]] = {
    report_pb2.WAIVED: _waived,
    report_pb2.PASSING: _passing,
    report_pb2.FLAKY: _passing,
    report_pb2.CLAIMED: _passing,
    report_pb2.PARTIAL: _partial,
    report_pb2.FAILING: _failing,
    report_pb2.REGISTERED: _registered,
    report_pb2.RECORDED: _recorded,
    report_pb2.MISSING: _missing,
    report_pb2.UNKNOWN: _unknown,
}


def spell_opsets(spans: Sequence[versions.Span], word: str) -> str:
    """Spells a reach, as in `opsets 1-6, 9+`."""
    if list(spans) == [coverage.EVERY_OPSET]:
        return f"any {word}"
    if not spans:
        return f"no declared {word}"
    is_single = spans[0][0] == spans[-1][1]
    return f"{word if is_single else several(word)} {versions.spell(spans)}"


def _for_type(it: CellPart) -> str:
    return " for this type" if it.of_type else ""


def _where(it: CellPart) -> str:
    return _for_type(it) + (f" at this {it.wording.opset}" if it.at_opset else "")


def _noun(it: CellPart) -> str:
    """A test whose cases are not known counts as one."""
    runs = it.whole.tests
    by_case = any(run.claims or run.passed + run.failed + run.skipped > 1 for run in runs)
    return "case" if by_case or it.whole.by_opset or it.whole.indirect else "test"


def _all(it: CellPart) -> str:
    count = it.cell.passed + it.cell.failed
    if count == 1 and it.row.kind == Row.TEST:
        return "the test"
    if count == 1:
        return f"its one {_noun(it)}{_where(it)}"
    return f"{'both of' if count == 2 else f'all {count} of'} its {_noun(it)}s{_where(it)}"


def _verb(it: CellPart, outcome: str, count: int) -> str:
    expected = f"{'is' if count == 1 else 'are'} expected to"
    if it.cell.evidence == report_pb2.EXPECTED:
        return f"{expected} {outcome}"
    if it.cell.evidence == report_pb2.MIXED:
        return f"{outcome}ed or {expected}"
    return f"{outcome}ed"


def _despite(it: CellPart) -> str:
    if any(run.claims for run in it.whole.tests):
        return ", counting the backend's claims of support as passes"
    if it.cell.behind:
        return f", although {_stops(it)}"
    if it.cell.registered or it.unsure or it.row.kind == Row.TEST:
        return ""
    if coverage.is_complete(it.backend):
        how = ", as a function with no kernel" if it.cell.function else ", with no kernel"
        return f"{how} for that type" if it.of_type else how
    return ""


def _lacked(it: CellPart) -> str:
    if not (count := it.cell.lacked):
        return ""
    return f", and the backend refused {plural(count, 'probe')} of what it does not claim"


def _probes(count: int) -> str:
    return "its one probe" if count == 1 else f"all {count} of its probes"


def _stops(it: CellPart) -> str:
    last = f"at {it.wording.opset} {it.cell.versions[-1].end}" if it.cell.versions else "early"
    return f"its kernels{_for_type(it)} stop {last}"


def _mending(it: CellPart) -> str:
    which = "that is" if it.cell.failed == 1 else "those are"
    listed = " and no longer listed as failing" if it.cell.evidence == report_pb2.EXPECTED else ""
    return f"it will be passing once {which} fixed{listed}"


def _untested(it: CellPart) -> str:
    cell, whole = it.cell, it.whole
    if cell.unjudged:
        return f"{plural(cell.unjudged, 'probe')}{_where(it)} ran with no trusted answer"
    if cell.lacked:
        return f"the backend refused {plural(cell.lacked, 'probe')}{_where(it)}"
    if cell.skipped:
        tests = (
            f"its {plural(cell.skipped, _noun(it))}" if cell.skipped > 1 else f"its one {_noun(it)}"
        )
        if it.row.kind == Row.TEST and cell.skipped == 1:
            tests = "the test"
        if cell.unavailable == cell.skipped:
            return f"{tests} could not run on that host"
        return f"{tests} {'was' if cell.skipped == 1 else 'were'} skipped or gave no result"
    if whole.passed or whole.failed or whole.skipped:
        parts = [
            word for word, is_of in (("type", it.of_type), (it.wording.opset, it.at_opset)) if is_of
        ]
        return f"no test with a result is known to be of this {listing(parts)}"
    return "it has no test"


def _testing(it: CellPart) -> str:
    return "a run with a result" if it.cell.skipped else f"a test{_where(it)}"


def _cause(backend: Backend) -> str:
    return f" ({backend.incomplete[0]})" if backend.incomplete else ""
