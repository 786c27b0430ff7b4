"""What test runners write, and lists of their tests."""

from typing import Any

from opcov.plugin import ANY_SUFFIX, Family, Format, Option, Unsupported, lazy

KEYS = Option[tuple[str, ...]](
    "keys",
    "The keys of a JSON file that list the tests. A dot leads into an object, as in `cpu.broken`.",
    (),
    flag="key",
    metavar="KEY",
)
NO_XFAIL = Option(
    "no_xfail",
    "None of lit's tests is marked XFAIL, or `UNSUPPORTED: true`. Its XML shows the one as a pass, "
    "and the other as a test for other hosts, so it is read only with this.",
    False,
)
NO_DRY_RUN = Option(
    "no_dry_run",
    "mocha's tests ran, even if none of them failed or took a millisecond, as with `--dry-run`.",
    False,
)

_LISTS = ["tests", "collected"]


def _format(
    name: str, module: str, roles: list[str], suffixes: list[str], doc: str, **more: Any
) -> Format:
    path = f"opcov.families.runners.{module}"
    return Format(name, roles, suffixes, lazy(path), lazy(path, "recognizes"), doc=doc, **more)


_AS_XML = "Have the runner write JUnit XML."

FAMILY = Family(
    formats=[
        _format(
            "junit",
            "junit_results",
            ["results", "collected"],
            [".xml"],
            "JUnit XML, as Bazel, pytest, googletest, ctest, lit, mocha and Surefire write it",
            options=[NO_DRY_RUN, NO_XFAIL],
            lacks="a <testsuite>",
        ),
        _format(
            "googletest",
            "googletest_json",
            ["results", "collected"],
            [".json"],
            "What `--gtest_output=json` writes",
        ),
        _format("lit", "lit_json", ["results"], [".json"], "What `lit --output` writes"),
        _format(
            "names",
            "name_list",
            _LISTS,
            [".txt", ANY_SUFFIX],
            "One name, path or pytest id a line, with any reason after a `#`",
        ),
        _format(
            "json-list",
            "json_list",
            _LISTS,
            [".json", ".jsonc"],
            "Names under a key of JSON",
            options=[KEYS],
        ),
        Format(
            "test-file",
            ["collected"],
            [".mlir", ".mlirbc"],
            lazy("opcov.families.runners.single_files"),
            doc="MLIR that is one test, named by its path or, if it is called `model`, "
            "by its folder",
        ),
    ],
    unsupported=[
        Unsupported("a TAP stream", ["results"], [".tap"], _AS_XML, rb"TAP version"),
        Unsupported("Visual Studio's test results", ["results"], [".trx"], _AS_XML),
        Unsupported(
            "an archive", ["results"], [".zip", ".tar", ".tgz"], "Unpack it.", rb"PK\x03\x04"
        ),
    ],
)
