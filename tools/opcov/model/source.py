"""An input file, and the names it goes by."""

import contextlib
import dataclasses
import functools
import io
import itertools
import os
import pathlib
from collections.abc import Iterator
from typing import Any, BinaryIO

from absl import logging

from opcov.model.errors import InputError
from opcov.proto.facts_pb2 import Omission, Origin

MAX_BYTES = 256 * 2**20
NOT_TEXT = "this is not UTF-8 text"
_HEAD_BYTES = 2**16
_PIECE = 2**20
_OUTPUT_FOLDERS = "bazel-out/", "bazel-bin/", "bazel-testlogs/"


@dataclasses.dataclass(frozen=True)
class Source:
    """A file to read.

    Attributes:
        path: Where it is. Messages name this.
        name: What facts call it, which is the same in every checkout.
        label: The Bazel target that supplied it, if any.
        searched: A search found it. If it turns out to hold nothing, that is no error.
        omissions: What `skip`, `omit` and `leave_out` were told.
    """

    path: pathlib.Path
    name: str
    label: str = ""
    searched: bool = False
    omissions: list[Omission] = dataclasses.field(default_factory=list, compare=False)

    def data(self) -> bytes:
        """Returns the file's bytes, refusing more than `MAX_BYTES` of them."""
        return self._data

    def head(self) -> bytes:
        """Returns the file's first 64 KiB, whatever its size."""
        if "_data" in vars(self) or not os.path.isfile(self.path):
            return self._data[:_HEAD_BYTES]
        with self._open() as file:
            return file.read(_HEAD_BYTES)

    def holding(self, data: bytes) -> "Source":
        """Returns a source of the same name with other bytes."""
        other = dataclasses.replace(self, omissions=[])
        vars(other)["_data"] = data
        return other

    def text(self) -> str:
        """Returns the file as text, with any BOM removed and every line ending as `\\n`."""
        try:
            return io.TextIOWrapper(io.BytesIO(self.data()), "utf-8-sig").read()
        except UnicodeDecodeError as error:
            line = len(error.object[: error.end].splitlines())
            raise self.error(line, NOT_TEXT, "Save the file as UTF-8.") from error

    def lines(self) -> Iterator[str]:
        """Yields the lines of `text`, without holding them all."""
        is_plain = "_data" not in vars(self) and os.path.isfile(self.path)
        if not is_plain or self.path.stat().st_size > MAX_BYTES:
            return io.StringIO(self.text())
        return itertools.chain.from_iterable(self._batches_of_lines())

    def origin(self, line: int = 0) -> Origin:
        """Returns the origin of a fact read at `line`."""
        generated = str(self.path).startswith(_OUTPUT_FOLDERS) or None
        return Origin(label=self.label, file=self.name, line=line, generated=generated)

    def error(self, line: int, problem: str, remedy: str) -> InputError:
        """Returns an error at `line`, or about the whole file if that is zero."""
        return InputError(f"{self.path}:{line}" if line else str(self.path), problem, remedy)

    def warn(self, line: int, problem: str, remedy: str) -> None:
        """Tells the user of something that was read, but perhaps not as they meant it."""
        logging.warning("%s", self.error(line, problem, remedy))

    def skip(self, line: int, problem: str, remedy: str) -> None:
        """Tells the user of an entry that cannot be read, and has the report account for it.

        In a file of kernels, the ops that have no registration are then unknown and not missing.
        """
        self.warn(line, f"{problem}, so it is left out", remedy)
        self._account(line, problem, remedy, hides_registrations=True)

    def omit(
        self, line: int, problem: str, remedy: str = "", count: int = 1, *, intended: bool = False
    ) -> None:
        """Has the report account for entries that give no fact, and warns unless that is meant."""
        if not intended:
            self.warn(line, problem, remedy)
        self._account(line, problem, remedy, count=count, intended=intended)

    def leave_out(
        self,
        reason: str,
        remedy: str = "To read it all the same, give it by name. Otherwise exclude it.",
        *,
        intended: bool = False,
        hides: bool = False,
    ) -> None:
        """Tells the user that a search passes over this file, and has the report account for it.

        Args:
            reason: It follows "left out, as".
            remedy: What the user can do.
            intended: The file is clearly no part of the input, so the report does not warn of it.
            hides: It may hold registrations, as for `skip`.
        """
        self.warn(0, f"left out, as {reason}", remedy)
        self._account(0, reason, remedy, unit="file", intended=intended, hides_registrations=hides)

    def _account(self, line: int, problem: str, remedy: str, **more: Any) -> None:
        origin = self.origin(line)
        self.omissions.append(Omission(problem=problem, remedy=remedy, origin=origin, **more))

    def _batches_of_lines(self) -> Iterator[list[str]]:
        try:
            with self._open() as file:
                text = io.TextIOWrapper(file, "utf-8-sig")
                yield from iter(functools.partial(text.readlines, _HEAD_BYTES), [])
        except UnicodeDecodeError:
            self.text()  # It raises the error, with its line.

    @functools.cached_property
    def _data(self) -> bytes:
        """It is kept, since a pipe can be read only once."""
        with self._open() as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe has no size until it is read.
            pieces, total = [], size if size > MAX_BYTES else 0
            while total <= MAX_BYTES and (piece := file.read(size or _PIECE)):
                pieces.append(piece)
                total += len(piece)
        if total > MAX_BYTES:
            raise self.error(
                0,
                f"the file is larger than the limit of {MAX_BYTES // 2**20} MiB",
                "Check that it is the right file, or split it.",
            )
        return b"".join(pieces)

    @contextlib.contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        try:
            with self.path.open("rb", buffering=0) as file:
                yield file
        except OSError as error:
            problem = f"cannot read the file: {error.strerror}"
            raise self.error(0, problem, "Check the path.") from error
