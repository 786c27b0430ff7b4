"""What every gate returns."""

from collections.abc import Sequence
from typing import NamedTuple


class GateResult(NamedTuple):
    """Whether a gate passed, and what to tell the user."""

    passed: bool
    lines: Sequence[str]
