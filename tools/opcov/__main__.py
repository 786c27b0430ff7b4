"""Runs the command line, as `python -m opcov`."""

import gc

# Nearly all that a command imports or allocates is needed to its end, so looking for cycles is
# wasted.
gc.set_threshold(1_000_000)

from opcov.cli.main import run  # noqa: E402

run()
