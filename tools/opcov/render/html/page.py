"""The report as one HTML file that needs no network. Its parts are in the folder `assets`."""

import html

from opcov.proto.report_pb2 import Report
from opcov.render.html import embedded, template, titles

# They become one module, in this order, so each can use what those before it define.
_SCRIPTS = """data axes elements view filter controls summary legend rows heights grid tables
details main""".split()


def render(report: Report) -> str:
    """Spells the page."""
    settings = report.settings
    title = settings.title or "Operator coverage"
    data = embedded.of(report)
    return template.page(
        "page.html",
        "style.css",
        plain_title=html.escape(titles.plain(title)),
        title=title,
        introduction=settings.introduction.strip(),
        command=html.escape(settings.command or "opcov report"),
        matrix=data.matrix,
        lists=data.lists,
        script="\n".join(template.asset(f"{name}.js") for name in _SCRIPTS),
    )
