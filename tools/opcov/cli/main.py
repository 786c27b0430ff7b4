"""Joins what is declared, registered and tested into an operator coverage report.

Exit codes: 0 for success, 1 for a check that fails, 2 for bad input or misuse, and 3 when `check`
cannot tell.
"""

import argparse
import gc
import importlib
import io
import itertools
import logging
import os
import pathlib
import signal
import sys
from collections.abc import Sequence

from absl import flags as absl_flags
from absl import logging as absl_logging
from absl.flags import argparse_flags

from opcov.model.errors import InputError

# Each is a module in `commands` with `add_flags(parser)` and `run(flags)`. Its doc is its help.
COMMANDS = {
    "init": "look at a checkout, and write a first opcov.toml",
    "report": "write a coverage report",
    "lint": "print what is probably a mistake in the inputs",
    "diff": "write what was gained and lost between two reports",
    "history": "write the trend over some releases, and what arrived in each",
    "observe": "run the tests, and write the report from their results",
    "tests": "check or rewrite a saved list of the tests that some patterns match",
    "probe": "run generated tests on a backend, and write their outcomes",
    "api": "list the members of an API that a binding does not use",
    "check": "tell whether a model will run on each backend",
    "reduce": "comment out the kernels that a reduced build does not need",
    "render": "write a saved report in another format",
    "badges": "write a badge for each backend of a saved report",
    "fresh": "check or rewrite the checked-in copies of a report",
    "ratchet": "check a report against a baseline, or rewrite the baseline",
    "audit": "check a table that is kept by hand against the report",
    "minimum": "check that backends reach a percentage",
    "dump": "write an installed package's schemas, kernels or test models",
    "extract": "read inputs into a file of facts, for a later report",
}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Parses a command line. Only the chosen command is imported, to keep start-up short."""
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse_flags.ArgumentParser(
        prog="opcov", description=__doc__, formatter_class=layout
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        if name in argv[1:]:
            command = commands.add_parser(
                name, help=summary, formatter_class=layout, allow_abbrev=False
            )
            module = importlib.import_module(f"opcov.cli.commands.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run, files_read=_flagfiles(argv))
            module.add_flags(command)
            command.usage = _usage(command)
        else:
            commands.add_parser(name, help=summary, add_help=False, inherited_absl_flags=None)
    try:
        return parser.parse_args(argv[1:])
    except absl_flags.Error as error:
        parser.error(str(error))
    except UnicodeDecodeError:
        parser.error("a --flagfile is not UTF-8 text. Save it as UTF-8.")


def _flagfiles(argv: Sequence[str]) -> list[pathlib.Path]:
    """Returns the first of the files that a command reads, which no output may replace."""
    words = [part for word in argv for part in word.split("=", 1)]
    pairs = itertools.pairwise(words)
    return [pathlib.Path(value) for flag, value in pairs if flag.lstrip("-") == "flagfile"]


def _usage(command: argparse.ArgumentParser) -> str:
    """Names only what must be given. Every flag would fill the screen before the example."""
    needed = [
        " ".join([*flag.option_strings[:1], str(flag.metavar or flag.dest)])
        for flag in command._actions
        if flag.required and flag.nargs not in ("*", "?")
    ]
    return " ".join(["%(prog)s", *needed, "[options]"])


def main(flags: argparse.Namespace) -> int:
    """Runs a parsed command, and returns its exit code."""
    try:
        code: int = flags.run(flags)
    except (InputError, argparse.ArgumentTypeError) as error:
        print(error, file=sys.stderr)
        return 2
    except UnicodeEncodeError as error:
        print(f"opcov: {error.object!a} is not UTF-8\n  Write it in UTF-8.", file=sys.stderr)
        return 2
    return code


def run() -> int:
    """Sets the process up, runs its command line, and returns the exit code."""
    # Spares the collection at exit all that is imported.
    gc.freeze()
    # End quietly when `head` has read enough.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # `bazel run` starts in the runfiles, and the user's paths are relative to where they are.
    os.chdir(os.environ.get("BUILD_WORKING_DIRECTORY", "."))
    # `absl.app` would do this, but imports a debugger, which takes a twentieth of a short run.
    absl_logging.use_absl_handler()
    absl_logging.set_verbosity(absl_logging.WARNING)
    handler = absl_logging.get_absl_handler()
    assert handler
    handler.setFormatter(logging.Formatter("%(levelname)s: %(message)s"))
    return main(parse(sys.argv))
