"""Puts an HTML page together from the files in the folder `assets`."""

import importlib.resources
import string


def asset(name: str) -> str:
    """Returns the text of one of the files."""
    return (importlib.resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def page(body: str, style: str, plain_title: str, **markup: str) -> str:
    """Returns a whole page, given the names of its body's template and of its style sheet."""
    template = string.Template(asset("head.html") + asset(body))
    return template.substitute(markup, plain_title=plain_title, style=asset(style))
