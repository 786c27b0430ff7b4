"""What one run counts as: its records, the cases of its XML or, with neither, itself."""

import dataclasses

from opcov.merge.endings import Ending
from opcov.merge.records import Record, Records
from opcov.merge.runs import Run
from opcov.model.cases import CaseKey, case_key
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Result


@dataclasses.dataclass(slots=True)
class Trial:
    """One thing that passed or failed.

    Attributes:
        outcome: How it ended, or is expected to.
        name: Its name. It is empty for a test as a whole.
        record: The record that it ran, if that is known.
        case: The case of the results that it is, if it is one.
        reported: What the results say of that case: the run of it that ended worst.
    """

    outcome: Result.Outcome
    name: str = ""
    record: Record | None = None
    case: CaseKey | None = None
    reported: Result.Case | None = None

    def subject(self, op: OpKey | None) -> OpKey | None:
        """Returns the op that it counts for, given the one that its test names."""
        if not self.record or (op and self.record.is_about(op)):
            return op
        return self.record.subject


def trials_of(run: Run, op: OpKey | None, ending: Ending, records: Records) -> list[Trial]:
    """Returns a run's trials. If it names an op, at least one of them is about that op."""
    # A test of one op may have more data than it runs, such as a folder that all tests share.
    own = [record for record in records.of(run.named.test) if not op or record.is_about(op)]
    if not own and not run.results:
        return [Trial(ending.outcome)]
    reported = {
        case_key(case): records.named_by(case, result.origin, run.backend, own)
        for case, result in run.cases
    }
    worst = {case_key(case): case for case, _ in sorted(run.cases, key=_badness)}
    named = {record.file for found in reported.values() for record in found}

    # Results that name some records did not run the others.
    unnamed = Result.NO_RESULT if named and ending.by_case else ending.outcome
    trials = [Trial(unnamed, record.name, record) for record in own if record.file not in named]
    for key, found in sorted(reported.items()):
        outcome = ending.by_case.get(key, ending.outcome)
        trials += (Trial(outcome, record.name, record, key, worst[key]) for record in found)
        # Where the records took the test's outcome, the XML adds only a failure that this hides.
        hidden = outcome == Result.FAILED != ending.outcome
        if not found and (hidden or (ending.by_case and (named or not own))):
            trials.append(Trial(outcome, key[1], None, key, worst[key]))
    if not any(not op or trial.subject(op) == op for trial in trials):
        trials.append(Trial(ending.outcome))
    return trials


def _badness(found: tuple[Result.Case, Result]) -> tuple[int, str]:
    return found[0].outcome, found[0].reason
