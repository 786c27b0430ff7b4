"""All that opcov knows of one source of inputs, such as ONNX or Bazel."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypedDict

from opcov.model.formats import Format, Unsupported
from opcov.model.options import Option, Options
from opcov.model.source import Source
from opcov.plugin.probes import Prober
from opcov.plugin.starting import Starter
from opcov.proto.facts_pb2 import Conventions, Declaration, Facts
from opcov.proto.report_pb2 import Settings

if TYPE_CHECKING:
    from opcov.check.model_verdict import ModelVerdict
    from opcov.check.rules import Installed, ModelRules
    from opcov.syntax.c.calls import Call
    from opcov.syntax.c.lexing import Code

# Completes the facts of all inputs, given the sorted `Deferred` data that names it.
Linker = Callable[[Facts, Sequence[bytes], Settings], None]
# Returns the text that lists what some models need.
Listing = Callable[[Sequence["ModelVerdict"]], str]
# Yields the path and the content of each file in one part of a dump.
DumpPart = Callable[[], Iterable[tuple[str, bytes]]]


class CallReader(Protocol):
    """A preset's own code, for what no description of a macro can say. Each file gets one."""

    def fields(self, call: "Call", described: dict[str, str] | None) -> dict[str, str] | None:
        """Returns a call's fields: none if it registers nothing, and None if it does not fit."""

    def finish(self, facts: Facts) -> None:
        """Completes the file's registrations."""


class MacroPreset(TypedDict, total=False):
    """A runtime's registration macros, which users then need not describe.

    Attributes:
        macros: Their descriptions. A file's own definition of one is not expanded.
        common_macros: The same for names that files also define for other purposes.
        calls: Functions that only `reader` can read.
        defines: Macros from the runtime's headers, as `NAME(PARAMETERS)` and body.
        reader: Is given each call of those macros and functions.
    """

    macros: Sequence[str]
    common_macros: Sequence[str]
    calls: Sequence[str]
    defines: Mapping[str, str]
    reader: Callable[["Code", Options], CallReader]


class Presets(TypedDict, total=False):
    """What a family knows for an option, by the option's name.

    Attributes:
        macros: Each preset, by the name that users give in place of a description.
        domain_constants: The domain that each C++ constant stands for.
        struct: Macros that the header of an API struct takes from another header.
    """

    macros: Mapping[str, MacroPreset]
    domain_constants: Mapping[str, str]
    struct: Mapping[str, str]


class Reduction(NamedTuple):
    """What `opcov reduce` is asked to do.

    Attributes:
        config: Says what the build needs.
        kernels: The registration files to rewrite.
        other_kernels: The build's other registration files.
        files: Those of the reducer's `rewrites` and `reads` that the user gave, by flag.
        declarations: The ops that exist, if the user gave them.
        options: The values of the reducer's options.
    """

    config: Source
    kernels: Sequence[Source]
    other_kernels: Sequence[Source]
    files: Mapping[str, Source]
    declarations: Sequence[Declaration]
    options: Options


class Reducer(NamedTuple):
    """How a runtime's sources are cut down to what a build needs.

    Attributes:
        reduce: Returns the new content of each of `kernels`, and then of the files in `rewrites`.
        options: The options that it takes.
        rewrites: The flag and the description of each further file that it can rewrite.
        reads: The same for those that it only reads.
    """

    reduce: Callable[[Reduction], Sequence[bytes]]
    options: Sequence[Option[Any]] = ()
    rewrites: Mapping[str, str] = {}
    reads: Mapping[str, str] = {}


class Family(NamedTuple):
    """What a plug-in, or a family that comes with opcov, states as `FAMILY`.

    Attributes:
        formats: The kinds of file that it reads.
        unsupported: Those that users bring, and it does not read.
        presets: What it knows for options.
        conventions: They apply to a report in which their domains or types are in use.
        devices: What its test runners add to a test's name, as `cuda` in `test_add_cuda`.
        linkers: By the name that its readers give in `Deferred`.
        finishers: They change the facts of every report, after the linkers.
        models: The formats that `opcov check` takes, each with what returns its rules.
        installed: For such a format, what returns the runtime to judge by if there is no report.
        listings: More formats that `opcov check` can write, by name.
        dumps: For each package that `opcov dump` can ask, the parts that it writes, by name.
        reducer: What `opcov reduce` runs.
        probers: The kinds of generated test that `opcov probe` runs, by name.
        starter: What `opcov init` knows of its projects.
    """

    formats: Sequence[Format] = ()
    unsupported: Sequence[Unsupported] = ()
    presets: Presets = Presets()
    conventions: Sequence[Conventions] = ()
    devices: Sequence[str] = ()
    linkers: Mapping[str, Linker] = {}
    models: Mapping[Format, Callable[[], "ModelRules"]] = {}
    installed: Mapping[Format, Callable[[], "Installed"]] = {}
    listings: Mapping[str, Listing] = {}
    dumps: Mapping[str, Mapping[str, DumpPart]] = {}
    reducer: Reducer | None = None
    probers: Mapping[str, Prober] = {}
    starter: Starter = Starter()
    finishers: Sequence[Callable[[Facts, Settings], None]] = ()
