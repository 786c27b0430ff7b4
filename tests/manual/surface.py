"""All that a program or a BUILD file can rely on, as one line for each thing.

`PYTHONPATH=tools python tests/manual/surface.py > tests/manual/releases/N.txt` pins a release.
"""

import argparse
import dataclasses
import importlib.util
import inspect
import pathlib

from dev import cli_reference, starlark
from opcov.cli import main
from opcov.proto import facts_pb2, report_pb2
from opcov.render import formats

MODULES = ("opcov.kernels", "opcov.plugin")


def lines(root):
    return sorted({*_rules(root), *_flags(), *_python(), *_fields()})


def _rules(root):
    for symbol in starlark.public_symbols(root):
        yield f"starlark {symbol.name}: {symbol.kind}"
        for position, field in enumerate(symbol.fields):
            named = f"starlark {symbol.name}.{field.name}"
            yield f"{named}: {field.type or 'any'}"
            if field.default is not None:
                yield f"{named} is optional: {field.default or 'no default'}"
            if symbol.kind == "function" and not field.name.startswith("*"):
                yield f"{named} is argument {position}"


def _flags():
    for command in main.COMMANDS:
        for flag in cli_reference.parser_of(command)._actions:
            for name in flag.option_strings or [flag.dest]:
                named = f"flag {command} {name}"
                yield f"{named}: {'a switch' if flag.nargs == 0 else 'takes a value'}"
                if flag.nargs in ("+", "*"):
                    yield f"{named} takes several"
                if isinstance(flag, argparse._AppendAction):
                    yield f"{named} repeats"
                if not flag.required:
                    yield f"{named} is optional"
                for choice in flag.choices or getattr(flag.type, "choices", ()):
                    yield f"{named} takes {choice}"


def _python():
    for module in map(importlib.import_module, filter(importlib.util.find_spec, MODULES)):
        for name in module.__all__:
            value, named = getattr(module, name), f"python {module.__name__}.{name}"
            yield named
            if inspect.isfunction(value) or dataclasses.is_dataclass(value):
                for position, each in enumerate(inspect.signature(value).parameters.values()):
                    yield f"{named}({each.name}) is argument {position}"
                    if each.default is not each.empty:
                        yield f"{named}({each.name}) is optional"


def _fields():
    # A message goes by the field that holds it, since JSON and the wire have no names of types.
    pending = [("Facts", facts_pb2.Facts.DESCRIPTOR), ("Report", report_pb2.Report.DESCRIPTOR)]
    while pending:
        path, message = pending.pop()
        for field in message.fields:
            named = f"field {path}.{field.name}"
            yield f"{named}: number {field.number}, type {field.type}{'s' * field.is_repeated}"
            for value in field.enum_type.values if field.enum_type else ():
                yield f"{named} can be {value.name}: {value.number}"
            if field.message_type:
                pending.append((f"{path}.{field.name}", field.message_type))
    header = formats.render(report_pb2.Report(), "csv").decode().strip()
    yield from (f"column {position}: {name}" for position, name in enumerate(header.split(",")))


if __name__ == "__main__":
    print("\n".join(lines(pathlib.Path())))
