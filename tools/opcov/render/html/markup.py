"""The pieces of HTML pages: their files in the folder `assets`, and users' titles and URLs."""

import html
import importlib.resources
import re
import string

from opcov.proto.report_pb2 import Report

_WEB_OR_RELATIVE = re.compile(r"https?://|[^:/?#]*(?:[/?#]|\Z)", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def href(url: str) -> str:
    """Returns a URL that is http(s) or relative, and nothing for any other."""
    return url if _WEB_OR_RELATIVE.match(url) else ""


def plain(markup: str) -> str:
    """Returns the words of some markup, for places that take only text."""
    return " ".join(html.unescape(_TAG.sub(" ", markup)).split())


def backend_titles(report: Report) -> list[str]:
    """Returns the heading of each of a report's columns, as HTML."""
    titles = {backend.name: backend.title for backend in report.settings.backends}
    return [titles.get(backend.name) or html.escape(backend.name) for backend in report.backends]


def asset(name: str) -> str:
    """Returns the text of one of the files."""
    return (importlib.resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def page(body: str, style: str, **markup: str) -> str:
    """Returns a whole page, given the names of its body's template and of its style sheet."""
    return string.Template(asset("head.html") + asset(body)).substitute(markup, style=asset(style))
