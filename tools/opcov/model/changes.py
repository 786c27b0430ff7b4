"""How one cell differs between two reports."""

import dataclasses

from opcov.model.ops import OpKey
from opcov.proto.report_pb2 import Cell


@dataclasses.dataclass(frozen=True)
class Change:
    """A cell that differs.

    Attributes:
        op: The op or, within `suite`, the row of tests.
        suite: Empty for an op.
        backend: The backend.
        before: The cell in the old report, if that has it.
        after: The cell in the new report, if that has it.
        lost: The versions, types and records that only the old cell has, as plain text.
        gained: Those that only the new cell has.
        rise: How far the state rose along passing, flaky, partial and the rest. A fall is below 0.
    """

    op: OpKey
    suite: str
    backend: str
    before: Cell | None
    after: Cell | None
    lost: list[str]
    gained: list[str]
    rise: int

    @property
    def regression(self) -> bool:
        """Tells whether anything was lost, whatever else was gained."""
        return self.rise < 0 or bool(self.lost)
