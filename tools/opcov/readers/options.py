"""What a user can say about an input that the input does not say itself."""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from opcov.proto.facts_pb2 import Origin, Registration, Result, Test
from opcov.syntax.labels import from_bazel, normal_label, target_name

if TYPE_CHECKING:
    from opcov.syntax.junit import TestCase

OPEN_ENDS = {"this-schema": Registration.BY_SCHEMA, "all-later": Registration.BY_OPSET}


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """Settings for reading one file. Each reader uses those that apply to its format.

    Attributes:
        backend: The backend that the file is about.
        domain: The domain of the ops for which the file gives none.
        defines: Preprocessor names that are known to be defined, with their values.
        undefines: Preprocessor names that are known not to be defined.
        domain_constants: More C++ constants that name a domain, such as `kMyDomain`.
        pattern: A regular expression that matches one registration.
        macros: Registration macros with their arguments named, or the names of presets.
        struct: The Rust or C struct whose members are the ops.
        calls: The macros or accessors through which a binding calls that struct's members.
        open_end: What a range with no end covers in a table or a pattern: a key of `OPEN_ENDS`,
            or empty if the user has not said.
        name_pattern: A regular expression whose named groups are the keys in a test's name.
        expected_to_fail: The file lists the tests of a failing suite.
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

    def test(self, written: str, origin: Origin, tags: Iterable[str] = ()) -> Test:
        """Returns the test with this label, and what these settings and its tags say of it.

        Raises:
            ValueError: It is not a label.
        """
        label = normal_label(from_bazel(written))
        return Test(
            label=label,
            bazel_label=written if label.startswith("@") or not written.isascii() else "",
            expected_to_fail=self.expected_to_fail,
            keys=self._keys(target_name(label), (tag.partition("=")[::2] for tag in tags)),
            default_backend=self.backend,
            origin=origin,
        )

    def case_results(self, label: str, cases: Iterable["TestCase"], origin: Origin) -> Result:
        """Returns the result of some XML, and what these settings say of each of its cases."""
        result = Result(label=label, backend=self.backend, origin=origin)
        for case in cases:
            keys = self._keys(case.name, case.properties.items())
            result.cases.add(name=case.name, group=case.group, outcome=case.outcome, keys=keys)
        return result

    def _keys(self, name: str, stated: Iterable[tuple[str, str]]) -> dict[str, str]:
        named = re.search(self.name_pattern, name)
        pairs = (*(named.groupdict().items() if named else ()), *stated)
        return {key.strip().lower(): value.strip() for key, value in pairs if value}
