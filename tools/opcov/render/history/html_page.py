"""A history as one HTML file that needs no network. Its script only hides what is not asked for."""

import html
from collections.abc import Iterable, Iterator, Sequence

from opcov.model.changes import History
from opcov.model.errors import without_controls
from opcov.render.history import PageTitle, chart, notes, trend
from opcov.render.html import markup


def render(history: History, heading: PageTitle) -> str:
    """Spells the page."""
    names = [release.name for release in history.releases]
    return markup.page(
        "history.html",
        "history.css",
        plain_title=_text(heading.title),
        title=_text(heading.title),
        command=_text(heading.command),
        script="\n".join(map(markup.asset, ("search.js", "history.js"))),
        backends=_options(history.backends.values()),
        releases=_options(names),
        trend="\n".join(_trend(history)),
        notes="\n".join(_notes(history)),
        ops="\n".join(_ops(history)),
    )


def _trend(history: History) -> Iterator[str]:
    yield '<div class="charts">'
    for name, svg in chart.inline(history).items():
        yield f'<figure data-backend="{_text(name)}">{svg}</figure>'
    yield "</div>"
    if doubts := "".join(f"<li>{_text(line)}</li>" for line in trend.all_doubts(history)):
        yield f'<aside id="doubts"><b>About these figures</b><ul>{doubts}</ul></aside>'
    header, rows = trend.table(history)
    yield f"<details><summary>As a table</summary><table>{_head(header)}<tbody>"
    for row in rows:
        yield f'<tr data-backend="{_text(row[0])}">{_cells(map(_text, row))}</tr>'
    yield "</tbody></table></details>"


def _notes(history: History) -> Iterator[str]:
    releases = notes.by_release(history)
    for back, release in enumerate(releases):
        yield f'<article data-release="{len(releases) - back}"><h3>{_text(release.release)}</h3>'
        yield f"<p>{_text(release.summary)}</p>"
        for title, lines in release.sections.items():
            yield f'<div class="group"><h4 data-move="{lines[0].move.value}">{title}</h4>'
            yield f'<table class="cells">{_head(["Op", "Backend", "What"])}<tbody>'
            for line in lines:
                yield _row([line], "<br>".join(map(_text, line.phrases)))
            yield "</tbody></table></div>"
        yield "</article>"


def _ops(history: History) -> Iterator[str]:
    yield f'<table class="cells">{_head(["Op", "Backend", "History"])}<tbody>'
    for stories in notes.by_op(history).values():
        for story in stories.values():
            items = "".join(
                f"<li><b>{_text(notes.when(release, line.move))}</b> "
                f'<span data-move="{line.move.value}">'
                f"{line.move.value}:</span> {_text('; '.join(line.phrases))}</li>"
                for release, line in story.lines
            )
            yield _row([line for _, line in story.lines], f"<ol>{items}</ol>")
    yield "</tbody></table>"


def _row(lines: Sequence[notes.Line], content: str) -> str:
    """Spells the row for some lines of one cell, with what a search can find it by."""
    op, backend, _, _, (domain, name), _ = lines[0]
    words = " ".join(sorted({word for line in lines for word in line.words}))
    data = {"backend": backend, "op": name, "domain": domain, "words": words}
    attributes = " ".join(f'data-{key}="{_text(value)}"' for key, value in data.items())
    return (
        f'<tr {attributes}><th scope="row">{_text(op)}</th>{_cells([_text(backend), content])}</tr>'
    )


def _head(titles: Iterable[str]) -> str:
    return f"<thead><tr>{''.join(f'<th>{title}</th>' for title in titles)}</tr></thead>"


def _cells(contents: Iterable[str]) -> str:
    return "".join(f"<td>{content}</td>" for content in contents)


def _options(names: Iterable[str]) -> str:
    return "".join(f'<option value="{name}">{name}</option>' for name in map(_text, names))


def _text(words: str) -> str:
    return html.escape(without_controls(words))
