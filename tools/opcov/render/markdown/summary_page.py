"""The layout `summary`: one line for each backend, and no heading, to stand within a README."""

import collections
import itertools

from opcov.model import shares
from opcov.model.reports import counted_rows
from opcov.proto.report_pb2 import Backend, Report
from opcov.render import scope
from opcov.render.markdown import cell_markup
from opcov.render.markdown import markup as md


def render(report: Report) -> str:
    """Spells the table, and what its figures are over."""
    rows = [[cell.state for cell in row.cells[:]] for row in counted_rows(report)]
    states = cell_markup.best_first(itertools.chain.from_iterable(rows))
    lines, names = [], [shares.registered(report, Backend()).name, "passing"]
    for index, title in enumerate(md.backend_titles(report)):
        counts = collections.Counter(row[index] for row in rows)
        own = shares.of_backend(report, index)
        names = [share.name for share in own]
        lines.append([f"**{title}**", *map(md.share, own), *(str(counts[s]) for s in states)])
    header = ["Backend", *map(str.capitalize, names)]
    header += [cell_markup.label(state, report.settings) for state in states]
    blocks = md.table(header, lines), md.doubts(report), md.text(scope.of(report))
    return "\n\n".join(filter(None, blocks)) + "\n"
