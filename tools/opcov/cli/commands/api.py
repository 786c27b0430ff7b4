"""Lists the members of an API struct that each binding does not use, and its coverage.

It needs --declared, --struct and --used. Repeat --used with other names to compare bindings.

example:
  opcov api --declared onnxruntime_c_api.h --struct OrtApi \\
      --used cxx=wrapper/ --used rust=src/ --waivers waivers.csv
"""

import argparse

from opcov.cli import inputs
from opcov.cli.commands import report
from opcov.model.errors import InputError
from opcov.render.markdown import markup as md


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags, which are those of `opcov report`."""
    report.add_flags(parser)
    parser.set_defaults(layout="api", command="opcov api")


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    given, table = inputs.of(flags, otherwise="--declared, --struct and --used")
    structs = [
        each.settings["struct"].value for each in given.described if "struct" in each.settings
    ]
    roles = {each.role.name for each in given.described}
    if structs or flags.struct:
        roles.add("struct")
    if missing := [name for name in ("declared", "struct", "used") if name not in roles]:
        raise InputError(
            "opcov api",
            f"missing {', '.join(f'--{name}' for name in missing)}",
            "Write: opcov api --declared FILE --struct NAME --used [BINDING=]PATH",
        )
    if not (flags.title or table.settings.title):
        flags.title = f"{md.text(structs[0])} coverage"
    return report.write(flags, given, table)
