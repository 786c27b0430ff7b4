"""What Bazel prints and saves: lists of tests, and build events."""

from collections.abc import Mapping

from opcov.plugin import ANY_SUFFIX, Family, Format, Option, lazy

LOST_XML = "lost-xml"
BACKEND_TAGS = Option[Mapping[str, str]](
    "backend_tags",
    "The backend that each of some tags of Bazel tests names, such as `gpu` for `xla_gpu`.",
    {},
    flag="backend-tag",
    metavar="TAG=BACKEND",
)

FAMILY = Family(
    formats=[
        Format(
            "labels",
            ["tests", "collected"],
            [".txt", ANY_SUFFIX],
            lazy("opcov.families.bazel.label_list"),
            lazy("opcov.families.bazel.label_list", "recognizes"),
            doc="One label a line, as `bazel query` prints them",
        ),
        Format(
            "query",
            ["tests", "collected"],
            [".json", ".jsonl"],
            lazy("opcov.families.bazel.query"),
            lazy("opcov.families.bazel.query", "recognizes"),
            [BACKEND_TAGS],
            doc="`bazel query --output=streamed_jsonproto`, with each test's tags and data",
            lacks="a target of `bazel query`",
        ),
        Format(
            "build-events",
            ["results"],
            [".json", ".jsonl"],
            lazy("opcov.families.bazel.event_results"),
            lazy("opcov.families.bazel.event_results", "recognizes"),
            [BACKEND_TAGS],
            doc="What `bazel test --build_event_json_file` writes",
            lacks="a build event at its start",
        ),
    ],
    linkers={LOST_XML: lazy("opcov.families.bazel.lost_xml", "link")},
)
