"""Tests as `bazel query` prints them: one label a line."""

import re

from opcov.model.errors import excerpt
from opcov.model.labels import normal_label
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts
from opcov.readers.options import ReadOptions

# What `--output=label_kind` puts before a label, and what `cquery` puts after it.
_DECORATION = re.compile(r"^\w+ rule |\s\((?:[0-9a-f]+|null)\)$")


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads a test from each line. A line that starts with `#` is a comment."""
    facts = Facts()
    for line, text in enumerate(map(str.strip, source.text().split("\n")), 1):
        if not text or text.startswith("#"):
            continue
        try:
            label = normal_label(_DECORATION.sub("", text))
        except ValueError as error:
            raise source.error(
                line,
                f"{excerpt(text)} is not a label",
                "Save only the standard output of `bazel query 'tests(//package:suite)'`.",
            ) from error
        facts.tests.append(options.test(label, source.origin(line)))
    return facts
