"""Masks every text in the facts of an input, before they are merged or stored, and in a report."""

import collections
from collections.abc import Sequence
from typing import Any

from google.protobuf.message import Message

from opcov.model import masking
from opcov.proto.report_pb2 import Report, Settings

# These are read from source code, and can be very many. `name_of` has taken the home
# folders out of their files' names.
_OF_CODE = {"declarations", "registrations", "deferred", "schemas", "conditions"}
# Two of these can become one, and nothing is lost.
_PROSE = {"reason", "problem", "remedy", "text"}
_WITH_LINKS = "settings", "conventions"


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
            if field.name in _OF_CODE:
                continue
            if field.name in _PROSE and isinstance(value, str):
                if masking.cues_in(value, self._cues):
                    prose = masking.without_colours(value)
                    setattr(message, field.name, masking.masked(prose, self._cues))
            elif isinstance(value, str):
                if (name := self.name(value)) != value:
                    setattr(message, field.name, name)
            elif field.type == field.TYPE_STRING:
                value[:] = map(self.name, value)
            elif field.message_type and field.message_type.GetOptions().map_entry:
                for key in sorted(key for key in value if isinstance(key, str)):
                    self._mask_entry(value, key)
            elif field.message_type:
                for part in [value] if isinstance(value, Message) else value:
                    if masking.cues_in(part.SerializeToString(), self._cues):
                        self._mask_fields(part, part.ListFields())

    def _mask_entry(self, entries: Any, key: str) -> None:
        if isinstance(entries[key], str):
            entries[self.name(key)] = self.name(entries.pop(key), key)
        elif (name := self.name(key)) != key:
            entries[name].CopyFrom(entries[key])
            del entries[key]


def mask_settings(settings: Settings) -> None:
    """Takes the secrets out of the command and the links that every page shows."""
    settings.command = masking.without_secrets(settings.command)
    settings.source_url = masking.without_credentials(settings.source_url)
    for links in (settings.op_links, settings.source_links):
        links.update({key: masking.without_credentials(url) for key, url in links.items()})
    for suite in settings.suites:
        suite.source = masking.without_credentials(suite.source)


def mask_report(report: Report) -> None:
    """Masks a stored report, since the release that wrote it may have masked less."""
    # These hold links. Without them, one search shows that most reports have nothing to mask.
    apart = Report(**{f.name: own for f, own in report.ListFields() if f.name in _WITH_LINKS})
    for name in _WITH_LINKS:
        report.ClearField(name)
    Masker().mask(report)
    if apart.HasField("settings"):
        mask_settings(apart.settings)
    report.MergeFrom(apart)
