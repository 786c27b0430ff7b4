"""The fenced blocks of a page of the manual."""

import dataclasses
import re

from markdown_it import MarkdownIt


@dataclasses.dataclass
class Block:
    """A block. Its `marks` are the lines `<!-- KEY: VALUE -->` that come just before it."""

    line: int
    language: str
    text: str
    marks: dict[str, str]


def blocks(page):
    """Yields the blocks of a Markdown text."""
    marks = {}
    for token in MarkdownIt().parse(page):
        if token.type == "html_block":
            marks.update(re.findall(r"<!--\s*([a-z ]+): +(\S+)\s*-->", token.content))
            continue
        if token.type == "fence":
            yield Block(token.map[0] + 1, token.info, token.content, marks)
        else:
            assert "file" not in marks, f"No fenced block follows the mark of {marks['file']}."
        marks = {}
