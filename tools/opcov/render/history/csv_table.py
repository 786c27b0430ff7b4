"""One CSV row for each event of a history."""

import csv
import io

from opcov.model import versions
from opcov.model.history import History
from opcov.render.csv_report import as_text
from opcov.render.history import Heading

# New columns go at the end.
_HEADER = "release previous backend domain op suite change kind versions types detail".split()


def render(history: History, heading: Heading) -> str:
    """Spells the events, the oldest release first."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(_HEADER)
    for release in history.releases:
        for each in release.events:
            suite, op, backend, previous, event, _ = each
            where = release.name, previous, backend, op.domain, op.name, suite
            said = versions.spell(event.versions), "; ".join(event.types), each.detail
            writer.writerow(map(as_text, (*where, event.move.value, event.kind.value, *said)))
    return output.getvalue()
