"""A made-up runtime of any size: its ops, its C++ kernel tables and its tests."""

import collections
import itertools
import pathlib
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

BACKENDS = [f"gpu{number}" for number in range(20)]
SUITES = [f"suite{number}" for number in range(5)]

_FILES_PER_BACKEND = 10
_TYPES = "float double MLFloat16 BFloat16 int8_t uint8_t int32_t int64_t bool".split()


class _Op(NamedTuple):
    name: str
    old: int
    new: int


class Project:
    """For each op there are 40 registrations and 20 tests, in four cells of every five.

    Attributes:
        ops: The declared ops, each with two schemas.
        kernels: The text of each of the 200 registration files, by name.
        suites: The names of the tests in each passing and each failing suite.
    """

    def __init__(self, seed: int, op_count: int) -> None:
        """The count of ops is a multiple of 25."""
        chance = random.Random(seed)
        self.ops = [_Op(f"Op{n}", *sorted(chance.sample(range(1, 25), 2))) for n in range(op_count)]
        supported = {backend: chance.sample(self.ops, op_count * 4 // 5) for backend in BACKENDS}
        self.kernels = {
            f"{backend}_{part}.cc": _kernel_file(chance, backend, ops[part::_FILES_PER_BACKEND])
            for backend, ops in supported.items()
            for part in range(_FILES_PER_BACKEND)
        }
        self.suites: dict[str, list[str]] = collections.defaultdict(list)
        for backend, ops in supported.items():
            for case, op in enumerate((ops * 2)[:op_count]):
                suite = chance.choice(SUITES)
                if chance.random() < 0.1:
                    suite += "_failing"
                self.suites[suite].append(f"{suite}__op__{op.name}__backend__{backend}__n__{case}")

    def write(self, folder: pathlib.Path) -> list[str]:
        """Writes the inputs, and returns the flags that give them to opcov.

        Every tenth test is a case in a JUnit file. The others are labels in lists of suites.
        """
        rows = [f"ai.onnx,{op.name},{op.old} {op.new}" for op in self.ops]
        flags = [f"--declared={write_lines(folder / 'ops.csv', ['domain,op,versions', *rows])}"]
        for name, text in self.kernels.items():
            flags.append(f"--kernels={write_lines(folder / 'kernels' / name, [text])}")
        numbers = itertools.count()
        cases = []
        for suite, tests in self.suites.items():
            package = suite.removesuffix("_failing")
            role, failure = ("passing", "") if suite == package else ("failing", "wrong value")
            labels = []
            for test in tests:
                if next(numbers) % 10:
                    labels.append(f"//{package}:{test}")
                else:
                    cases.append(junit_case(test, failure))
            flags.append(f"--{role}={write_lines(folder / f'{suite}.txt', labels)}")
        return [*flags, f"--results={write_junit(folder / 'results.xml', cases)}"]


def junit_case(name: str, failure: str = "") -> str:
    """Spells a case that passed, or that failed with the given message."""
    if failure:
        return f'<testcase name="{name}"><failure message="{failure}"/></testcase>'
    return f'<testcase name="{name}"/>'


def write_junit(path: pathlib.Path, cases: Sequence[str]) -> pathlib.Path:
    """Writes a JUnit file of the cases, and returns its path."""
    return write_lines(path, ["<testsuite>", *cases, "</testsuite>"])


def write_lines(path: pathlib.Path, lines: Sequence[str]) -> pathlib.Path:
    """Writes a text file, and returns its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def _kernel_file(chance: random.Random, backend: str, ops: Sequence[_Op]) -> str:
    """Spells a file as ONNX Runtime does: each class is declared, and then listed in a table."""
    declarations, entries = [], []
    for index, op in enumerate(ops):
        classes = list(_classes(chance, backend, op, type_count=1 + index % 2))
        before, after = [], []
        if chance.random() < 0.02:
            before, after = ["#ifndef DISABLE_OPTIONAL_OPS"], ["#endif"]
        elif chance.random() < 0.05:
            before = [f"// {op.name} changed at opset {op.new}."]
        declarations += [*before, *(f"class {name};" for name in classes), *after]
        entries += [*before, *(f"    BuildKernelCreateInfo<{name}>," for name in classes), *after]
    table = ["static const BuildKernelCreateInfoFn function_table[] = {", *entries, "};"]
    return "\n".join(["namespace onnxruntime {", *declarations, *table, "}"])


def _classes(chance: random.Random, backend: str, op: _Op, type_count: int) -> Iterator[str]:
    shared = f"k{backend.title()}ExecutionProvider, kOnnxDomain"
    types = chance.sample(_TYPES, type_count)
    macro = "ONNX_OPERATOR_{}TYPED_KERNEL_CLASS_NAME"
    yield (
        f"{macro.format('VERSIONED_')}({shared}, {op.old}, {op.new - 1},\n"
        f"        {types[0]}, {op.name})"
    )
    for name in types:
        yield f"{macro.format('')}({shared}, {op.new}, {name}, {op.name})"
