"""Damaged sources give a report or an error, and never a traceback."""

import random
import re

import pytest

from tests.unit import ort_sources as ort
from tests.unit.kernel_tables import entry, table
from tests.unit.ort_sources import definition

SOURCES = {
    "lists.h": ort.LISTS,
    "data_types.cc": ort.DATA_TYPES,
    "abs.cc": definition("Abs", {"T": "DataTypeImpl::AllFloatsAndSequences()", "U": ort.ENABLED}),
    "table.cc": f"void RegisterAll(KernelRegistry& r, bool wide) {{ {table(entry('Abs'))}"
    f"{ort.LOOP} r.Register(CreateCast(6, wide)); RegisterBinary(r); }}",
    "helpers.cc": ort.CAST + ort.BINARY,
    "dml.cpp": ort.DIRECTML,
    "dml.h": ort.DFT + ort.SINCE,
    "schemas.cc": ort.DEFS + ort.RANGE + ort.NHWC,
}


@pytest.mark.parametrize("seed", range(40))
def test_tokens_dropped_and_swapped(opcov, seed):
    chance = random.Random(seed)
    for name, text in SOURCES.items():
        tokens = re.findall(r'#[^\n]*\n|"[^"\n]*"\s*|\w+\s*|\S\s*', text)
        code = [at for at, token in enumerate(tokens) if token[0] != "#"]
        for at in chance.sample(code, chance.randrange(1 if name == "table.cc" else 6)):
            tokens[at] = chance.choice(["", tokens[chance.choice(code)]])
        opcov.write(f"src/{name}", "".join(tokens))
    assert opcov("report", "--kernels=src", "--layout=kernels").code in (0, 2)


@pytest.mark.parametrize("opening", ["{", "(", "TypeList<", "*", "[]() { return "])
def test_deep_nesting(opcov, opening):
    closing = {"{": "}", "(": ")", "<": ">", "*": "", " ": "; }()"}[opening[-1]]
    deep = f"{opening * 3000}float{closing * 3000}"
    opcov.write("src/table.cc", table(entry("Abs")))
    opcov.write(
        "src/abs.cc",
        f"std::vector<MLDataType> F() {{ return {deep}; }}\n" + definition("Abs", {"T": "F()"}),
    )
    assert "types of these kernels are not known" in opcov.ok(
        "report", "--kernels=src", "--layout=kernels"
    )
