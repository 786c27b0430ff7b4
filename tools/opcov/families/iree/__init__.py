"""IREE's lists of the tests that do not pass."""

from opcov.plugin import Family, Format, lazy

FAMILY = Family(
    formats=[
        Format(
            "iree-config",
            ["tests", "results"],
            [".json"],
            lazy("opcov.families.iree.config"),
            lazy("opcov.families.iree.config", "recognizes"),
            doc="A config of iree-test-suites, with its expected failures and its skipped tests",
        )
    ],
)
