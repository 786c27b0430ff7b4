"""compile_commands.json says which files are built, and with which defines."""

import json

import pytest


def kernels(opcov, text, *flags, **headers):
    """Returns the notes of each op that is registered."""
    opcov.write("src/a.cc", text)
    opcov.write("src/unbuilt.cc", "K(Svd);")
    for name, content in headers.items():
        opcov.write(f"include/{name}.h", content)
    command = f"c++ -I../include {' '.join(flags)} -c ../src/a.cc"
    entries = [{"directory": ".", "command": command, "file": "../src/a.cc"}]
    path = opcov.write("build/compile_commands.json", json.dumps(entries, indent=1))
    cells = opcov.cells(f"--kernels=cpu={path}", "--macro=K(op)")
    return {op: cell["notes"] for (op, _), cell in cells.items()}


GUARDED = "K(Add);\n#if FAST > 1\nK(Mul);\n#endif\n"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [([], {"Add"}), (["-DFAST=2"], {"Add", "Mul"}), (["-D FAST=2", "-UFAST"], {"Add"})],
)
def test_a_name_that_no_flag_defines_is_not_defined(opcov, flags, expected):
    assert kernels(opcov, "#include <vector>\n" + GUARDED, *flags) == dict.fromkeys(expected, "")


@pytest.mark.parametrize(("flag", "expected"), [("-DMKL", {"Add", "Mul"}), ("", {"Add"})])
def test_a_header_s_defines_count(opcov, flag, expected):
    config = "#ifndef C_H\n#define C_H\n#ifdef MKL\n#define FAST 2\n"
    config += "#else\n#define FAST 0\n#endif\n#endif\n"
    text = '#include "config.h"\n#include "config.h"\n' + GUARDED
    assert kernels(opcov, text, flag, config=config) == dict.fromkeys(expected, "")


def test_a_header_that_is_not_found_leaves_names_open(opcov):
    assert "FAST" in kernels(opcov, "#include <cuda/version.h>\n" + GUARDED)["Mul"]


def test_a_header_is_read_with_its_includer_s_macros(opcov):
    text = '#include "k.h"\n#define EACH(op) WRAP(op)\n#define WITH_TANH\n#include "list.h"\n'
    headers = {
        "k": "#pragma once\n#define K(op) int op\n#define WRAP(op) K(op);\n",
        "list": "EACH(Abs)\n#ifdef WITH_TANH\nEACH(Tanh)\n#else\nEACH(Erf)\n#endif\n",
    }
    assert kernels(opcov, text, **headers) == {"Abs": "", "Tanh": ""}


def test_only_one_backend_of_a_file(opcov):
    path = opcov.write("a.cc", "K(cpu, Add); K(gpu, Mul);")
    cells = opcov.cells(f"--kernels=cuda={path}", "--macro=K(backend, op)", "--only-backend=GPU")
    assert list(cells) == [("Mul", "cuda")]


@pytest.mark.parametrize(
    "text", ["[1]", '[{"file": 3, "command": "c"}]', '[{"file": "a.cc"}]', "["]
)
def test_a_bad_file_is_named(opcov, text):
    path = opcov.write("compile_commands.json", text)
    assert "compile_commands.json:1" in opcov.error("report", f"--kernels=cpu={path}")
