"""A test, as Bazel names and tags it."""

from collections.abc import Iterable

from opcov.plugin import Origin, Test
from opcov.plugin.results import from_bazel, keys_of, normal_label, test_fields


def test_of(written: str, origin: Origin, tags: Iterable[str] = ()) -> Test:
    """Returns the test with this label.

    Raises:
        ValueError: It is not a label.
    """
    label = normal_label(from_bazel(written))
    return Test(
        **test_fields(label),
        bazel_label=written if label.startswith("@") or not written.isascii() else "",
        keys=tag_keys(tags) if tags else None,
        origin=origin,
    )


def tag_keys(tags: Iterable[str]) -> dict[str, str]:
    """Returns the tags that have the form `key=value`."""
    return keys_of(tag.partition("=")[::2] for tag in tags)
