"""Which format a file is in."""

import pathlib
import re
from collections.abc import Iterable

from opcov.inputs.description import Input
from opcov.inputs.registry import Registry
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.formats import ANY_SUFFIX, Format, Unsupported
from opcov.model.options import Options
from opcov.model.source import Source

COMPRESSED = Unsupported(
    "compressed",
    (),
    (".gz", ".bz2", ".xz", ".zst"),
    "Unpack it.",
    rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd",
)


class Choice:
    """The formats that one input's files can be in.

    Attributes:
        asked: The one that the user named, or that an option such as `macros` implies.
        plain: The others, which need no option. There are none if the user named a format.
        searched: Those of `plain` that a search looks for.
        in_tree: A search is of a whole source tree, where most files are no input.
        suffixes: The extensions of files that a search should look at.
    """

    def __init__(self, registry: Registry, given: Input, options: Options) -> None:
        self._options, self._kind = options, given.role.kind
        formats = registry.formats_of(self._kind)
        self.plain = [each for each in formats if not each.when]
        self.asked: Format | None = None
        if named := given.settings.get("format"):
            known = {each.name: each for each in formats}
            if named.value not in known:
                raise InputError(
                    given.name,
                    f"there is no format {excerpt(named.value)} for {self._kind}",
                    choose_among(named.value, known),
                )
            self.asked, self.plain = known[named.value], []
        elif implied := [each for each in formats if each.when and options[each.when]]:
            names = [given.settings[each.when.name].spelling for each in implied if each.when]
            if len(names) > 1:
                raise InputError(
                    given.name,
                    f"a file is read by {' or by '.join(names)}, and both are given",
                    "Describe an input for each: a target, a table of opcov.toml, or an extract.",
                )
            self.asked = implied[0]
        # A format that takes any file was meant for this one, if there is no other.
        takes_any = self.asked and ANY_SUFFIX in self.asked.suffixes
        self._may_give_way = not (takes_any and given.alone)
        self._unsupported = [*registry.unsupported(self._kind), COMPRESSED]
        only = [each for each in self.plain if each.only_with and options[each.only_with]]
        self.in_tree = any(each.tree_with and options[each.tree_with] for each in self.plain)
        self.searched = only or [each for each in self.plain if each.recognizes or not self.in_tree]
        every: list[Format | Unsupported] = [*self.searched, *registry.unsupported(self._kind)]
        every += [self.asked] if self.asked else []
        self.suffixes = [suffix for each in every for suffix in each.suffixes]
        self.suffixes += [own + end for own in self.suffixes for end in COMPRESSED.suffixes]

    def under(self, options: Options) -> None:
        """Takes the options that the next files are read with."""
        self._options = options

    def of_named(self, source: Source) -> Format:
        """Returns the format of a file that must be read."""
        fitting = [
            each
            for each in by_suffix(source.path, self.plain)
            if not (each.only_recognized and self.denies(each, source))
        ]
        if self.asked and not (fitting and self._may_give_way and self.denies(self.asked, source)):
            return self.asked
        if len(fitting) == 1 and not self.asked:
            return fitting[0]
        found = next((each for each in fitting if not self.denies(each, source)), self.asked)
        if found or fitting:
            return found or fitting[0]
        if len(self.plain) == 1:
            return self.plain[0]
        self._refuse_unsupported(source)
        if not (found := self._by_content(source)):
            known = "; ".join(f"{each.name} ({' '.join(each.suffixes)})" for each in self.plain)
            raise source.error(
                0,
                "neither the extension nor the content tells the format",
                f"The formats are: {known}. Name one with --{self._kind}-format, or `format` in a "
                "BUILD or project file.",
            )
        return found

    def instead(self, source: Source, failed: Format) -> Format | None:
        """Returns the format that a file is in after all, given one that could not read it.

        Raises:
            InputError: It is of a kind that no format reads.
        """
        self._refuse_unsupported(source)
        if self.asked:
            return None
        if self.denies(failed, source):
            return self._by_content(source)
        sure = (each for each in self.plain if each.only_recognized and each is not failed)
        return next((each for each in sure if self._claims(each, source)), None)

    def denies(self, format_: Format, source: Source) -> bool:
        """Tells whether a format looks at a file's content, and says that it is not one."""
        return bool(format_.recognizes and not format_.recognizes(source, self._options))

    def unsupported(self, path: pathlib.Path) -> Unsupported | None:
        """Returns what a file is by its name, if no format reads such a file."""
        name = path.name.lower()
        return next(
            (each for each in self._unsupported if name.endswith(tuple(each.suffixes))), None
        )

    def found_nothing(self, place: str, tried: Iterable[Source] = ()) -> InputError:
        """Returns the error for a search that found no file to read."""
        formats = filter(None, (self.asked, *self.searched))
        suffixes = " ".join(dict.fromkeys(end for each in formats for end in each.suffixes))
        remedy = "Check the folder and what is excluded, or name the files themselves."
        if self._kind in ("declared", "kernels") and not self.asked:
            remedy += " Source code needs a description: `opcov init` proposes one."
        elif self.asked and self.asked.advises:
            remedy = self.asked.advises(tried, self._options) or remedy
        problem = f"found nothing to read here, among the files that end in: {suffixes}"
        return InputError(place, problem, remedy)

    def _by_content(self, source: Source) -> Format | None:
        found = [each for each in self.plain if each.recognizes and self._claims(each, source)]
        return found[0] if len(found) == 1 else None

    def _claims(self, format_: Format, source: Source) -> bool:
        try:
            return not self.denies(format_, source)
        except InputError:
            return False

    def _refuse_unsupported(self, source: Source) -> None:
        head = source.head()
        kinds = (each for each in self._unsupported if each.signature)
        signed = next((each for each in kinds if re.match(each.signature, head, re.DOTALL)), None)
        if kind := signed or self.unsupported(source.path):
            raise source.error(
                0, f"this file is {kind.what}, which opcov does not read", kind.remedy
            )


def by_suffix(path: pathlib.Path, formats: Iterable[Format]) -> list[Format]:
    """Returns the formats that have a file's extension or, with none, those that take any."""
    name, anything, fitting = path.name.lower(), [], []
    for format_ in formats:
        if name.endswith(tuple(format_.suffixes)):
            fitting.append(format_)
        elif ANY_SUFFIX in format_.suffixes:
            anything.append(format_)
    return fitting or anything
