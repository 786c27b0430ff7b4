"""Op lists as text, with one name a line."""

from opcov.plugin import DOMAIN, Facts, OpKey, Options, Source, excerpt


def read(source: Source, options: Options) -> Facts:
    """Reads a declaration from each line. `#` starts a comment."""
    facts = Facts()
    for line, text in enumerate(source.text().split("\n"), 1):
        name = text.partition("#")[0].strip()
        if not name:
            continue
        if len(name.split()) > 1 or "," in name or not name.isprintable():
            raise source.error(
                line,
                f"{excerpt(name)} is not one op name",
                "Write one name a line, and start any other line with #. A table needs a name "
                "that ends in .csv. To find the ops in other text, give a `pattern`.",
            )
        op = OpKey.parse(name).message()
        op.domain = op.domain or options[DOMAIN]
        facts.declarations.add(op=op, origin=source.origin(line))
    return facts
