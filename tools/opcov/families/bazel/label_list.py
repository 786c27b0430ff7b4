"""Tests as `bazel query` prints them: one label a line."""

import re

from opcov.families.bazel.targets import add_test
from opcov.plugin import Facts, Options, Source, excerpt

# A label, with what `--output=label_kind` puts before it, and `cquery` or a person after it.
# A space in a name cannot be told from one before some other text.
_LINE = re.compile(r"(?:\w+_test rule )?((?:[^:#]*:)?\S+)(?: \((?:[0-9a-f]+|null)\))?(?:\s+#(.*))?")
_WILDCARDS = ("/...", ":*", ":all-targets")
_LABEL = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*(?:\w+ rule )?(?:@[^\s/]*)?//", re.MULTILINE)


def recognizes(source: Source, options: Options) -> bool:
    """A file with one label is a list of labels, so that other text in it is refused."""
    if source.searched and options.role == "collected":
        return False
    head = source.head()
    return bool(_LABEL.search(head)) and not re.search(rb'^\W*[{\[]\s*("|$)', head, re.MULTILINE)


def read(source: Source, options: Options) -> Facts:
    """Reads a test from each line. A `#` after a space starts its reason, and first, a comment."""
    facts, origin = Facts(), source.origin()
    for line, text in enumerate(map(str.strip, source.text().split("\n")), 1):
        if not text or text.startswith("#"):
            continue
        try:
            match = _LINE.fullmatch(text)
            label, reason = match.groups() if match else ("", None)
            if label.endswith(_WILDCARDS) or "/...:" in label:
                raise ValueError(label)
            origin.line = line
            add_test(facts, label, origin, [f"reason={reason}"] if reason else ())
        except ValueError as error:
            raise source.error(
                line,
                f"{excerpt(text)} is not a label of a test",
                "Save only the standard output of `bazel query 'tests(//package:suite)'`. "
                "For names with spaces, add --output=streamed_jsonproto and save it as .jsonl.",
            ) from error
    return facts
