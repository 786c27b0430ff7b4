"""A block that follows a line `<!-- file: PATH -->` is whole lines of that file, exactly."""

import pytest

from tests.e2e.workspace import source_root
from tests.manual.blocks import blocks

ROOT = source_root()
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def stale(page, root):
    """Returns the line and the file of each block that is not a part of its file."""
    return [
        (block.line, path)
        for block in blocks(page)
        if (path := block.marks.get("file"))
        and not (block.text and f"\n{block.text}" in "\n" + (root / path).read_text("utf-8"))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets_are_parts_of_their_files(page):
    assert stale(page.read_text("utf-8"), ROOT) == []


def test_the_install_page_shows_both_consumers():
    shown = {
        block.marks.get("file"): block.text
        for block in blocks((ROOT / "docs/install.md").read_text("utf-8"))
    }
    for path in ("tests/consumers/bzlmod/MODULE.bazel", "tests/consumers/workspace/WORKSPACE"):
        assert shown[path] == (ROOT / path).read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("two\n", []), ("one\ntwo\n", []), ("wo\n", [(3, "f")]), ("one\nthree\n", [(3, "f")])],
)
def test_a_snippet_that_differs_is_found(tmp_path, text, expected):
    (tmp_path / "f").write_text("one\ntwo\nthree\n")
    assert stale(f"<!-- file: f -->\n\n```\n{text}```\n", tmp_path) == expected
