"""What a format says of itself."""

import dataclasses
import functools
import importlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from opcov.model.options import Option, Options
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts

ANY_SUFFIX = "*"


@dataclasses.dataclass(frozen=True, eq=False)
class Format:
    """One kind of file.

    Attributes:
        name: What users call it, which no other format of the same role has.
        roles: What such a file can be given as: `declared`, `kernels`, `used`, `records`, `tests`,
            `collected`, `results`, `cases`, `waivers`, `notes` or `aliases`.
        suffixes: The extensions of such files, in lower case. `*` stands for any.
        read: Returns the facts of a file, or raises `source.error(...)`.
        recognizes: Tells by a file's content whether it is one. Without it, the extension decides.
        options: The options that it takes.
        when: An option of those. The format is then used only where that is set, and comes first.
        doc: What such a file is, in a few words.
        lacks: For an extension that hardly any other kind of file has: what a file lacks if it is
            not recognized. A search then names that file, where it would pass over it.
        only_recognized: It is never tried on a file that it does not recognize, so that another
            format of the same extension says what is wrong with that.
        only_with: An option of its own. Where that is set, a search is for this format alone.
        tree_with: An option of its own. Where that is set, a folder is a whole source tree, in
            which a file's extension says nothing: a search takes only what it recognizes.
        advises: Returns a remedy, given the files of a search in which it found nothing.
    """

    name: str
    roles: Sequence[str]
    suffixes: Sequence[str]
    read: Callable[[Source, Options], Facts]
    recognizes: Callable[[Source, Options], bool] | None = None
    options: Sequence[Option[Any]] = ()
    when: Option[Any] | None = None
    doc: str = ""
    lacks: str = ""
    only_recognized: bool = False
    only_with: Option[Any] | None = None
    tree_with: Option[Any] | None = None
    advises: Callable[[Iterable[Source], Options], str] | None = None


class Unsupported(NamedTuple):
    """A kind of file that users bring and no format reads. It is named for what it is.

    Attributes:
        what: It follows "it is", as in "a TensorFlow Lite model".
        roles: What users give it as.
        suffixes: Its extensions, by which a search finds it.
        remedy: What to do instead.
        signature: A regex that the start of such a file matches, if there is one.
    """

    what: str
    roles: Sequence[str]
    suffixes: Sequence[str]
    remedy: str
    signature: bytes = b""


def lazy(module: str, function: str = "read") -> Callable[..., Any]:
    """Returns a function that is imported on its first call, so that other inputs do not pay."""
    imported = functools.cache(lambda: getattr(importlib.import_module(module), function))
    return lambda *arguments: imported()(*arguments)
