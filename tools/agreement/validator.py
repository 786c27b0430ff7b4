"""Checks that `opcov lint` finds whatever the tree's registration validator refuses.

Each of many ops gets a table of random ranges and types, and both judge it with no declarations.
"""

import argparse
import importlib
import logging
import pathlib
import random
import sys
import tempfile

from agreement.kernel_docs import opcov
from opcov.inputs import stored
from opcov.inputs.description import source_for

OPS = 3000

# A start, an end or None, and a type or nothing.
_Kernel = tuple[int, int | None, str]


def run(flags: argparse.Namespace) -> int:
    """Prints how many tables each refuses."""
    sys.path.insert(0, str(flags.tree / "tools/ci_build"))
    upstream = importlib.import_module("op_registration_validator")
    logging.disable()
    chance = random.Random(1)
    tables = {f"Op{number}": _table(chance) for number in range(OPS)}
    refused = set()
    for op, kernels in tables.items():
        validator = upstream.RegistrationValidator()
        for start, end, type_ in kernels:
            validator.process_registration([], "kOnnxDomain", op, start, end, type_)
        if not validator.ok():
            refused.add(op)
    entries = "".join(_entry(op, *kernel) for op, kernels in tables.items() for kernel in kernels)
    with tempfile.TemporaryDirectory() as folder:
        source, output = pathlib.Path(folder, "k.cc"), pathlib.Path(folder, "report.pb")
        source.write_text(f"BuildKernelCreateInfoFn table[] = {{\n{entries}}};\n")
        opcov("report", f"--kernels={source}", f"--output={output}")
        found = {finding.op.name for finding in stored.read_report(source_for(output)).findings}
    print(f"Of {OPS:,} tables, the validator refuses {len(refused):,}.")
    print(f"opcov finds {len(found & refused):,} of those, and {len(found - refused):,} others.")
    for op in sorted(refused ^ found)[:20]:
        print("missed:" if op in refused else "only ours:", tables[op])
    return int(bool(refused - found))


def _table(chance: random.Random) -> list[_Kernel]:
    """Starts from a valid table, and moves a few ends."""
    starts = sorted(chance.sample(range(1, 12), chance.randint(1, 4)))
    types = chance.choice([[""], ["float"], ["float", "double"]])
    kernels: list[_Kernel] = []
    for start, end in zip(starts, [*(start - 1 for start in starts[1:]), None], strict=True):
        for type_ in types:
            moved = chance.choice([None, start + chance.randrange(4)])
            kernels.append((start, moved if chance.random() < 0.2 else end, type_))
    return kernels


def _entry(op: str, start: int, end: int | None, type_: str) -> str:
    macro = f"ONNX_OPERATOR_{'VERSIONED_' * bool(end)}{'TYPED_' * bool(type_)}KERNEL_CLASS_NAME"
    arguments = ", ".join(map(str, filter(None, (start, end, type_, op))))
    return f"BuildKernelCreateInfo<{macro}(kCpuExecutionProvider, kOnnxDomain, {arguments})>,\n"
