"""Finds the record that the name of a test or a case holds."""

import collections
import pathlib
from collections.abc import Callable, Iterable, Iterator

from opcov.model import cases
from opcov.model.devices import DeviceNames
from opcov.model.errors import InputError, excerpt, place
from opcov.proto.facts_pb2 import Origin, Record


class RecordNames:
    """The records' files, by their names.

    Attributes:
        files: Those of each name.
        devices: What a runner can add to a record's name.
    """

    def __init__(self, records: Iterable[Record], devices: DeviceNames) -> None:
        self.devices = devices
        self.files: dict[str, list[str]] = collections.defaultdict(list)
        # Where all files have one name, such a record is called after its folder.
        self._named_by_folder = set()
        for file, name in {record.origin.file: record.name for record in records}.items():
            self.files[name].append(file)
            *folders, base = file.split("/")
            if folders[-1:] == [name]:
                self._named_by_folder.add(base)

    def find(self, name: str, key: str = "", backend: str = "") -> str:
        """Returns the name of the record that a case names, if any. `key` is its key `case`."""
        if not self.files:
            return ""
        names = [key] if key else self._candidates(name, backend)
        return next((each for each in names if each in self.files), "")

    def only_file(
        self, name: str, origin: Callable[[], Origin], preferred: Iterable[str] = ()
    ) -> str:
        """Returns the file of the record with a name. Of several, one must be preferred."""
        files = self.files[name]
        if len(files) > 1:
            files = [file for file in preferred if file in files] or files
        if len(files) > 1:
            raise InputError(
                place(origin()),
                f"{excerpt(name)} fits several records: {', '.join(sorted(files))}",
                "Rename one, or list the right one by its file in a manifest.",
            )
        return files[0]

    def _candidates(self, case: str, backend: str) -> Iterator[str]:
        """Yields the names that a runner may have made a case's name from, likeliest first."""
        function, parameters = cases.split_parameters(case)
        for whole in filter(None, (case, parameters, *cases.parameter_words(parameters), function)):
            yield whole
            path = pathlib.PurePosixPath(whole)
            name = path.parent.name if path.name in self._named_by_folder else path.stem
            bare, device = self.devices.split(name)
            bare = bare if device else name.removesuffix(f"_{backend}")
            yield from (name, bare, bare.removeprefix("test_"))
