"""What one file of ONNX Runtime's sources says that needs other files to make sense."""

import dataclasses
import json
from typing import NamedTuple

from opcov.plugin import Deferred, Origin

LINKER = "onnxruntime"
# The `types_unknown` of a table's entry, until the linker finds its definition.
NO_DEFINITION = "no definition was read"
# What stands in a symbol's code for a table, which has a reader of its own.
TABLE = "{BuildKernelCreateInfo}"

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl")


class Symbol(NamedTuple):
    """A type list, a constant or a function. Its code is as `Outline.parts` gives it.

    Attributes:
        name: With its class or namespace, if that is needed to tell it apart.
        line: Where it is.
        code: Its value or its body.
        parameters: Those of a function, and None for any other symbol.
        templates: A function's template parameters.
    """

    name: str
    line: int
    code: str
    parameters: str | None = None
    templates: tuple[str, ...] = ()


class KernelDefinition(NamedTuple):
    """A kernel's definition.

    Attributes:
        key: What its entry has too: see `kernel_key`.
        line: Where it is, or its outermost wrapper.
        builder: The expression that gives its type constraints.
    """

    key: str
    line: int
    builder: str


class Snippet(NamedTuple):
    """Some code, its line, and the open conditions that it is under, as `Condition` has them."""

    line: int
    code: str
    conditions: tuple[tuple[str, int, int], ...] = ()


class Extent(NamedTuple):
    """The first and the last line of a function."""

    name: str
    first: int
    last: int


@dataclasses.dataclass(eq=False)
class Unit:
    """One file.

    Attributes:
        file: Its name.
        label: The Bazel target that supplies it.
        role: What it was given as.
        backend: The backend that the user gave.
        domains: The user's domain constants.
        exclude_ops: The user's globs of ops to leave out.
        strip_prefix: What the user takes off the start of each op's name.
        providers: The backends of its tables.
        includes: The headers that it includes.
        symbols: What other code may use.
        definitions: Its kernels.
        registrars: Its functions that register kernels: each one's number among `symbols`.
        rows: The rows of DirectML's table.
        flags: The type that each of DirectML's flags stands for.
        schemas: The expressions that each make a schema.
        schema_sets: The functions that copy schemas, by their numbers among `symbols`.
        extents: Its functions that register kernels or schemas.
        called: Such functions that its live code calls.
        not_called: Those that it calls only in dead branches.
        lists_builders: Its registrations have names with no domain.
        left_out: Why to name it if nothing is known of its provider, and the remedy.
    """

    file: str
    label: str = ""
    role: str = "kernels"
    backend: str = ""
    domains: dict[str, str] = dataclasses.field(default_factory=dict)
    exclude_ops: list[str] = dataclasses.field(default_factory=list)
    strip_prefix: str = ""
    providers: list[str] = dataclasses.field(default_factory=list)
    includes: list[str] = dataclasses.field(default_factory=list)
    symbols: list[Symbol] = dataclasses.field(default_factory=list)
    definitions: list[KernelDefinition] = dataclasses.field(default_factory=list)
    registrars: list[int] = dataclasses.field(default_factory=list)
    rows: list[Snippet] = dataclasses.field(default_factory=list)
    flags: dict[str, str] = dataclasses.field(default_factory=dict)
    schemas: list[Snippet] = dataclasses.field(default_factory=list)
    schema_sets: list[int] = dataclasses.field(default_factory=list)
    extents: list[Extent] = dataclasses.field(default_factory=list)
    called: list[str] = dataclasses.field(default_factory=list)
    not_called: list[str] = dataclasses.field(default_factory=list)
    lists_builders: bool = False
    left_out: list[str] = dataclasses.field(default_factory=list)

    def says_something(self) -> bool:
        """Tells whether the linker has any use for it."""
        return any((self.symbols, self.definitions, self.rows, self.schemas, self.extents)) or any(
            (self.called, self.not_called, self.lists_builders, self.left_out)
        )

    def origin(self, line: int = 0) -> Origin:
        """Returns the origin of a fact at one of its lines."""
        return Origin(label=self.label, file=self.file, line=line)

    def deferred(self) -> Deferred:
        """Returns it as a fact."""
        fields = {name: value for name, value in vars(self).items() if value}
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        return Deferred(linker=LINKER, data=text.encode(errors="replace"))

    @classmethod
    def parse(cls, data: bytes) -> "Unit":
        """Undoes `deferred`."""
        unit = cls(**json.loads(data))
        unit.symbols = [Symbol(*each) for each in unit.symbols]
        unit.definitions = [KernelDefinition(*each) for each in unit.definitions]
        unit.rows = [Snippet(*each) for each in unit.rows]
        unit.schemas = [Snippet(*each) for each in unit.schemas]
        unit.extents = [Extent(*each) for each in unit.extents]
        return unit


def is_header(file: str) -> bool:
    """Tells whether other files can see all that a file defines."""
    return file.lower().endswith(_HEADERS)


def kernel_key(backend: str, domain: str, op: str, start: object, end: object, tag: str) -> str:
    """Returns what stands for a kernel's class, in its definition and in a table."""
    return f"{backend} {domain} {op} {start} {end} {''.join(tag.split())}"
