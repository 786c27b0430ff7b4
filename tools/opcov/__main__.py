"""Runs the command line, as `python -m opcov`."""

from opcov.cli.main import run

run()
