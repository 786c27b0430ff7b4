"""ONNX Runtime's kernel tables as pieces of a file, for writing your own rewriter.

`split` yields each `Entry` of a file's tables, and the `Text` between them. Joining the `data` of
all pieces gives the file's bytes back.

    for piece in kernels.split("cpu_execution_provider.cc"):
        if isinstance(piece, kernels.Entry):
            print(piece.line, [kernel.op for kernel in piece.kernels])

`comment_out` returns the file without the kernels that you choose, in a form that compiles.
"""

import dataclasses
import os
import pathlib
from collections.abc import Callable, Collection, Iterator, Mapping

from opcov.families.onnxruntime.reducing import rewriter
from opcov.families.onnxruntime.reducing.pieces import Entry, Kernel, ParsedFile, Text
from opcov.inputs.description import source_for
from opcov.model.errors import InputError
from opcov.model.options import Options

__all__ = ["Entry", "InputError", "Kernel", "ReadOptions", "Text", "comment_out", "split"]


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """How to read a file.

    Attributes:
        backend: The backend that the file is about, if its entries do not say.
        defines: Preprocessor names that are known to be defined, with their values.
        undefines: Preprocessor names that are known not to be defined.
        domain_constants: More C++ constants that name a domain, such as `kMyDomain`.
    """

    backend: str = ""
    defines: Mapping[str, str] = dataclasses.field(default_factory=dict)
    undefines: Collection[str] = ()
    domain_constants: Mapping[str, str] = dataclasses.field(default_factory=dict)


def split(
    path: str | os.PathLike[str], options: ReadOptions | None = None
) -> Iterator[Text | Entry]:
    """Yields the pieces of a file, in order.

    Args:
        path: A file with a table of `BuildKernelCreateInfo<...>` entries.
        options: How to read it.

    Raises:
        InputError: The file cannot be read as such. It is raised before any piece is yielded.
    """
    return _parse(path, options).pieces()


def comment_out(
    path: str | os.PathLike[str],
    unwanted: Callable[[Kernel], bool],
    options: ReadOptions | None = None,
) -> bytes:
    """Returns a file with some kernels commented out. It only ever adds bytes.

    A kernel without which the file would not compile stays, with a warning in the log.

    Args:
        path: As for `split`.
        unwanted: Tells whether to comment a kernel out.
        options: As for `split`.

    Raises:
        InputError: As for `split`.
    """
    return rewriter.comment_out(_parse(path, options), unwanted)


def _parse(path: str | os.PathLike[str], options: ReadOptions | None) -> ParsedFile:
    options = options or ReadOptions()
    defines = tuple(f"{name}={value}" for name, value in options.defines.items())
    values = vars(options) | {"defines": defines}
    return ParsedFile(source_for(pathlib.Path(path)), Options("kernels", values))
