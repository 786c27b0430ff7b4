"""The report as one HTML file that needs no network. Its parts are in the folder `assets`."""

import html
import importlib.resources
import string

from opcov.proto.report_pb2 import Report
from opcov.render.html import embedded, titles

# They become one module, in this order, so each can use what those before it define.
_SCRIPTS = """data elements view filter controls summary legend rows heights grid tables details
main""".split()


def render(report: Report) -> str:
    """Spells the page."""
    settings = report.settings
    title = settings.title or "Operator coverage"
    data = embedded.of(report)
    return string.Template(_part("page.html")).substitute(
        title=title,
        plain_title=html.escape(titles.plain(title)),
        introduction=settings.introduction.strip(),
        command=html.escape(settings.command or "opcov report"),
        style=_part("style.css"),
        matrix=data.matrix,
        lists=data.lists,
        script="\n".join(_part(f"{name}.js") for name in _SCRIPTS),
    )


def _part(name: str) -> str:
    return (importlib.resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")
