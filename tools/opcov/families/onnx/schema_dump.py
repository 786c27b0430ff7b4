"""Schema dumps: the JSON that an exporter writes from a live registry."""

from opcov.plugin import DOMAIN, Facts, Options, SchemaDump, Source, json_text

_REMEDY = "Write the dump again with `opcov dump`."


def recognizes(source: Source, options: Options) -> bool:
    """Tells a dump from other JSON."""
    return b'"declarations"' in source.head()


def read(source: Source, options: Options) -> Facts:
    """Reads declarations with their functions and type constraints."""
    dump = json_text.to_message(source, json_text.document(source, _REMEDY), SchemaDump(), _REMEDY)
    for number, declaration in enumerate(dump.declarations, 1):
        name = declaration.op.name = declaration.op.name.strip()
        if not name or not name.isprintable():
            raise source.error(0, f"declaration {number} has no readable op name", _REMEDY)
        declaration.op.domain = declaration.op.domain or options[DOMAIN]
        declaration.origin.CopyFrom(source.origin())
    return Facts(declarations=dump.declarations, traits=dump.traits)
