"""The models that `check` is given."""

import os
import pathlib
from collections.abc import Iterator, Sequence

from absl import logging

from opcov.check.declared import Declarations
from opcov.check.rules import Model, ModelRules
from opcov.inputs.choosing import Choice
from opcov.inputs.description import Input, Setting, Tree, source_for
from opcov.inputs.effects import Effects
from opcov.inputs.registry import Registry
from opcov.inputs.roles import EXCLUDE, ROLES
from opcov.inputs.searching import Search
from opcov.model.errors import InputError
from opcov.model.formats import Format
from opcov.model.options import Options
from opcov.model.source import Source
from opcov.proto.facts_pb2 import OptionUse


class Models:
    """Finds models as an input of records would.

    Attributes:
        registry: The families that know them.
        sources: Each model once, under the name that the user knows it by.
    """

    def __init__(
        self,
        registry: Registry,
        paths: Sequence[tuple[pathlib.Path, pathlib.Path]],
        exclude: Sequence[str],
    ) -> None:
        """Takes files and folders: where each is, and the path that the user knows it by."""
        self.registry = registry
        settings = {EXCLUDE.name: Setting(tuple(exclude), "", "--exclude")}
        described = Input(ROLES["records"], "", settings=settings)
        options = Options("records", {EXCLUDE.name: tuple(exclude)})
        self._choice, effects = Choice(registry, described, options), Effects(settings)
        self._choice.plain = list(registry.models)
        self._search = Search(described, options, self._choice, effects)
        self.sources = [*{each.path: each for path in paths for each in self._at(*path)}.values()]
        if not self.sources:
            raise InputError("opcov check", "every model is excluded", "Exclude less.")
        for use in effects.uses():
            if use.effect != OptionUse.USED:
                unused = InputError(use.option, "it matches nothing", "Correct it, or remove it.")
                logging.warning("%s", unused)

    def format_of(self, source: Source) -> Format:
        """Returns the format that a model is in."""
        return self._choice.of_named(source)

    def rules(self, format_: Format) -> ModelRules:
        """Returns what holds for the models in a format."""
        return self.registry.models[format_]()

    def read(self, source: Source, declarations: Declarations) -> Model:
        """Reads a model or, if it is a file of another kind, says which."""
        try:
            return self.rules(self.format_of(source)).read(source, declarations)
        except InputError as error:
            if other := self._choice.instead(source, self.format_of(source)):
                problem = f"this is a model of the format {other.name}"
                raise source.error(0, problem, f"Name it *{other.suffixes[0]}.") from error
            raise

    def _at(self, path: pathlib.Path, shown: pathlib.Path) -> Iterator[Source]:
        if not os.path.isdir(path):
            found = [] if self._search.is_excluded(path, path) else [source_for(path)]
        elif not (found := [source for source, _ in self._search.find([Tree(path)])]):
            raise self._choice.found_nothing(str(shown))
        for source in found:
            yield Source(source.path, str(shown / source.path.relative_to(path)))
