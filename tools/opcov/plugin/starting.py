"""What a family states so that `opcov init` knows its projects."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple


class Table(NamedTuple):
    """One input of a proposed project file.

    Attributes:
        role: Such as `declared` or `kernels`.
        remarks: The lines of the comment above it.
    """

    role: str
    values: Mapping[str, Any]
    remarks: Sequence[str] = ()


class OpList(NamedTuple):
    """Some ops that a project may implement.

    Attributes:
        what: As in "ONNX's ops".
        table: What declares them.
        names: The op that each spelling stands for.
        cue: A file that registers them has this word in its path or its text, in any case.
        files: What the table reads and the checkout lacks, by name.
        weight: What a name that recurs counts for. Names that are everyday words count for less.
    """

    what: str
    table: Table
    names: Mapping[str, str]
    cue: str = ""
    files: Mapping[str, bytes] = {}
    weight: float = 1


class Sign(NamedTuple):
    """What shows that a checkout is of a runtime that the family reads.

    Attributes:
        path: A regex that is found in the path of a file, which starts with a slash.
        holds: A regex that is found in that file.
        tables: Returns the inputs, given the paths of all such files. It may return none.
        op_list: The name of the list that declares its ops, if the tables do not.
    """

    path: str
    holds: bytes
    tables: Callable[[Sequence[str]], Sequence[Table]]
    op_list: str = ""


class Starter(NamedTuple):
    """A family's signs, and by name what returns each of its lists of ops, if that is to be had."""

    signs: Sequence[Sign] = ()
    op_lists: Mapping[str, Callable[[], OpList | None]] = {}
