"""Lists of tests under the keys of a JSON file."""

import re
from collections.abc import Iterator
from typing import Any

from opcov.families.runners import KEYS, listing
from opcov.plugin import Facts, Options, Source, choose_among, excerpt, json_text

_REMEDY = (
    'List the tests as ["NAME", ...], as {"NAME": "REASON", ...}, or as objects with the keys '
    '"name" and "reason".'
)


def recognizes(source: Source, options: Options) -> bool:
    """Any JSON can be one. It is taken for one only if the user names it so, or names a key."""
    is_named = source.path.suffix.lower() in (".json", ".jsonc") and not source.searched
    return bool(re.match(rb"\W*?(?:[{\[]|/[/*])", source.head()) and (options[KEYS] or is_named))


def read(source: Source, options: Options) -> Facts:
    """Reads the lists under the user's keys or, with none, the one list that the file is."""
    document = json_text.commented(source, _REMEDY)
    lines = json_text.StringLines(source)
    facts = Facts()
    for key in options[KEYS] or [""]:
        for name, reason in _entries(source, _under(source, document, key), key):
            line = lines.of(name, after=key.rpartition(".")[2])
            facts.tests.append(listing.listed(source, line, name, reason))
    return facts


def _under(source: Source, value: Any, key: str) -> Any:
    if not key and isinstance(value, dict) and not all(isinstance(v, str) for v in value.values()):
        if len(value) == 1:
            return _under(source, next(iter(value.values())), "")
        raise source.error(
            0,
            "nothing says which key of this JSON lists the tests",
            f"Name it with --key, or `keys`. {choose_among('', value)}",
        )
    while key:
        known = value if isinstance(value, dict) else {}
        first, _, key = (key, "", "") if key in known else key.partition(".")
        if first not in known:
            raise source.error(0, f"there is no key {excerpt(first)}", choose_among(first, known))
        value = known[first]
    return value


def _entries(source: Source, value: Any, key: str) -> Iterator[tuple[str, str]]:
    where = f"under {excerpt(key)}" if key else "in this JSON"
    if not isinstance(value, list | dict):
        raise source.error(0, f"there is no list {where}", _REMEDY)
    for entry in value.items() if isinstance(value, dict) else value:
        match entry:
            case str(name) | [str(name)] | [str(name), None] if name.strip():
                yield name.strip(), ""
            case [str(name), str(reason)] if name.strip():
                yield name.strip(), reason
            case {"name": str(name), **more} | {"test": str(name), **more} if name.strip():
                yield name.strip(), str(more.get("reason") or "")
            case _:
                raise source.error(0, f"{excerpt(str(entry))} {where} is not a test", _REMEDY)
