"""The words for a cell, as plain text, which every format shares."""

import functools

from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Row
from opcov.render.words import listing

MEANINGS = {
    report_pb2.PASSING: "It has tests, and all pass.",
    report_pb2.FLAKY: "All its tests pass, some only on a retry.",
    report_pb2.CLAIMED: "The backend claims to support every case, and no output was checked.",
    report_pb2.PARTIAL: "Some of its tests pass, and some fail.",
    report_pb2.FAILING: "It has tests, and none passes.",
    report_pb2.REGISTERED: "It is registered or built in, and no test of it has a result.",
    report_pb2.RECORDED: "A serialized case uses it.",
    report_pb2.MISSING: "Nothing covers it, and it is neither a function nor built in.",
    report_pb2.UNKNOWN: "The inputs do not say.",
    report_pb2.WAIVED: "It is left out of the percentages, for a stated reason.",
}

NOTE_MEANINGS = {
    "behind": "Its kernels stop short of the op's newest schema.",
    "function": "It is defined in terms of other ops, so a runtime can run it with no kernel.",
    "built in": "The backend handles it with no kernel.",
    "composite": "It works only through other ops, any of which the backend may lack.",
    "decided at run time": "The backend has a builder for it, which may refuse a node.",
    "fallback": "The backend has no kernel of its own for it, and uses another device's.",
    "inherited": "The backend has no kernel of its own for it, and shares one with others.",
    "indirect": "It has no cases of its own. Passing cases of several ops use it.",
    "fails": "Every case with these types, or at these opsets, fails. The others pass.",
    "fails with": "Every case with one of these values of an axis fails. The others pass.",
    "verified": "How many of its combinations of schema version and types were seen to pass.",
    "refuses all": "The backend refused every probe of it, and does not claim any.",
    "unreported": "Listed tests that the backend's results do not have. They count as expected.",
    "skipped": "Tests that have no result, and count neither way.",
    "if": "Some of its kernels are compiled only under this condition.",
}


def notes(cell: Cell) -> list[str]:
    """Returns what a reader should know of a cell besides its state."""
    return [*own_notes(cell), *(note.text for note in cell.notes)]


def own_notes(cell: Cell) -> list[str]:
    """Returns the notes that opcov makes, and not those that the inputs have for the cell."""
    found = []
    if cell.behind:
        found.append("behind")
    if cell.function and not cell.registered:
        found.append("function")
    if cell.builtin:
        found.append("built in")
    if cell.composite:
        found.append("composite")
    if cell.run_time:
        found.append("decided at run time")
    if cell.fallback:
        found.append(f"fallback to {listing(cell.lenders)}" if cell.lenders else "fallback")
    if cell.inherited:
        found.append(f"inherited from {listing(cell.lenders)}")
    found += case_notes(cell)
    if cell.conditions:
        found += [f"if {condition}" for condition in cell.conditions]
    return found


def case_notes(cell: Cell) -> list[str]:
    """Returns those of `own_notes` that are about a cell's cases."""
    found = ["indirect"] if cell.indirect else []
    if cell.passed and cell.failed:
        found += failing_part(cell)
    if cell.lacking:
        found.append("refuses all")
    elif cell.combinations and (share := cell.verified).combinations:
        found.append(f"verified {share.verified} of {share.combinations}")
    if cell.unreported:
        found.append(f"unreported {cell.unreported}")
    if cell.skipped:
        found.append(f"skipped {cell.skipped}")
    # Tests that are only expected to pass have no reason, such as "timed out".
    if cell.evidence != report_pb2.EXPECTED or cell.failed or cell.skipped:
        found += sorted({run.reason for run in cell.tests[:]} - {"", "was skipped"})
    return found


@functools.lru_cache(maxsize=256)
def topic(note: str) -> str:
    """Returns the key of `NOTE_MEANINGS` that explains one of `own_notes`, if there is one."""
    fitting = [key for key in NOTE_MEANINGS if f"{note} ".startswith(f"{key} ")]
    return max(fitting, key=len, default="")


def failing_part(cell: Cell) -> list[str]:
    """Says which types, axes or opsets tell failing cases from passing ones, if any do."""
    found = [f"fails for {listing(cell.fails_for)} only"] if cell.fails_for else []
    if cell.fails_with:
        found.append(f"fails with {' or '.join(cell.fails_with)} only")
    if cell.fails_at.start:
        found.append(f"fails from opset {cell.fails_at.start}")
    elif cell.fails_at.end:
        found.append(f"fails up to opset {cell.fails_at.end}")
    return found


def schemas(row: Row) -> str:
    """Spells the opsets at which a row's schemas start."""
    return ", ".join(
        f"{each.since} (deprecated)" if each.deprecated else str(each.since)
        for each in row.schemas[:]
    )


def score(passed: int, failed: int) -> str:
    """Returns how many of a cell's tests pass, as in `11 of 12`, or nothing if it has none."""
    return f"{passed} of {passed + failed}" if passed or failed else ""
