"""What one file of ONNX Runtime's sources says that needs other files to make sense."""

import dataclasses
import json
from collections.abc import Sequence
from typing import NamedTuple

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnxruntime import KNOWN_DOMAINS, LINKER
from opcov.plugin import Deferred, Origin

# The `types_unknown` of a table's entry, until the linker finds its definition.
NO_DEFINITION = "no definition was read"

# The code that a unit keeps has these marks. A table, which has a reader of its own, becomes this.
TABLE = "{BuildKernelCreateInfo}"
# Code that may or may not be compiled stands in `if (OPEN("condition")) { ... }`.
OPEN = "__open__"
# This and a number say which line of the file the code after them is on.
LINE = "@"

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl")


class Symbol(NamedTuple):
    """A type list, a constant or a function. Its code is as `Outline.part` gives it.

    Attributes:
        name: With its class or namespace, if that is needed to tell it apart.
        line: Where it is.
        code: Its value or its body.
        parameters: Those of a function, and None for any other symbol.
        templates: A function's template parameters.
        registers: "kernels" or "schemas", for a function that the linker runs to find those.
    """

    name: str
    line: int
    code: str
    parameters: str | None = None
    templates: Sequence[str] = ()
    registers: str = ""


# Open conditions, each with the text, the conditional and the branch that a `Condition` has.
Conditions = Sequence[tuple[str, int, int]]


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
        definitions: The line, the `kernel_key` and the `KernelDefBuilder` of each of its kernels.
        rows: The line, the code and the conditions of each row of DirectML's table.
        flags: The type that each of DirectML's flags stands for.
        schemas: The line and the code of each call of a macro that makes a schema.
        extents: The name, the first line and the last of each function such as `RegisterKernels`.
        called: Such functions that its live code calls.
        not_called: Those that it calls only in dead branches.
        lists_builders: Its registrations have names with no domain.
        left_out: Why to name it if nothing is known of its provider, and the remedy.
        dead: The lines of the functions that no live code calls. The linker fills it in.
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
    definitions: list[tuple[int, str, str]] = dataclasses.field(default_factory=list)
    rows: list[tuple[int, str, Conditions]] = dataclasses.field(default_factory=list)
    flags: dict[str, str] = dataclasses.field(default_factory=dict)
    schemas: list[tuple[int, str]] = dataclasses.field(default_factory=list)
    extents: list[tuple[str, int, int]] = dataclasses.field(default_factory=list)
    called: list[str] = dataclasses.field(default_factory=list)
    not_called: list[str] = dataclasses.field(default_factory=list)
    lists_builders: bool = False
    left_out: list[str] = dataclasses.field(default_factory=list)
    dead: set[int] = dataclasses.field(default_factory=set)

    def says_something(self) -> bool:
        """Tells whether the linker has any use for it."""
        code = self.symbols or self.definitions or self.rows or self.schemas or self.extents
        return bool(code or self.called or self.not_called or self.lists_builders or self.left_out)

    def domain(self, constant: str) -> str:
        """Returns the domain that a constant stands for. An unknown one stands for itself."""
        return self.domains.get(constant, KNOWN_DOMAINS.get(constant, constant)) or DEFAULT_DOMAIN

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
        return unit


def is_header(file: str) -> bool:
    """Tells whether other files can see all that a file defines."""
    return file.lower().endswith(_HEADERS)


def kernel_key(backend: str, domain: str, op: str, start: object, end: object, tag: str) -> str:
    """Returns what stands for a kernel's class, in its definition and in a table."""
    return f"{backend} {domain} {op} {start} {end} {''.join(tag.split())}"
