"""The flags that say how to read C++."""

import argparse

from opcov.cli import values
from opcov.readers.options import ReadOptions


def add_flags(group: argparse._ArgumentGroup) -> None:
    """Adds the flags that `read` takes."""
    for flag, metavar, kind, help_ in (
        ("define", "NAME[=VALUE]", str, "a preprocessor name that is defined"),
        ("undefine", "NAME", str, "one that is not defined"),
        ("domain-constant", "CONSTANT=DOMAIN", values.pair, "the domain of a C++ constant"),
    ):
        group.add_argument(
            f"--{flag}", action="append", default=[], type=kind, metavar=metavar, help=help_
        )


def read(flags: argparse.Namespace) -> ReadOptions:
    """Returns the options that the flags give."""
    return ReadOptions(
        defines=dict(define.partition("=")[::2] for define in flags.define),
        undefines=frozenset(flags.undefine),
        domain_constants=dict(flags.domain_constant),
    )
