"""Notices a binding that calls a wrapper of the API, so that its own use says little."""

import collections
import json
from collections.abc import Sequence

from absl import logging

from opcov.families.bindings import WRAPPERS
from opcov.families.bindings.api_names import ApiNames
from opcov.plugin import Facts, InputError, Origin, Settings, place
from opcov.plugin.c import Code, Token

_REMEDY = "Give the wrapper's sources as used too, to see the most that the binding can reach."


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
    # A file that opens the namespace is the wrapper itself.
    opened = (at for at, text in enumerate(texts) if text == "namespace" and texts[at + 2] == "{")
    if found and not any(names.is_library(texts[at + 1]) for at in opened):
        where = code.source.name, code.line(found[0].offset)
        data = [facts.backends_read[0], *where, found[0].text, len(found)]
        facts.deferred.add(linker=WRAPPERS, data=json.dumps(data).encode())


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """A binding that uses the wrapper at least as much as the struct may reach any member."""
    direct = collections.Counter(each.backend for each in facts.registrations)
    wrapped: collections.Counter[str] = collections.Counter()
    first: dict[str, tuple[Origin, str]] = {}
    for binding, file, line, library, count in map(json.loads, data):
        wrapped[binding] += count
        first.setdefault(binding, (Origin(file=file, line=line), library))
    for binding, (where, library) in first.items():
        if wrapped[binding] >= direct[binding]:
            problem = f"{binding} mostly calls a wrapper, {library}::, whose use is not known"
            logging.warning("%s", InputError(place(where), problem, _REMEDY))
            for given in facts.inputs:
                if given.role == "used" and where.file in given.files:
                    given.omissions.add(
                        problem=problem, remedy=_REMEDY, origin=where, hides_registrations=True
                    )
