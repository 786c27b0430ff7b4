"""The checks that can fail a build, and the checked-in files that they keep."""

from collections.abc import Sequence
from typing import NamedTuple


class GateResult(NamedTuple):
    """Whether a gate passed, and what to tell the user."""

    passed: bool
    lines: Sequence[str]
