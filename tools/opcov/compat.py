"""What the first release stored and offered, in today's terms."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from opcov.families import onnx
from opcov.model.options import Options
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Report
from opcov.syntax import labels


def upgrade_report(report: Report) -> None:
    """A report that records no conventions is about ONNX."""
    if not report.HasField("conventions"):
        report.conventions.CopyFrom(onnx.ONNX)


def upgrade_facts(facts: Facts) -> None:
    """In facts that opcov did not write, what looks like a Bazel label is one.

    Raises:
        ValueError: A name starts as a label does, and is none.
    """
    named: list[Any] = [*facts.tests, *facts.results]
    for each in named:
        if each.label.startswith(("//", "@")) and not each.id:
            each.MergeFrom(type(each)(**labels.test_fields(labels.normal_label(each.label))))
    for record in facts.records:
        if record.origin.label and not record.supplier:
            record.supplier = labels.label_path(record.origin.label)


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """How `opcov.kernels` reads a file. It uses the four settings that are described here.

    Attributes:
        backend: The backend that the file is about.
        defines: Preprocessor names that are known to be defined, with their values.
        undefines: Preprocessor names that are known not to be defined.
        domain_constants: More C++ constants that name a domain, such as `kMyDomain`.
    """

    backend: str = ""
    domain: str = ""
    defines: Mapping[str, str] = dataclasses.field(default_factory=dict)
    undefines: frozenset[str] = frozenset()
    domain_constants: Mapping[str, str] = dataclasses.field(default_factory=dict)
    pattern: str = ""
    macros: tuple[str, ...] = ()
    struct: str = ""
    calls: tuple[str, ...] = ()
    open_end: str = ""
    name_pattern: str = ""
    expected_to_fail: bool = False


def options_of(old: ReadOptions) -> Options:
    """Returns the same settings as a reader takes them."""
    defines = tuple(f"{name}={value}" for name, value in old.defines.items())
    return Options("kernels", vars(old) | {"defines": defines})
