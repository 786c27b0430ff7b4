"""Reads the registrations that the user selects by their place, such as the keys of one dict."""

import re

from opcov.families.source import SELECT, code_facts
from opcov.families.source.mentions import Mentions
from opcov.families.source.sites import Form
from opcov.families.source.stubs import stub_at
from opcov.plugin import Facts, Options, Source, excerpt
from opcov.plugin.c import conditions


def recognizes(source: Source, options: Options) -> bool:
    """A search reads all code, as any of it can have near misses."""
    return code_facts.is_code(source)


def read(source: Source, options: Options) -> Facts:
    """Returns a registration for each name that stands in one of the selected places."""
    if not options.backend:
        remedy = "Name it: --kernels BACKEND=PATH, or `backend` in a BUILD or project file."
        raise source.error(0, "the selected names have no backend", remedy)
    structure, live = code_facts.structure_of(source, options)
    facts, every = Facts(), sorted(structure.every_site(), key=lambda site: site.start)
    mentions = Mentions(structure, options, facts)
    for site in every:
        if any(_selects(each, site.form) for each in options[SELECT]):
            fields = {"op": site.name, "backend": options.backend}
            origin = source.origin(structure.code.line(site.start))
            found = code_facts.registration(fields, origin, options)
            if live:
                found.conditions.extend(conditions(live.span_at(site.start).context))
            mentions.take(found, site.form, stub_at(structure, site.end))
    if not (facts.backends_read or source.searched):
        forms = ", ".join(f"`{each}`" for each in list(dict.fromkeys(s.form for s in every))[:8])
        raise source.error(
            0,
            f"{excerpt(' or '.join(options[SELECT]))} selects nothing here",
            f"It has {forms}." if forms else "Check that it is the right file.",
        )
    mentions.finish(every)
    return facts


def _selects(selector: str, form: Form) -> bool:
    """What the user writes can be a part of the owner, as `op_type` is of `node.op_type()`."""
    kind, owner = selector.split(maxsplit=1)
    wanted = re.escape("".join(owner.split()).removeprefix("@"))
    return kind.lower() == form.kind and bool(re.search(rf"(?<!\w){wanted}(?!\w)", form.owner))
