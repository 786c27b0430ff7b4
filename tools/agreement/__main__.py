"""Measures opcov against ONNX Runtime's own answers, on a checkout of its sources.

It exits with 1 if a target is missed. Use a Python that has opcov's requirements, and the onnx and
onnxruntime wheels of that checkout's release.

example:
  PYTHONPATH=tools python -m agreement kernel_docs ~/onnxruntime
"""

import argparse
import importlib
import pathlib
import pkgutil
import sys

import agreement


def main() -> int:
    """Runs one comparison: a module here with `run(flags)`, and perhaps `add_flags(parser)`."""
    parser = argparse.ArgumentParser(
        "agreement", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True, metavar="COMPARISON")
    for found in pkgutil.iter_modules(agreement.__path__):
        if found.name.startswith("_"):
            continue
        module = importlib.import_module(f"agreement.{found.name}")
        if hasattr(module, "run"):
            doc = module.__doc__ or ""
            command = commands.add_parser(found.name, help=doc.partition("\n")[0], description=doc)
            command.add_argument("tree", type=pathlib.Path, help="the root of the checkout")
            command.set_defaults(run=module.run)
            if hasattr(module, "add_flags"):
                module.add_flags(command)
    flags = parser.parse_args()
    return int(flags.run(flags))


sys.exit(main())
