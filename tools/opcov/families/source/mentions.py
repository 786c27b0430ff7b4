"""The names in a file that a description did not take, and that may be registrations even so.

Which of them are near misses depends on the forms that were taken in any file of the search. So
each file has its mentions stored, and `link` keeps those that stand as registered names do.
"""

import collections
import json
import posixpath
import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from opcov.families.source import LINKER, MACROS, PATTERN, SELECT, sites
from opcov.families.source.sites import Form, Site, Structure
from opcov.families.source.stubs import Stub, stub_at
from opcov.plugin import Facts, Note, Op, Options, Registration, Settings, backends_in, excerpt

# A name in a log, a test or a list of what is lacking says nothing for the op.
NEGATIVE = re.compile(
    r"(?i)un_?support|not_?(?:support|impl)|unimpl|deny|black_?list|block_?list|exclud|skip|ignor"
    r"|disabl|missing|fail|(?:\b|_)(?:no_(?:[cg]pu|kernel|impl|support)|test\w*)(?:\b|_)"
    # At the end of a name, as in `REG_LOG`, these can be a family of ops.
    r"|\b_*(?:assert|expect|e?print|error|warn|format|(?:no|.?log(?:ger|ging|.)?)(?:\b|_))"
)
# The first argument of a macro that starts a line, and so may define something.
FIRST_OF_MACRO = r"^[A-Z][A-Z0-9_]+\(\s*(\w+)"
_OF_AN_OP = re.compile(r"(?:\b|_)(?:op|operator)(?:\b|_)|[a-z]Op\b|\bop[A-Z]")
# What is looked up in a list, as in `node.op_type in ("Add", "Exp")`.
_OP_NAME = re.compile(r"(?i)(?:\b|_)op(?:_?(?:type|name))?\Z")
_ADDING = re.compile(
    r"(\w+)(?:\.|->)(?:add|append|extend|insert|push|put|set|update|\w*emplace)\w*\Z"
)
_MACRO = re.compile(r"[A-Z][A-Z0-9_]+")
_CALLED = {sites.CALLS, sites.DECORATOR, sites.LATER}
_ALIKE = {sites.DECORATED, *_CALLED} - {sites.CALLS}, {sites.COMPARED, sites.ITEMS}
WRAPPER = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)\((.*)", re.MULTILINE)


class Mentions:
    """Collects what one file has, besides its registrations."""

    def __init__(self, structure: Structure, options: Options, facts: Facts) -> None:
        self._structure, self._options, self._facts = structure, options, facts
        self._source = structure.code.source
        described = repr((options[MACROS], options[PATTERN], options[SELECT], options.backend))
        self._search = zlib.crc32(described.encode())
        self._taken: set[tuple[str, str, str]] = set()

    def take(self, found: Registration, form: Form | None, stub: Stub | None) -> None:
        """Adds a registration to the facts, unless its code only refuses."""
        if form:
            self._taken.add((*form, found.backend))
        if found.backend not in self._facts.backends_read:
            self._facts.backends_read.append(found.backend)
        if not stub:
            self._facts.registrations.append(found)
        elif stub.is_sure:
            text = f"not implemented: {excerpt(stub.statement, 120)}"
            self._note(found.op, found.backend, text, found.origin.line, kind=Note.STUB)
        else:
            remedy = "If it is handled before this code is reached, list it in `builtin`."
            self.near_miss(found.op, found.backend, found.origin.line, remedy=remedy)

    def finish(
        self, others: Iterable[Site], prefix: str = "", macros: Collection[str] = ()
    ) -> None:
        """Takes the places of any names. `prefix` starts an op's, and `macros` are described."""
        structure = self._structure
        names = {each.op.name for each in self._facts.registrations}
        seen = {(name, Form(kind, owner)) for name in names for kind, owner, _ in self._taken}
        for site in others:
            if (name := site.name.removeprefix(prefix)) and (name, site.form) not in seen:
                seen.add((name, site.form))
                if not (NEGATIVE.search(site.form.owner) or stub_at(structure, site.end)):
                    form = json.dumps([self._search, *site.form])
                    line, remedy = structure.code.line(site.start), self._remedy(site, prefix)
                    self.near_miss(
                        Op(name=name), self._options.backend, line, remedy=remedy, form=form
                    )
        wrappers = [
            name
            for name, body in WRAPPER.findall(structure.code.text)
            if any(each in body for each in macros)
        ]
        if self._taken or wrappers or self._facts.notes:
            data = [self._search, self._source.name, sorted(self._taken), wrappers]
            self._facts.deferred.add(linker=LINKER, data=json.dumps(data).encode())

    def near_miss(self, op: Op, backend: str, line: int, **fields: Any) -> None:
        """Adds one, with any other fields of a note."""
        text = f"near miss at {posixpath.basename(self._source.name)}:{line}"
        self._note(op, backend, text, line, kind=Note.NEAR_MISS, **fields)

    def _note(self, op: Op, backend: str, text: str, line: int, **fields: Any) -> None:
        origin, like = self._source.origin(line), self._source.name
        self._facts.notes.add(op=op, backend=backend, text=text, origin=origin, like=like, **fields)

    def _remedy(self, site: Site, prefix: str) -> str:
        key, value = description(self._structure, site, prefix)
        if self._options[MACROS] and self._structure.text[site.start] in "\"'":
            key, value = MACROS.name, _macro(self._structure, site, prefix)
        is_same = self._options[MACROS if key == MACROS.name else SELECT] and key != PATTERN.name
        add = (
            f"add `{value}` to `{key}`"
            if is_same
            else f"give the files again, with `{value}` as `{key}`"
        )
        return f"If that registers them, {add}. Otherwise list them in `exclude_ops`."


def description(structure: Structure, site: Site, prefix: str) -> tuple[str, str]:
    """Returns the option that would take a name, and its value. `prefix` is no part of the op."""
    kind, owner = site.form
    if kind == sites.DEFINITION:
        return MACROS.name, f"{{op}}::{owner}"
    if kind != sites.CALLS or structure.text[site.start] in "\"'" or structure.is_rust:
        return SELECT.name, str(site.form)
    opener = _parenthesis(structure, site)
    if structure.text[max(opener - 200, 0) : opener].rstrip().endswith(owner):
        return MACROS.name, _macro(structure, site, prefix)
    # It is given to the constructor of a static variable.
    return PATTERN.name, rf"\b{owner}\b[^;(]*\([^;]*?\b{prefix}(?P<op>\w+)"


def _parenthesis(structure: Structure, site: Site) -> int:
    opener = structure.opener(site.start)
    while structure.text[opener] != "(" and structure.opener(opener) >= 0:
        opener = structure.opener(opener)
    return opener


def _macro(structure: Structure, site: Site, prefix: str) -> str:
    text, opener = structure.text, _parenthesis(structure, site)
    commas = (opener + found.start() for found in re.finditer(",", text[opener : site.start]))
    place = sum(structure.opener(at) == opener for at in commas)
    is_part = prefix or text.endswith("::", 0, site.start)
    op = '"op"' if text[site.start] in "\"'" else f"{prefix}{{op}}" if is_part else "op"
    return f"{_last(site.form.owner)}({'_, ' * place}{op}, ...)"


class _Search:
    """What all the files of one description came to."""

    def __init__(self) -> None:
        self.files: set[str] = set()
        self.wrappers: set[str] = set()
        self.backends: dict[Form, set[str]] = collections.defaultdict(set)
        self.by_folder: dict[str, set[str]] = collections.defaultdict(set)

    def backends_of(self, form: Form, file: str) -> set[str]:
        """Returns the backends for which a name in a form would be a near miss."""
        found = set[str]().union(
            *(own for each, own in self.backends.items() if self._akin(form, each))
        )
        while file and file not in self.by_folder:
            file = posixpath.dirname(file)
        named = {each for each in found if set() < _words(each) <= _words(form.owner)}
        return named or (found & self.by_folder[file]) or found

    def _akin(self, form: Form, taken: Form) -> bool:
        return akin(form, taken) or (form.kind == sites.CALLS and form.owner in self.wrappers)


def akin(form: Form, taken: Form) -> bool:
    """Tells whether a name in one form stands much as those do that were taken in another."""
    kinds = {form.kind, taken.kind}
    if form.kind in (sites.ARMS, sites.COMPARED) and taken.kind in (sites.ARMS, sites.KEYS):
        return form == taken or bool(_OF_AN_OP.search(form.owner))
    if form.kind == sites.ITEMS and taken.kind in (sites.ARMS, sites.KEYS):
        return bool(_OP_NAME.search(form.owner))
    if (form.kind, taken.kind) == (sites.CALLS, sites.DEFINITION):
        return bool(_MACRO.fullmatch(form.owner))
    if kinds <= _CALLED:
        return _words(_last(form.owner)) >= _words(_last(taken.owner))
    if form.kind == sites.CALLS and taken.kind in (sites.KEYS, sites.ITEMS):
        table = _ADDING.search(form.owner)
        return table is not None and table[1] == _last(taken.owner)
    is_alike = len(kinds) == 1 or any(kinds <= each for each in _ALIKE)
    return is_alike and form.owner == taken.owner


def may_be_akin(form: Form, kind: str) -> bool:
    """Tells whether a form is akin to any at all of one kind."""
    table = _ADDING.search(form.owner)
    return akin(form, Form(kind, table[1] if table else form.owner))


def link(facts: Facts, data: Sequence[bytes], _: Settings) -> None:
    """Drops the mentions that are no near misses, and gives the others their backends."""
    searches: dict[int, _Search] = collections.defaultdict(_Search)
    for key, file, taken, wrappers in map(json.loads, data):
        search = searches[key]
        search.wrappers.update(wrappers)
        for kind, owner, backend in taken:
            search.files.add(file)
            search.backends[Form(kind, owner)].update(backends_in(backend))
            search.by_folder[file].update(backends_in(backend))
            search.by_folder[posixpath.dirname(file)].update(backends_in(backend))
    kept = []
    for note in facts.notes:
        if note.form:
            key, *form = json.loads(note.form)
            if not (backends := searches[key].backends_of(Form(*form), note.origin.file)):
                continue
            note.backend = note.backend or ",".join(sorted(backends))
            note.like = min(searches[key].files)
            note.ClearField("form")
        kept.append(note)
    del facts.notes[:]
    facts.notes.extend(kept)


def _words(name: str) -> set[str]:
    return set(sites.words_of(name).split())


def _last(chain: str) -> str:
    return re.split(r"[.:>]", chain)[-1]
