"""What was gained and lost, as Markdown that fits a pull request comment."""

from collections.abc import Iterator, Sequence

from opcov.model import shares, versions
from opcov.model.changes import Change, Event, Kind, Move
from opcov.model.conventions import joined
from opcov.model.ops import spell_op
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Cell, Report, Settings
from opcov.render import caveats
from opcov.render.markdown import cell_markup
from opcov.render.markdown import markup as md
from opcov.render.words import plural

# GitHub refuses a comment of over 65,536 characters. These are for each of three tables.
_TABLE_CHARACTERS = 18_000
_DETAIL_CHARACTERS = 300
_MOST_CAVEATS = 10


def render(old: Report, new: Report, changes: Sequence[Change]) -> str:
    """Spells the changes, regressions first."""
    lost = [change for change in changes if change.regression]
    gained = [change for change in changes if change.gain]
    other = [change for change in changes if not (change.regression or change.gain)]
    headline = f"{plural(len(lost), 'regression')}, {plural(len(gained), 'gain')}"
    blocks = [f"## Operator coverage: {headline if changes else 'no change'}", _totals(old, new)]
    if doubts := caveats.sentences(new)[:_MOST_CAVEATS]:
        blocks.append("\n".join(f"> - {md.comment_text(_cut(line))}" for line in doubts))
    conventions = joined((old.conventions, new.conventions))
    for heading, group in (("Lost", lost), ("Gained", gained), ("Other changes", other)):
        if group:
            blocks += [f"### {heading}", *_table(group, new.settings, conventions)]
    return "\n\n".join(blocks) + "\n"


def _totals(old: Report, new: Report) -> str:
    backends = *old.backends, *new.backends
    names = ["registered", "passing"]
    if any(each.claims for each in backends):
        names.insert(1, "claimed")
    if any(each.HasField("verified") for each in backends):
        names.append("verified")
    before = {
        backend.name.casefold(): _shares(old, at, names) for at, backend in enumerate(old.backends)
    }
    lines = []
    for column, title in enumerate(md.backend_titles(new, md.comment_text)):
        now = _shares(new, column, names)
        pairs = zip(before.get(new.backends[column].name.casefold(), now), now, strict=True)
        lines.append([title, *(" → ".join(dict.fromkeys(pair)) for pair in pairs)])
    return md.table(["Backend", *map(str.capitalize, names)], lines)


def _shares(report: Report, column: int, names: Sequence[str]) -> list[str]:
    backend = report.backends[column]
    found = {
        "registered": shares.registered(report, backend),
        "claimed": shares.claimed(backend),
        "passing": shares.passing(report, column),
        "verified": shares.verified(backend),
    }
    return [found[name].value for name in names]


def _table(
    changes: Sequence[Change], settings: Settings, conventions: Conventions
) -> Iterator[str]:
    lines, room = [], _TABLE_CHARACTERS
    for change in changes:
        details = [*_phrases(change), *change.remarks]
        op = spell_op(change.op, conventions)
        line = [
            md.comment_text(f"{change.suite}: {op}" if change.suite else op),
            md.comment_text(change.backend),
            _verdict(change.before, settings),
            _verdict(change.after, settings),
            "<br>".join(md.comment_text(_cut(detail)) for detail in details),
        ]
        room -= sum(map(len, line)) + 20
        if room < 0:
            break
        lines.append(line)
    yield md.table(["Op", "Backend", "Before", "After", "Details"], lines)
    if len(lines) < len(changes):
        yield f"And {len(changes) - len(lines)} more, which would not fit in a comment."


def _phrases(change: Change) -> Iterator[str]:
    """Words a cell's events, the losses first. Types or records that moved alike share a phrase."""
    alike: dict[Event, list[str]] = {}
    for event in sorted(change.events, key=lambda event: not event.regression):
        if event.kind == Kind.RECORD:
            alike.setdefault(event._replace(detail=""), []).append(event.detail)
        else:
            kind = Kind.TYPE if event.kind == Kind.COMBINATION else event.kind
            like = event._replace(kind=kind, versions=tuple(event.versions), types=())
            alike.setdefault(like, []).extend(event.types)
    for event, names in alike.items():
        if event.move in (Move.LOST, Move.UNCLEAR):
            verb, cell = "lost" if event.move == Move.LOST else "may have lost", change.before
        elif event.move == Move.FELL_BEHIND:
            verb, cell = "has no kernel for", change.after
        elif event.gain and (change.gain or change.regression):
            verb, cell = "gained", change.after
        else:
            verb, cell = "now has", change.after
        subject = _subject(event, names, cell or Cell())
        yield ": ".join(filter(None, (subject and f"{verb} {subject}", event.doubt)))


def _subject(event: Event, names: list[str], cell: Cell) -> str:
    opsets = versions.spell(event.versions)
    if event.kind == Kind.RECORD:
        return f"records {', '.join(names)}"
    if event.kind != Kind.TYPE:
        return event.detail or (f"versions {opsets}" if opsets else "its registration")
    if not names:
        return ""
    is_everywhere = opsets in ("", versions.spell(map(versions.to_span, cell.versions)))
    return f"types {'; '.join(names)}" + ("" if is_everywhere else f" at {opsets}")


def _verdict(cell: Cell | None, settings: Settings) -> str:
    if not cell:
        return "not in the report"
    verdict = cell_markup.verdict(cell, settings)
    return f"{verdict}, behind" if cell.behind else verdict


def _cut(text: str) -> str:
    return text if len(text) <= _DETAIL_CHARACTERS else text[:_DETAIL_CHARACTERS] + "…"
