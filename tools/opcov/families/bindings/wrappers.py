"""Notices a binding that calls a wrapper of the API, so that its own use says little."""

import collections
import json
from collections.abc import Sequence

from absl import logging

from opcov.families.bindings import WRAPPERS
from opcov.families.bindings.api_names import ApiNames
from opcov.plugin import Facts, InputError, Origin, Settings, place
from opcov.plugin.c import Code, Token


def note(facts: Facts, code: Code, stream: Sequence[Token], names: ApiNames) -> None:
    """Adds to a file's facts how often it names something in the library's namespace."""
    texts = [*(token.text for token in stream), "", ""]
    found = [
        token
        for at, token in enumerate(stream)
        if names.is_library(token.text)
        and (
            (texts[at + 1] == "::" and not names.is_telling(texts[at + 2]))
            or (texts[at - 1], texts[at + 1]) == ("namespace", ";")
        )
    ]
    if found:
        where = code.source.name, code.line(found[0].offset)
        data = [facts.backends_read[0], where, found[0].text, len(found)]
        facts.deferred.add(linker=WRAPPERS, data=json.dumps(data).encode())


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Leaves the unused members unknown, where the wrapper is used as much as the struct."""
    direct = collections.Counter(each.backend for each in facts.registrations)
    wrapped: collections.Counter[str] = collections.Counter()
    first: dict[str, tuple[tuple[str, int], str]] = {}
    for binding, where, library, count in map(json.loads, data):
        wrapped[binding] += count
        first.setdefault(binding, (where, library))
    for binding, ((file, line), library) in first.items():
        if wrapped[binding] >= direct[binding]:
            problem = (
                f"{binding} mostly calls a wrapper, {library}::, and what that uses is not known"
            )
            remedy = "Give the wrapper's sources as used too, to see the most that it can reach."
            origin = Origin(file=file, line=line)
            logging.warning("%s", InputError(place(origin), problem, remedy))
            for given in (
                each for each in facts.inputs if file in each.files and binding in each.backends
            ):
                given.omissions.add(
                    problem=problem, remedy=remedy, origin=origin, hides_registrations=True
                )
