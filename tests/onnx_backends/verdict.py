"""How a case can end."""

import dataclasses
import enum
import re

_REASON_LENGTH = 120


class Status(str, enum.Enum):
    PASSED = "passed"
    FAILED = "failed"
    UNTESTABLE = "untestable"
    HARNESS_ERROR = "harness error"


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


class BackendError(Exception):
    """The backend refused the model or failed to run it. Any other exception is the harness's."""

    def __init__(self, message: str) -> None:
        """Keeps the first line of `message`, less its paths and addresses."""
        line = message.strip().partition("\n")[0]
        line = re.sub(r"(?<!\w)/[\w.+/-]+(:\d+)?|\b0x[0-9a-f]+", "", line)
        line = " ".join(line.split())
        super().__init__(
            line if len(line) <= _REASON_LENGTH else line[: _REASON_LENGTH - 3] + "..."
        )


class UntestableError(Exception):
    """The backend loads the model, but its Python API cannot carry the case's values."""
