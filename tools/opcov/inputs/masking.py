"""Masks every text in the facts of an input, before they are merged or stored."""

from collections.abc import Sequence
from typing import Any

from google.protobuf.message import Message

from opcov.model import masking
from opcov.proto.facts_pb2 import Facts

# These are read from source code and can be very many. `name_of` has masked their files' names.
_OF_CODE = {"declarations", "registrations", "deferred"}
# Two of these can become one, and nothing is lost.
_PROSE = {"reason", "problem", "remedy", "text"}


class Masker:
    """Masks one input. Two names in it that differ only in what is masked still differ after."""

    def __init__(self) -> None:
        self._all_cues = masking.all_cues()
        self._cues: masking.Cues = frozenset()
        self._masked: dict[tuple[str, str], str] = {}
        self._namesakes: dict[tuple[str, str], int] = {}

    def mask(self, facts: Facts) -> None:
        """Changes the facts in place."""
        fields = [each for each in facts.ListFields() if each[0].name not in _OF_CODE]
        searched = facts
        if facts.declarations or facts.registrations or facts.deferred:
            searched = Facts(**{field.name: value for field, value in fields})
        self._cues = masking.cues_in(searched.SerializeToString(), self._all_cues)
        if self._cues:
            self._mask_fields(facts, fields)

    def _mask_fields(self, message: Message, fields: Sequence[tuple[Any, Any]]) -> None:
        for field, value in fields:
            if isinstance(value, str):
                if (text := self._text(value, is_prose=field.name in _PROSE)) != value:
                    setattr(message, field.name, text)
            elif field.type == field.TYPE_STRING:
                value[:] = map(self._text, value)
            elif field.message_type and field.message_type.GetOptions().map_entry:
                self._mask_map(value)
            elif field.message_type:
                for part in [value] if isinstance(value, Message) else value:
                    if masking.cues_in(part.SerializeToString(), self._cues):
                        self._mask_fields(part, part.ListFields())

    def _mask_map(self, entries: Any) -> None:
        for key, value in sorted(entries.items()):
            if isinstance(key, str):
                del entries[key]
                entries[self._text(key)] = self.name(key, value)

    def _text(self, text: str, *, is_prose: bool = False) -> str:
        if not masking.cues_in(text.encode(), self._cues):
            return text
        if is_prose:
            return masking.masked(masking.without_colours(text), among=self._cues)
        return self.name("", text)

    def name(self, key: str, name: str) -> str:
        """Returns a name, or the value of a key, numbered if another is masked alike."""
        if (key, name) not in self._masked:
            masked = masking.masked_value(key, name, 1, self._cues)
            if masked != name:
                count = self._namesakes[key, masked] = self._namesakes.get((key, masked), 0) + 1
                masked = masked if count == 1 else masking.masked_value(key, name, count)
            self._masked[key, name] = masked
        return self._masked[key, name]
