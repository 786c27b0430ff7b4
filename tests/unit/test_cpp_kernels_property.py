"""Generated kernel tables read the same to us as to a real C preprocessor."""

import collections
import itertools
import os
import random
import re
import shutil
import subprocess

import pytest

from opcov.families.onnxruntime.reading import kernels
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Registration
from tests.support import reader_options

FLAGS = ("A", "B", "C")
DOMAINS = {"kOnnxDomain": "ai.onnx", "kMSDomain": "com.microsoft", '"x.y"': "x.y", '""': "ai.onnx"}
TYPED = ("", "TYPED_", "TWO_TYPED_", "THREE_TYPED_")

PRELUDE = """\
#undef LOCAL
#define SINCE 1
#define DOMAIN kOnnxDomain
#define CAT(a, b) a ## b
#define NAME(infix, ...) \\
  ONNX_OPERATOR_##infix##KERNEL_CLASS_NAME(kCpuExecutionProvider, __VA_ARGS__)
#define PLAIN(op) NAME(, DOMAIN, SINCE, op)
#define ENTRY(...) BuildKernelCreateInfo<__VA_ARGS__>
#define ALIAS ENTRY
#define ONE(t, op) ENTRY(NAME(TYPED_, DOMAIN, SINCE, t, op)),
#define EACH(f, op) f(float, op) /* f(bool, op)
  */ f(CAT(int8, _t), op)
static const BuildKernelCreateInfoFn table[] = {
BuildKernelCreateInfo<void>,
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.ops = (f"Op{number}" for number in itertools.count())

    def file(self):
        noise = self.pick(['"/* \\" //"', "'\"'", "1'000", 'R"x(\n#if 0\n")/*)x"'])
        text = f"auto noise = {noise};\n{PRELUDE}{self.block(3, 10)}}};\n"
        for _ in range(8):
            at = self.random.randrange(text.index("#undef"), len(text))
            if "\\" not in text[at - 1 : at + 1]:
                text = f"{text[:at]}\\\n{text[at:]}"
        return text.replace("\n", self.pick(["\n", "\r\n"]))

    def block(self, depth, count):
        kinds = [self.entry] * 4 + [self.comment, self.definition]
        kinds += [lambda: self.conditional(depth - 1)] * (3 if depth else 0)
        return "".join(self.pick(kinds)() + "\n" for _ in range(count))

    def conditional(self, depth):
        name = self.pick([*FLAGS, "LOCAL"])
        heads = [self.pick([f"#if {self.test(2)}", f"# ifdef {name}", f"  #ifndef {name} // x"])]
        heads += [f"#elif {self.test(2)}" for _ in range(self.random.randrange(3))]
        heads += self.pick([[], ["#else"]])
        return "".join(f"{head}\n{self.block(depth, 2)}" for head in heads) + "#endif"

    def test(self, depth):
        if not depth or self.random.random() < 0.3:
            flag = self.pick(FLAGS)
            leaves = [f"defined({flag})", f"defined {flag}", flag]
            return self.pick([*leaves * 2, "0", "LEVEL * 2 > 3", "SINCE > 2", "defined(LOCAL)"])
        left, right = self.test(depth - 1), self.test(depth - 1)
        return self.pick([f"!({left})", f"{left} && {right}", f"({left} || {right})"])

    def definition(self):
        name, rest = self.pick(
            [
                ("SINCE", f" {self.random.randint(1, 5)}"),
                ("DOMAIN", f" {self.pick(list(DOMAINS))}"),
                ("PLAIN", f"(op) {self.class_name('op')}"),
                ("LOCAL", ""),
            ]
        )
        return self.pick([f"#undef {name}\n#define {name}{rest}"] * 5 + ["#undef LOCAL"])

    def comment(self):
        entry = f"ENTRY(PLAIN({next(self.ops)})),"
        return self.pick([f"// {entry} /*", f"// \\\n{entry}", f"/* it's\n#endif\n{entry} // */"])

    def class_name(self, op):
        versioned, count = self.pick(["", "VERSIONED_"]), self.random.randrange(4)
        arguments = [self.pick([*DOMAINS, "DOMAIN"]), self.pick(["3", "SINCE"])]
        arguments += ["9"] * bool(versioned)
        arguments += [*self.random.sample(["float", "int8_t", "MLFloat16"], count), op]
        listed = self.pick([", ", ",", " /* , ) */ , "]).join(arguments)
        infix = versioned + TYPED[count]
        return self.pick(
            [
                f"ONNX_OPERATOR_{infix}KERNEL_CLASS_NAME(kCpuExecutionProvider, {listed})",
                f"NAME({infix}, {listed})",
            ]
        )

    def entry(self):
        op = next(self.ops)
        name = self.pick([self.class_name(op), self.class_name(op), f"PLAIN({op})"])
        name = name.replace(", ", self.pick([", ", ",\n  "]))
        return self.pick(
            [
                f"BuildKernelCreateInfo<{name}>,",
                f"ort::BuildKernelCreateInfo<\n ::ort::{name} >,",
                f"ENTRY({name}),",
                f"ALIAS ({name}),",
                f"EACH(ONE, {op})",
            ]
        )


@pytest.fixture(scope="module")
def preprocessor():
    program = shutil.which("cc") or shutil.which("cpp")
    if not program and "CI" not in os.environ:
        pytest.skip("there is no C preprocessor")
    assert program, "CI needs cc or cpp"
    return [program, "-E", "-P", "-w", "-x", "c++", "-std=c++17"]


def expected(preprocessor, path, defines):
    flags = [f"-D{name}={value}" for name, value in defines.items()]
    output = subprocess.check_output([*preprocessor, *flags, path], text=True)
    found = []
    for infix, listed in re.findall(r"ONNX_OPERATOR_(\w*)KERNEL_CLASS_NAME\(([^)]*)\)", output):
        _, domain, start, *rest, op = map(str.strip, listed.split(","))
        end = int(rest.pop(0)) if "VERSIONED" in infix else 0
        found.append((DOMAINS[domain], op, int(start), end, tuple(rest)))
    return found


def key(found):
    assert found.kind == Registration.KERNEL
    types = tuple(slot.types[0] for whole in found.types for slot in whole.slots)
    return found.op.domain, found.op.name, found.versions.start, found.versions.end, types


def holds(text, defines):
    """Evaluates a condition, or returns None if it depends on the file's own macros."""
    if "LOCAL" in text or "SINCE" in text:
        return None
    text = re.sub(r"defined(?: (\w+)|\((\w+)\))", lambda m: str((m[1] or m[2]) in defines), text)
    text = text.replace("&&", " and ").replace("||", " or ").replace("!", " not ")
    return bool(eval(text.strip(), {name: int(defines.get(name, 0)) for name in (*FLAGS, "LEVEL")}))


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_a_c_preprocessor(preprocessor, tmp_path, seed):
    path = tmp_path / "kernels.cc"
    path.write_bytes(Generator(seed).file().encode())
    source, level = Source(path, path.name), {"LEVEL": str(seed % 4)}
    unsettled = kernels.read(source, reader_options(backend="cpu", defines=level)).registrations
    union = set()
    # A flag is undefined, false or true.
    for values in itertools.product([None, "0", "1"], repeat=len(FLAGS)):
        given = dict(zip(FLAGS, values, strict=True))
        defines = {**level, **{name: value for name, value in given.items() if value}}
        undefines = frozenset(FLAGS) - defines.keys()
        answer = expected(preprocessor, path, defines)
        options = reader_options(backend="cpu", defines=defines, undefines=undefines)
        settled = kernels.read(source, options).registrations
        assert [key(each) for each in settled] == answer
        assert not any(each.conditions for each in settled)
        check_conditions(unsettled, defines, set(answer))
        union.update(answer)
    assert {key(each) for each in unsettled} == union


def check_conditions(registrations, defines, answer):
    """What is compiled has a registration whose conditions hold, and nothing else has."""
    verdicts = collections.defaultdict(list)
    for each in registrations:
        verdicts[key(each)].append({holds(c.text, defines) for c in each.conditions} - {True})
    for found, failures in verdicts.items():
        if found in answer:
            assert any(False not in failed for failed in failures)
        else:
            assert all(failures)
