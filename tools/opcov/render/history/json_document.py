"""A history as JSON. A field's name and meaning never change."""

import json

from opcov.model import versions
from opcov.model.changes import CellEvent, History
from opcov.render.history import PageTitle, trend

FORMAT_VERSION = 1


def render(history: History, heading: PageTitle) -> str:
    """Spells the releases, the trends and the events, with a line for each item."""
    releases = history.releases
    lists: dict[str, list[object]] = {
        "releases": [{"name": each.name, "doubts": trend.doubts(each)} for each in releases],
        "trend": [
            {
                "backend": backend,
                "release": releases[point.release].name,
                "counted": point.counted,
                **{name.replace(" ", "_"): share.part for name, share in point.shares.items()},
            }
            for backend, points in trend.trends(history).items()
            for point in points
        ],
        "events": [_event(each.name, event) for each in releases for event in each.events],
    }
    fields = [f'"history_version": {FORMAT_VERSION}', f'"title": {json.dumps(heading.title)}']
    for name, items in lists.items():
        lines = ",".join(f"\n  {json.dumps(item)}" for item in items)
        fields.append(f'"{name}": [{lines}\n ]')
    return "{\n " + ",\n ".join(fields) + "\n}\n"


def _event(release: str, found: CellEvent) -> dict[str, object]:
    event = found.event
    return {
        "release": release,
        "previous": found.previous,
        "backend": found.backend,
        "domain": found.op.domain,
        "op": found.op.name,
        "suite": found.suite,
        "change": event.move.value,
        "kind": event.kind.value,
        "versions": [
            {"start": start} if end == versions.OPEN else {"start": start, "end": end}
            for start, end in event.versions
        ],
        "types": list(event.types),
        "detail": found.detail,
    }
