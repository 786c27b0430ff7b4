"""What one run counts as: its records, the cases of its XML or, with neither, itself."""

import dataclasses

from opcov.merge.cases import Case, Cases
from opcov.merge.outcomes import Verdict
from opcov.merge.runs import Run
from opcov.model.cases import case_key
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Result


@dataclasses.dataclass(slots=True)
class Trial:
    """One thing that passed or failed.

    Attributes:
        outcome: How it ended, or is expected to.
        name: Its name. It is empty for a test as a whole.
        case: The record that it ran, if that is known.
    """

    outcome: Result.Outcome
    name: str = ""
    case: Case | None = None

    def subject(self, op: OpKey | None) -> OpKey | None:
        """Returns the op that it counts for, given the one that its test names."""
        if not self.case or (op and self.case.is_about(op)):
            return op
        return self.case.subject


def trials_of(run: Run, op: OpKey | None, verdict: Verdict, cases: Cases) -> list[Trial]:
    """Returns a run's trials. If it names an op, at least one of them is about that op."""
    # A test of one op may have more data than it runs, such as a folder that all tests share.
    own = [case for case in cases.of(run.named.test) if not op or case.is_about(op)]
    if not own and not run.results:
        return [Trial(verdict.outcome)]
    reported = {
        case_key(each): cases.named_by(each, origin, run.backend, own) for each, origin in run.cases
    }
    named = {case.file for case in reported.values() if case}

    # Results that name some records did not run the others.
    unnamed = Result.NO_RESULT if named and verdict.by_case else verdict.outcome
    trials = [Trial(unnamed, case.name, case) for case in own if case.file not in named]
    for key, case in sorted(reported.items()):
        outcome = verdict.by_case.get(key, verdict.outcome)
        # Where the records took the test's verdict, the XML adds only a failure that this hides.
        hidden = outcome == Result.FAILED != verdict.outcome
        if case or hidden or (verdict.by_case and (named or not own)):
            trials.append(Trial(outcome, case.name if case else key[1], case))
    if not any(not op or trial.subject(op) == op for trial in trials):
        trials.append(Trial(verdict.outcome))
    return trials
