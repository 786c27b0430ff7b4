"""The XML that build events point to."""

import dataclasses
import os
import pathlib
import urllib.parse
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from absl import logging

from opcov.families.bazel.build_events import Attempt, TargetEvents
from opcov.plugin import InputError, Result, Source
from opcov.plugin.results import from_bazel, runner_xml

# With a gRPC cache, the events name a file by its place in the cache, and it may not be downloaded.
LOCAL_XML_FLAGS = (
    "--nobuild_event_json_file_path_conversion",
    r"--remote_download_regex=.*/test\.xml",
)
_MOST_NAMED = 20


class XmlFile(NamedTuple):
    """One file, its cases, and why some are not in it."""

    path: pathlib.Path
    cases: list[Result.Case]
    gaps: list[str]


class LinkedXml:
    """Reads the files, and keeps track of those that it cannot.

    Attributes:
        unread: The URI of each of those, with its test and the cause.
        damaged: The tests of those that are there, and are cut off or not understood.
    """

    def __init__(self, events: Source) -> None:
        self._events = events
        self.unread: list[tuple[str, str, str]] = []
        self.damaged: set[str] = set()

    def shards(self, label: str, target: TargetEvents) -> Iterator[list[XmlFile]]:
        """Yields the XML of the tries at each shard of a test, first to last."""
        for key in sorted(target.configured):
            for tries in target.configured[key].shards():
                if last := self._read(label, tries[-1].xml, is_last=True):
                    earlier = (self._read(label, uri) for uri in _earlier(tries, last.path))
                    yield [*filter(None, earlier), last]

    def warn(self, remedy: str) -> None:
        """Names the files that could not be read."""
        for uri, label, cause in self.unread[:_MOST_NAMED]:
            logging.warning("%s", InputError(uri, f"the XML of {label} {cause}", remedy))
        if (more := len(self.unread) - _MOST_NAMED) > 0:
            logging.warning("The XML of %d more tests or shards could not be read either.", more)

    def _read(self, label: str, uri: str, *, is_last: bool = False) -> XmlFile | None:
        if not uri:
            return None
        path = local_path(uri)
        if not uri.startswith("file://"):
            cause = "is not a local file"
        elif not os.path.isfile(path):
            cause = "is not there"
        else:
            try:
                xml = runner_xml.read(dataclasses.replace(self._events, path=path))
                if not (xml.hides_failures or xml.may_be_dry_run):
                    cases = [] if xml.lister else xml.result.cases[:]
                    return XmlFile(path, cases, [gap for _, gap in xml.gaps])
                cause = "does not show which cases passed"
            except InputError as error:
                # A test that is killed can leave half a file.
                cause = f"cannot be read: {error.problem}"
                if is_last:
                    self.damaged.add(label)
        self.unread.append((uri, label, cause))
        return None


def local_path(uri: str) -> pathlib.Path:
    """Returns the path that a `file://` URI of the events stands for."""
    return pathlib.Path(from_bazel(urllib.parse.unquote(uri.removeprefix("file://"))))


def _earlier(tries: Sequence[Attempt], last: pathlib.Path) -> list[str]:
    """Of a flaky result that Bazel has cached, the events tell only the last try."""
    if len(tries) == 1 and tries[0].status == "FLAKY":
        return [
            path.absolute().as_uri() for path in sorted(last.parent.glob("test_attempts/*.xml"))
        ]
    return [each.xml for each in tries[:-1]]
