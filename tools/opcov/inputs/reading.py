"""Reads an input, a file at a time."""

import os
import pathlib
from collections.abc import Iterable, Iterator, Sequence

from absl import logging

from opcov.inputs import roles
from opcov.inputs.choosing import Choice
from opcov.inputs.description import Input, Tree
from opcov.inputs.effects import Effects
from opcov.inputs.registry import Registry
from opcov.inputs.searching import Search, leave_out_wide
from opcov.inputs.shaping import shape
from opcov.model.errors import InputError
from opcov.model.formats import Format
from opcov.model.ops import OpKey
from opcov.model.options import Options
from opcov.model.source import NOT_TEXT, Source
from opcov.proto import facts_pb2
from opcov.proto.facts_pb2 import Facts, Origin, Registration

# For the roles in which a file that yields nothing is surely a mistake: what it should yield.
_MUST_YIELD = {"declared": "declarations", "kernels": "registrations"}
_COMMANDS = "compile_commands.json"


class Reading:
    """One pass over one input.

    Attributes:
        paths: The files that have been read so far.
        effects: What its options have come to so far.
    """

    def __init__(self, registry: Registry, given: Input) -> None:
        self._given = given
        values = {name: setting.value for name, setting in given.settings.items()}
        self._options, self._presets = (
            Options(given.role.kind, values, registry.presets),
            registry.presets,
        )
        # To choose among the backends that the files name, a reader must not be given one.
        self._values = values | {"backend": ""} if self._options[roles.ONLY_BACKEND] else values
        self._for_readers = Options(given.role.kind, self._values, self._presets)
        self.effects = Effects(given.settings)
        self._choice = Choice(registry, given, self._options)
        self._search = Search(given, self._options, self._choice, self.effects)
        self._formats: set[Format] = set()
        self._backends = {self._options.backend}
        self._account = facts_pb2.Input(
            name=given.name,
            role=given.role.name,
            loose=self._options[roles.NAMES] == "loose",
            partial=self._options[roles.PARTIAL],
            shard=given.shard,
            stands_for=self._options[roles.STANDS_FOR],
        )
        self.paths: list[pathlib.Path] = []

    def facts(self) -> Iterator[Facts]:
        """Yields the facts of each file, and then those of the input as a whole."""
        for path in self._given.srcs:
            if os.path.isdir(path):
                yield from self._searched([Tree(path)])
            elif self._given.role.kind == "kernels" and path.name.endswith(_COMMANDS):
                yield from self._built(self._given.source(path))
            elif not self._search.is_excluded(path, path):
                yield self._named(self._given.source(path))
        if self._given.trees:
            yield from self._searched(self._given.trees)
        whole = Facts(registrations=self._builtin())
        if self._formats or whole.registrations:
            self.effects.take(self._given.role.options)
        self.effects.take(option for format_ in self._formats for option in format_.options)
        whole.option_uses.extend(self.effects.uses())
        if self._given.role.kind != "facts":
            self._account.omissions.extend(self._search.omissions)
            self._account.backends.extend(sorted(self._backends - {""}))
            self._account.labels.extend({each.origin.label for each in whole.registrations})
            whole.inputs.append(self._account)
        yield whole

    def _named(self, source: Source) -> Facts:
        format_ = self._choice.of_named(source)
        try:
            facts = self._read(source, format_)
        except InputError:
            if not (other := self._choice.instead(source, format_)):
                raise
            source.omissions.clear()
            facts = self._read(source, format_ := other)
        if (wanted := _MUST_YIELD.get(self._given.role.kind)) and not facts.ListFields():
            raise source.error(
                0,
                f"found no {wanted} in this file, read as {format_.name}",
                "Check that it is the right file and the right format.",
            )
        return self._taken(source, format_, facts)

    def _built(self, listing: Source) -> Iterator[Facts]:
        """Each file is picked as in a search, and read with the defines that it is built with."""
        from opcov.inputs import compiled

        usual, count = self._for_readers, len(self.paths)
        is_excluded = self._search.is_excluded
        for built in compiled.files(listing, self._given, self._values, self._presets, is_excluded):
            self._for_readers = Options(usual.role, built.values, self._presets)
            self._choice.under(self._for_readers)
            if format_ := self._search.pick(built.source):
                for facts in self._read_found([(built.source, format_)]):
                    compiled.qualify(facts, built)
                    yield facts
            else:
                self._search.omissions += built.source.omissions
        self._for_readers, self._search.others = usual, []
        self._choice.under(usual)
        self._search.omissions += listing.omissions
        if len(self.paths) == count and not self._given.shard:
            raise self._choice.found_nothing(str(listing.path))

    def _searched(self, trees: Sequence[Tree]) -> Iterator[Facts]:
        """Where an option asks for one format, files in others are read only if it finds none."""
        search, count = self._search, len(self.paths)
        yield from self._read_found(search.find(trees))
        others, search.others = search.others, []
        if len(self.paths) == count:
            yield from self._read_found(others)
        elif asked := self._choice.asked:
            for source, format_ in others:
                reason = f"its format is {format_.name}, and this search is for {asked.name}"
                source.leave_out(reason, hides=True)
                search.omissions += source.omissions
        if len(self.paths) == count and not self._given.shard:
            place = self._given.label or str(trees[0].path / trees[0].glob)
            raise self._choice.found_nothing(place, map(self._given.source, search.tried))

    def _read_found(self, found: Iterable[tuple[Source, Format]]) -> Iterator[Facts]:
        for source, format_ in found:
            try:
                facts = self._read(source, format_)
            except InputError as error:
                if not (error.problem == NOT_TEXT and b"\0" in source.head()):
                    raise
                self._search.omissions += leave_out_wide(source).omissions
                continue
            if {field.name for field, _ in facts.ListFields()} - {"notes"} == {"deferred"} and (
                format_.when and self._given.role.kind == "kernels"
            ):
                # It registers nothing, but what it mentions may.
                shape(facts, source, self._given, self._options, self.effects)
                self._search.omissions += source.omissions
                yield facts
            elif facts.ListFields() or not (format_.recognizes or format_.when):
                yield self._taken(source, format_, facts)
            else:
                self._search.omissions += source.omissions

    def _read(self, source: Source, format_: Format) -> Facts:
        logging.get_absl_logger().info("Reading %s as %s", source.path, format_.name)
        return format_.read(source, self._for_readers)

    def _taken(self, source: Source, format_: Format, facts: Facts) -> Facts:
        self.paths.append(source.path)
        self._formats.add(format_)
        if self._given.role.kind != "facts":
            shape(facts, source, self._given, self._options, self.effects)
            self._account.files.append(source.name)
            self._backends.update(
                facts.backends_read or (each.backend for each in facts.registrations)
            )
            self._backends.update(result.backend for result in facts.results)
            self._search.omissions += source.omissions
        return facts

    def _builtin(self) -> list[Registration]:
        origin = Origin(label=self._given.label or self._given.name)
        return [
            Registration(
                op=OpKey.parse(text).message(),
                backend=self._options.backend,
                kind=Registration.BUILTIN,
                origin=origin,
            )
            for text in self._options[roles.BUILTIN]
        ]
