"""A registration file, cut into its entries and the text between them."""

import dataclasses
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from opcov.families.onnxruntime.reading.kernels import KernelFile
from opcov.families.onnxruntime.reading.tables import Surroundings
from opcov.plugin import Options, Registration, Source
from opcov.plugin.c import to_bytes


@dataclasses.dataclass(frozen=True)
class Kernel:
    """One registration.

    Attributes:
        backend: The execution provider, such as `cuda`.
        domain: Such as `ai.onnx`. A constant whose value is not known is kept as written.
        op: The op's name.
        start_version: The first version.
        end_version: The last version, or None if the kernel is open-ended.
        types: The type arguments, as written.
        conditions: The unsettled `#if` conditions that it depends on, outermost first.
    """

    backend: str
    domain: str
    op: str
    start_version: int
    end_version: int | None
    types: tuple[str, ...]
    conditions: tuple[str, ...]


@dataclasses.dataclass(frozen=True)
class Text:
    """What is between entries: other code, commas, comments and dead branches.

    Attributes:
        data: The bytes, exactly as in the file.
        start: The offset of the first byte.
        end: The offset just past the last.
    """

    data: bytes
    start: int
    end: int


@dataclasses.dataclass(frozen=True)
class Entry:
    """One `BuildKernelCreateInfo<...>`, or one use of a wrapper, without the comma that follows.

    Attributes:
        data: The bytes, exactly as in the file.
        start: The offset of the first byte.
        end: The offset just past the last.
        line: The line of the first byte, from 1.
        end_line: The line of the last.
        kernels: What it registers: one kernel, unless it is a wrapper that holds several.
    """

    data: bytes
    start: int
    end: int
    line: int
    end_line: int
    kernels: tuple[Kernel, ...]


class EntrySpan(NamedTuple):
    """An entry as a part of `Code.text`, with the setting of each of its kernels."""

    start: int
    end: int
    settings: tuple[Surroundings, ...]
    kernels: tuple[Kernel, ...]


class ParsedFile(KernelFile):
    """A registration file, whose `sites` are its entries, in order."""

    def __init__(self, source: Source, options: Options) -> None:
        super().__init__(source, options)
        self.sites: list[EntrySpan] = []
        mentions = self.add(self.tables.entries, Registration.KERNEL)
        kernels = map(_kernel, self.facts.registrations)
        for (start, end), run in itertools.groupby(mentions, lambda mention: mention[1:3]):
            settings = tuple(setting for *_, setting in run)
            own = tuple(itertools.islice(kernels, len(settings)))
            self.sites.append(EntrySpan(self._with_ampersand(start), end, settings, own))
        for line, _ in self.tables.includes:
            problem = "the entries that this #include adds to the table are not read"
            source.warn(line, problem, "Give the included file as a kernels file too.")

    def pieces(self) -> Iterator[Text | Entry]:
        """Yields the pieces in order. No piece is empty."""
        code, done, offset = self.code, 0, 0
        for site in self.sites:
            start, end = code.written_span(site.start, site.end)
            if before := to_bytes(code.written[done:start]):
                yield Text(before, offset, offset + len(before))
            data = to_bytes(code.written[start:end])
            done, offset = end, offset + len(before) + len(data)
            lines = code.line(site.start), code.line(site.end - 1)
            yield Entry(data, offset - len(data), offset, *lines, site.kernels)
        if rest := to_bytes(code.written[done:]):
            yield Text(rest, offset, offset + len(rest))

    def _with_ampersand(self, start: int) -> int:
        text = self.code.text
        before = before_space(text, start)
        is_address = text.endswith("&", 0, before) and not text.endswith("&&", 0, before)
        return before - 1 if is_address else start


def before_space(text: str, offset: int) -> int:
    """Returns where the white space that ends at an offset starts."""
    while offset and text[offset - 1].isspace():
        offset -= 1
    return offset


def _kernel(registration: Registration) -> Kernel:
    return Kernel(
        backend=registration.backend,
        domain=registration.op.domain,
        op=registration.op.name,
        start_version=registration.versions.start,
        end_version=registration.versions.end if registration.versions.HasField("end") else None,
        types=tuple(slot.types[0] for whole in registration.types for slot in whole.slots),
        conditions=tuple(condition.text for condition in registration.conditions),
    )
