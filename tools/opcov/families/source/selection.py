"""Reads the registrations that the user selects by their place, such as the keys of one dict."""

import collections
import contextlib
import functools
import re
from collections.abc import Iterable

from opcov.families.source import SELECT, code_facts, sites
from opcov.families.source.mentions import NEGATIVE, Mentions, may_be_akin
from opcov.families.source.sites import Form
from opcov.families.source.stubs import stub_at
from opcov.plugin import Facts, InputError, Options, Source, excerpt
from opcov.plugin.c import conditions

_OFFERED = 6
# A match or a comparison on an op. Each starts with a literal, which `re` finds fast.
_ON_AN_OP = (
    rb"match(?:\b|es!)[^{;]{0,200}op",
    rb"switch\b[^{;]{0,200}op",
    rb"op\S{0,80}\s*(?:==|in [(\[{])",
    rb"==\s*\S{0,80}op",
)


def recognizes(source: Source, options: Options) -> bool:
    """A search reads the code that has a selected place's words, or can have near misses."""
    if not (is_code := code_facts.is_code(source)) or not source.searched:
        return is_code
    data, selectors = source.data().lower(), _selectors(options[SELECT])
    is_table = any(kind in (sites.ARMS, sites.KEYS) for kind, _ in selectors)
    return _has_words(data, selectors) or (is_table and any(re.search(e, data) for e in _ON_AN_OP))


def _has_words(data: bytes, selectors: Iterable[Form]) -> bool:
    several = (sites.words_of(owner.rpartition(".")[2]).encode().split() for _, owner in selectors)
    return any(all(word in data for word in words) for words in several)


def read(source: Source, options: Options) -> Facts:
    """Returns a registration for each name that stands in one of the selected places."""
    if not options.backend:
        remedy = "Name it: --kernels BACKEND=PATH, or `backend` in a BUILD or project file."
        raise source.error(0, "the selected names have no backend", remedy)
    structure, live = code_facts.structure_of(code_facts.code_of(source), options)
    facts, selectors = Facts(), _selectors(options[SELECT])
    is_named = _has_words(source.data().lower(), selectors)
    every = sorted(structure.every_site(only_tested=not is_named), key=lambda site: site.start)
    mentions = Mentions(structure, options, facts)
    for site in every:
        if _selects(selectors, site.form):
            fields = {"op": site.name, "backend": options.backend}
            origin = source.origin(structure.code.line(site.start))
            found = code_facts.registration(fields, origin, options)
            if live:
                found.conditions.extend(conditions(live.span_at(site.start).context))
            mentions.take(found, site.form, stub_at(structure, site.end))
    if not (facts.backends_read or source.searched):
        raise source.error(
            0,
            f"{excerpt(' or '.join(options[SELECT]))} selects nothing here",
            advises([source], options) or "Check that it is the right file.",
        )
    for name, start, _, form in structure.feeds() if is_named else ():
        if _selects(selectors, form) and not any(_names(own, name) for _, own in selectors):
            source.skip(
                structure.code.line(start),
                f"`{form}` takes names from {excerpt(name)}",
                "Select the `items` or `keys` of what lists them, if anything does.",
            )
    mentions.finish(site for site in every if _may_be_missed(selectors, site.form))
    return facts


def advises(sources: Iterable[Source], options: Options) -> str:
    """Offers the places that have a selector's name, and then those with the most names."""
    names: dict[Form, dict[str, None]] = collections.defaultdict(dict)
    for source in filter(code_facts.is_code, sources):
        with contextlib.suppress(InputError):
            structure, _ = code_facts.structure_of(code_facts.code_of(source), options)
            for site in structure.every_site():
                names[site.form][site.name] = None
    wanted = [owner for _, owner in _selectors(options[SELECT])]
    forms = [each for each in names if each.owner and not NEGATIVE.search(each.owner)]
    forms.sort(key=lambda each: (not any(_names(w, each.owner) for w in wanted), -len(names[each])))
    offers = (f"`{each}` ({len(names[each])}, as {next(iter(names[each]))})" for each in forms)
    listed = ", ".join(list(offers)[:_OFFERED])
    return listed and f"These would select names: {listed}."


@functools.cache
def _selectors(written: tuple[str, ...]) -> tuple[Form, ...]:
    words = (each.split() for each in written)
    return tuple(Form(kind.lower(), "".join(rest).removeprefix("@")) for kind, *rest in words)


@functools.lru_cache(maxsize=2**12)
def _selects(selectors: tuple[Form, ...], form: Form) -> bool:
    return any(kind == form.kind and _names(owner, form.owner) for kind, owner in selectors)


@functools.lru_cache(maxsize=2**12)
def _may_be_missed(selectors: tuple[Form, ...], form: Form) -> bool:
    return not _selects(selectors, form) and any(may_be_akin(form, kind) for kind, _ in selectors)


def _names(wanted: str, owner: str) -> bool:
    """What the user writes can be a part of the owner, as `op_type` is of `node.op_type()`."""
    return bool(re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", owner))
