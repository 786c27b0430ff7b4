"""Masks every text in the facts of an input, before they are merged or stored."""

import collections
from collections.abc import Sequence
from typing import Any

from google.protobuf.message import Message

from opcov.model import masking

# These are read from source code or models, and can be very many. `name_of` has taken the home
# folders out of their files' names.
_OF_CODE = {"declarations", "registrations", "deferred", "records"}
# Two of these can become one, and nothing is lost.
_PROSE = {"reason", "problem", "remedy", "text"}


class Masker:
    """Masks one input. Two names in it that differ only in what is masked still differ after."""

    def __init__(self) -> None:
        self._cues: masking.Cues | None = None
        self._masked: dict[tuple[str, str], str] = {}
        self._namesakes = collections.Counter[tuple[str, str]]()

    def mask(self, facts: Message) -> None:
        """Changes some facts, or a part of them, in place."""
        every = facts.ListFields()
        if fields := [each for each in every if each[0].name not in _OF_CODE]:
            searched = (
                facts
                if len(fields) == len(every)
                else type(facts)(**{f.name: v for f, v in fields})
            )
            self._cues = masking.cues_in(searched.SerializeToString())
            if self._cues:
                self._mask_fields(facts, fields)

    def name(self, name: str, key: str = "") -> str:
        """Returns a name, or the value of a key, numbered if another is masked alike."""
        if (key, name) not in self._masked:
            masked = masking.masked_value(key, name, self._cues)
            if masked != name:
                self._namesakes[key, masked] += 1
                if (count := self._namesakes[key, masked]) > 1:
                    masked = masking.masked_value(key, name, self._cues, str(count))
            self._masked[key, name] = masked
        return self._masked[key, name]

    def _mask_fields(self, message: Message, fields: Sequence[tuple[Any, Any]]) -> None:
        for field, value in fields:
            if field.name in _PROSE:
                if masking.cues_in(value, self._cues):
                    prose = masking.without_colours(value)
                    setattr(message, field.name, masking.masked(prose, self._cues))
            elif isinstance(value, str):
                if (name := self.name(value)) != value:
                    setattr(message, field.name, name)
            elif field.type == field.TYPE_STRING:
                value[:] = map(self.name, value)
            elif field.message_type and field.message_type.GetOptions().map_entry:
                for key, text in sorted(value.items()):
                    if isinstance(key, str):
                        del value[key]
                        value[self.name(key)] = self.name(text, key)
            elif field.message_type:
                for part in [value] if isinstance(value, Message) else value:
                    if masking.cues_in(part.SerializeToString(), self._cues):
                        self._mask_fields(part, part.ListFields())
