"""How a case can end."""

import dataclasses
import enum


class Status(str, enum.Enum):
    PASSED = "passed"
    FAILED = "failed"
    UNTESTABLE = "untestable"


@dataclasses.dataclass(frozen=True)
class Verdict:
    """The end of one case on one backend.

    Attributes:
        reason: One short line that is the same on every machine.
        detail: Everything known, for a test log.
        borderline: Whether a small change in rounding could turn the status.
    """

    status: Status
    reason: str = ""
    detail: str = ""
    borderline: bool = False
