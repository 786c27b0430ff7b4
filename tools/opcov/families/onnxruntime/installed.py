"""The installed onnxruntime, for `opcov check` with no report."""

from opcov.families.onnxruntime import dump, probes
from opcov.plugin import InputError
from opcov.plugin.check import Installed


def installed() -> Installed:
    """Returns its CPU provider."""
    try:
        version = probes.runtime().__version__
    except InputError as error:
        raise InputError(
            "opcov check",
            "there is no report to judge by, and the package onnxruntime cannot be imported",
            "Give --report or --project, or run `pip install onnxruntime`.",
        ) from error
    files = {"declared": next(dump.schemas()), "kernels": next(dump.kernels())}
    return Installed(f"onnxruntime {version}", files, "cpu", probes.expansion)
