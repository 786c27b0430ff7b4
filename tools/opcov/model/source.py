"""An input file, and the names it goes by."""

import dataclasses
import io
import pathlib

from absl import logging

from opcov.model.errors import InputError
from opcov.proto.facts_pb2 import Origin

MAX_BYTES = 256 * 2**20


@dataclasses.dataclass(frozen=True)
class Source:
    """A file to read.

    Attributes:
        path: Where it is. Messages name this.
        name: What facts call it, which is the same in every checkout.
        label: The Bazel target that supplied it, if any.
    """

    path: pathlib.Path
    name: str
    label: str = ""

    def data(self) -> bytes:
        """Returns the file's bytes, refusing more than `MAX_BYTES` of them."""
        try:
            size = self.path.stat().st_size
            with self.path.open("rb") as file:
                # A pipe has no size until it is read.
                data = file.read(size or MAX_BYTES + 1) if size <= MAX_BYTES else b""
        except OSError as error:
            raise self.error(
                0, f"cannot read the file: {error.strerror}", "Check the path."
            ) from error
        if max(size, len(data)) > MAX_BYTES:
            raise self.error(
                0,
                f"the file is larger than the limit of {MAX_BYTES // 2**20} MiB",
                "Check that it is the right file, or split it.",
            )
        return data

    def text(self) -> str:
        """Returns the file as text, with any BOM removed and every line ending as `\\n`."""
        try:
            return io.TextIOWrapper(io.BytesIO(self.data()), "utf-8-sig").read()
        except UnicodeDecodeError as error:
            line = len(error.object[: error.end].splitlines())
            raise self.error(line, "this is not UTF-8 text", "Save the file as UTF-8.") from error

    def origin(self, line: int = 0) -> Origin:
        """Returns the origin of a fact read at `line`."""
        return Origin(label=self.label, file=self.name, line=line)

    def error(self, line: int, problem: str, remedy: str) -> InputError:
        """Returns an error at `line`, or about the whole file if that is zero."""
        return InputError(self._place(line), problem, remedy)

    def warn(self, line: int, problem: str, remedy: str) -> None:
        """Tells the user of something that was read, but perhaps not as they meant it."""
        logging.warning("%s", self.error(line, problem, remedy))

    def leave_out(self, reason: str) -> None:
        """Tells the user that the search of a folder passes over this file."""
        self.warn(0, f"left out, as {reason}", "To read it all the same, give it by name.")

    def _place(self, line: int) -> str:
        return f"{self.path}:{line}" if line else str(self.path)
