"""A history, in each format."""

import importlib
from typing import NamedTuple

from opcov.model.changes import History

# For each format, the module here that has its `render(history, heading)`.
_MODULES = {
    "md": "markdown_page",
    "html": "html_page",
    "svg": "chart",
    "csv": "csv_table",
    "json": "json_document",
}

FORMATS = tuple(_MODULES)


class PageTitle(NamedTuple):
    """A page's title, and the command that generates it. Both are plain text."""

    title: str
    command: str


def render(history: History, heading: PageTitle, format_name: str) -> str:
    """Returns a history in one of `FORMATS`."""
    module = importlib.import_module(f"{__name__}.{_MODULES[format_name]}")
    text: str = module.render(history, heading)
    return text
