"""One CSV row for each event of a history."""

from opcov.model import versions
from opcov.model.changes import History
from opcov.render.csv_report import spell
from opcov.render.history import PageTitle

# New columns go at the end.
_HEADER = "release previous backend domain op suite change kind versions types detail".split()


def render(history: History, heading: PageTitle) -> str:
    """Spells the events, the oldest release first."""
    rows = []
    for release in history.releases:
        for each in release.events:
            suite, op, backend, previous, event, _ = each
            where = release.name, previous, backend, op.domain, op.name, suite
            said = versions.spell(event.versions), "; ".join(event.types), each.detail
            rows.append((*where, event.move.value, event.kind.value, *said))
    return spell(_HEADER, rows)
