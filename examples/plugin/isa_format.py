"""Reads `.isa` files: a line for each op, and after a colon the devices that run it."""

from opcov.plugin import Facts, Format, Op, Option, Options, Source

PREVIEW = Option("preview", "Count the devices that are marked with a star.", False)


def read(source: Source, options: Options) -> Facts:
    """Returns the ops as declarations, and each of their devices as a registration."""
    facts = Facts()
    for line, text in enumerate(source.text().split("\n"), 1):
        name, colon, devices = (part.strip() for part in text.partition("#")[0].partition(":"))
        if not (name or colon):
            continue
        if not (name and colon):
            raise source.error(line, "this is not an op", "Write `NAME: DEVICE ...`.")
        op, origin = Op(name=name), source.origin(line)
        facts.declarations.add(op=op, origin=origin)
        for device in devices.split():
            if options[PREVIEW] or not device.endswith("*"):
                facts.registrations.add(op=op, backend=device.rstrip("*"), origin=origin)
    return facts


FORMATS = [Format("isa", roles=["kernels"], suffixes=[".isa"], read=read, options=[PREVIEW])]
