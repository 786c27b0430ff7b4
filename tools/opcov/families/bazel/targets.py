"""A test, as Bazel names and tags it."""

from collections.abc import Iterable, Mapping, Sequence

from opcov.plugin import Facts, Origin, Test
from opcov.plugin.results import from_bazel, keys_of, normal_label, test_fields


def add_test(facts: Facts, written: str, origin: Origin, tags: Iterable[str] = ()) -> Test:
    """Adds the test with this label, and returns it.

    Raises:
        ValueError: It is not a label.
    """
    label = normal_label(from_bazel(written))
    test = facts.tests.add(**test_fields(label), origin=origin)
    if label.startswith("@") or not written.isascii():
        test.bazel_label = written
    if tags:
        test.keys.update(tag_keys(tags))
    return test


def with_backends(tags: Sequence[str], named: Mapping[str, str]) -> list[str]:
    """Adds `backend=...` to some tags, if the user says that any of them names one."""
    backends = sorted({named[tag] for tag in tags if tag in named})
    return [*tags, f"backend={','.join(backends)}"] if backends else list(tags)


def tag_keys(tags: Iterable[str]) -> dict[str, str]:
    """Returns the tags that have the form `key=value`."""
    return keys_of(tag.partition("=")[::2] for tag in tags)
