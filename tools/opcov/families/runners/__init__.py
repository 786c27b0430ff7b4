"""What test runners write."""

from opcov.plugin import Format, Unsupported, lazy

FORMATS = [
    Format(
        "junit",
        ["results"],
        [".xml"],
        lazy("opcov.families.runners.junit_results"),
        lazy("opcov.families.runners.junit_results", "recognizes"),
        doc="JUnit XML, as Bazel, pytest, googletest and Surefire write it",
        lacks="a <testsuite>",
    )
]

_AS_XML = "Have the runner write JUnit XML."

UNSUPPORTED = [
    Unsupported("googletest's JSON", ["results"], [], _AS_XML, rb'\W*\{.{0,999}?"testsuites"\s*:'),
    Unsupported("a TAP stream", ["results"], [".tap"], _AS_XML, rb"TAP version"),
    Unsupported("Visual Studio's test results", ["results"], [".trx"], _AS_XML),
    Unsupported("an archive", ["results"], [".zip", ".tar", ".tgz"], "Unpack it.", rb"PK\x03\x04"),
]
