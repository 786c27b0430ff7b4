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
        lost: What only the old cell has, as plain text: versions, types, records and passes.
        gained: What only the new cell has.
        remarks: What else there is to say of it, which is neither.
        lowers: It makes a percentage smaller.
    """

    op: OpKey
    suite: str
    backend: str
    before: Cell | None
    after: Cell | None
    lost: list[str]
    gained: list[str]
    remarks: list[str]
    lowers: bool

    @property
    def regression(self) -> bool:
        """Tells whether anything was lost, whatever else was gained."""
        return bool(self.lost)

    @property
    def gain(self) -> bool:
        """Tells whether something was gained, and at no cost."""
        return bool(self.gained) and not (self.lost or self.lowers)
