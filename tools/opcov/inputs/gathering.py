"""All the inputs of one command, read one after the other."""

import pathlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from opcov.inputs.case_shaping import gather_claims
from opcov.inputs.description import Input, Setting
from opcov.inputs.effects import Effects
from opcov.inputs.reading import Reading
from opcov.inputs.registry import Registry
from opcov.model.errors import InputError
from opcov.model.masker import Masker
from opcov.proto.facts_pb2 import Facts, OptionUse


class Inputs(NamedTuple):
    """What a command is to read.

    Attributes:
        registry: The formats.
        described: The inputs.
        defaults: By role, the options that were given for all of its inputs.
        paths: The files that have been read so far.
    """

    registry: Registry
    described: Sequence[Input]
    defaults: Mapping[str, Mapping[str, Setting]]
    paths: list[pathlib.Path]

    def facts(self, show: Callable[[str], None] = lambda doing: None) -> Iterator[Facts]:
        """Yields the facts a file at a time and masked, and tells `show` how far it has come."""
        # An option counts as given even if there is no input of its role.
        given = {use.option: use for each in self.defaults.values() for use in Effects(each).uses()}
        idle = set(given)
        for described in self.described:
            show(f"Reading {described.name}")
            reading, masker = Reading(self.registry, described), Masker()
            for number, facts in enumerate(reading.facts(), 2):
                if described.role.kind != "facts":
                    masker.mask(facts)
                    gather_claims(facts)
                yield facts
                show(f"Reading file {number} of {described.name}")
            self.paths.extend(reading.paths)
            idle -= {use.option for use in reading.effects.uses() if use.effect == OptionUse.USED}
        _refuse_excluded_rows(idle)
        options = Facts(option_uses=given.values())
        Masker().mask(options)
        yield options
        show("Joining the inputs")

    def has_stored_facts(self) -> bool:
        """Tells whether some of the files were read earlier, by `opcov extract`."""
        return any(each.role.kind == "facts" for each in self.described)


def _refuse_excluded_rows(idle: Iterable[str]) -> None:
    """With only a warning, rows that the user means to hide would be published."""
    for option in sorted(idle):
        if found := re.fullmatch(r"--exclude ([^/*=]+=.+)", option):
            raise InputError(
                option,
                "this glob matches no file or folder",
                f"For the rows of a suite, write --exclude-row {found[1]}. Otherwise remove it.",
            )
