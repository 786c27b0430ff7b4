"""compile_commands.json says which files are built, and with which defines."""

import json
import pathlib

import pytest


def built(opcov, *entries, more=()):
    """Returns the cells of some ways to compile src/a.cc."""
    whole = [{"directory": ".", "file": "../src/a.cc"} | each for each in entries]
    path = opcov.write("build/compile_commands.json", "\ufeff" + json.dumps(whole, indent=1))
    return opcov.cells(f"--kernels=cpu={path}", "--macro=K(op)", *more)


def kernels(opcov, text, *flags, more=(), **headers):
    """Returns the notes of each op that is registered."""
    opcov.write("src/a.cc", text)
    opcov.write("src/unbuilt.cc", "K(Svd);")
    for name, content in headers.items():
        opcov.write(f"include/{name}.h", content)
    command = f"c++ -I../include {' '.join(flags)} -c ../src/a.cc"
    cells = built(opcov, {"command": command}, more=more)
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


@pytest.mark.parametrize(
    "entry",
    [
        {"arguments": ["g++", "-D", "FAST=2", '-DNAME="a b"']},
        {"command": r"""c++ -DNAME="\"it's\"" '-DFAST=(1 + 1)'"""},
        {"command": "c++ -Wp,-U_FORTIFY_SOURCE,-DFAST=2"},
        {"command": "c++ --define-macro=FAST=2"},
        {"command": "c++ -DFAST=2 /Users/me/x.o /UFAST"},
        {"command": "c++ @outer.rsp @a.cc.o.modmap"},
        {"command": "c++ -imacros '../my include/fast.h'"},
        {"command": "clang++ -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang pch.hxx"},
        {"command": "nvcc --options-file inner.rsp"},
        {"command": "nvcc -DA,FAST=2"},
        {"command": "nvcc -Xcompiler -fPIC,-DFAST=2"},
        {"command": r"C:\PROGRA~1\MSVC\bin\cl.exe  /nologo /TP /DFAST=2 /FoCMakeFiles\ /c"},
        {"command": r'"C:\Program Files\cl.exe" /D "FAST#2" -DNAME=\"it' "'" r"s\""},
        {"command": r'cl /I"..\my include" /FIfast.h', "file": r"..\src\a.cc"},
        {"command": r'"cl" "-external:I..\my include\\" "/FIfast.h"'},
        {"arguments": ["sccache", "clang-cl", "@wide.rsp"]},
    ],
)
def test_each_compiler_s_way_to_define(opcov, entry):
    opcov.write("src/a.cc", GUARDED + "#ifdef SLOW\nK(Sub);\n#endif\n")
    opcov.write("my include/fast.h", "#define FAST 2\n")
    opcov.write("build/pch.hxx", '#ifdef __cplusplus\n#include "../my include/fast.h"\n#endif\n')
    opcov.write("build/outer.rsp", "-DSLOW @inner.rsp\n-USLOW @outer.rsp")
    opcov.write("build/inner.rsp", "-D 'FAST=2'")
    pathlib.Path("build/wide.rsp").write_text("/DSLOW /D FAST=2\r\n/U SLOW", encoding="utf-16")
    assert {op: c["notes"] for (op, _), c in built(opcov, entry).items()} == {"Add": "", "Mul": ""}


def states(opcov, command="c++ -I../include", *more):
    declared = "--declared=" + opcov.write("ops.txt", "Add\nMul\nSvd\n")
    cells = built(opcov, {"command": command}, more=[declared, *more])
    return {op: cell["state"] for (op, _), cell in cells.items()}


def test_a_lost_response_file_leaves_the_rest_unknown(opcov):
    opcov.write("src/a.cc", GUARDED)
    assert states(opcov, "c++ @gone.rsp")["Svd"] == "unknown"


def test_a_file_that_is_built_twice_gives_both(opcov):
    opcov.write("src/a.cc", "K(THE_OP);\n")
    cells = built(opcov, {"command": "c++ -DTHE_OP=Add"}, {"command": "c++ -DTHE_OP=Mul"})
    assert set(cells) == {("Add", "cpu"), ("Mul", "cpu")}


def test_resources_and_excluded_files_do_not_stop_it(opcov):
    opcov.write("src/a.cc", "K(Add);")
    pathlib.Path("src/app.rc").write_text("#include <windows.h>", encoding="utf-16")
    entries = [{"command": "cc", "file": f"../src/{name}"} for name in ("a.cc", "app.rc", "gen.cc")]
    more = "--declared=" + opcov.write("ops.txt", "Add\nMul\n"), "--exclude=gen.cc"
    assert built(opcov, *entries, more=more)["Mul", "cpu"]["state"] == "missing"


WRAP = "#define WRAP(op) K(op);\n"


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("#include <h.h>\nWRAP(Mul)", f"#ifndef _H\n#define _H\n#include <h.h>\n{WRAP}#endif\n"),
        ("#include <x/y.h>\n#include <h.h>\nWRAP(Mul)", f"#ifndef H\n#define H\n{WRAP}#endif\n"),
        ("#include <h.h>\nWRAP(Mul)", f"#ifdef __GNUC__\n{WRAP}#endif\n"),
        ("#include <h.h>\nWRAP(Mul)\n#include <undo.h>\n", WRAP),
        ("#include <h.h>\n#if ON\nK(Mul);\n#endif\n#include <undo.h>\n", "#define ON 1\n"),
        ("#ifndef ON\nK(Mul);\n#endif\n#include <h.h>\n", "#define ON 1\n"),
        ("#include <h.h>\nALL(K)", "#define ALL(each) each(Mul);\n"),
        ("#include <h.h>\nK(Mul);", "#define Mul 3\n"),
        ("#if true\n#include <h.h>\n#endif\n", "K(Mul);"),
        (
            "#define WRAP(op)\n#include <h.h>\n" + WRAP + "#include <h.h>\n",
            "#ifndef WRAP\n#define WRAP(op)\n#endif\nWRAP(Mul)\n#undef WRAP\n",
        ),
        (
            "#include <h.h>\n" + WRAP + "#include <h.h>\n",
            "#ifndef WRAP\n#define WRAP(op)\n#endif\nWRAP(Mul)\n#undef WRAP\n",
        ),
    ],
)
def test_a_macro_means_what_it_does_where_it_is_used(opcov, text, header):
    opcov.write("src/h.h", "K(Svd);")
    found = kernels(opcov, "K(Add);\n" + text, h=header, undo="#undef WRAP\n#undef ON\n")
    assert found == {"Add": "", "Mul": ""}


def test_a_header_has_the_conditions_around_its_include(opcov):
    text = "#ifdef __AVX2__\n#include <a.h>\n#else\n#include <b.h>\n#endif\n"
    found = kernels(opcov, text, a="K(Add);", b="K(Mul);")
    assert found == {"Add": "if defined(__AVX2__)", "Mul": "if !defined(__AVX2__)"}


def test_the_standard_library_s_limits_are_open(opcov):
    text = "#include <stdint.h>\n#if SIZE_MAX > 65535\nK(Add);\n#endif\n"
    assert kernels(opcov, text) == {"Add": "if SIZE_MAX > 65535"}


@pytest.mark.parametrize(
    ("flags", "mul", "svd"),
    [
        ([], "unknown", "unknown"),
        (["--define=__AVX2__"], "registered", "missing"),
        (["--define=WRAP(op)=K(op);"], "registered", "missing"),
    ],
)
def test_a_wrapper_with_two_meanings_is_not_passed_over(opcov, flags, mul, svd):
    opcov.write("src/a.cc", "#include <h.h>\nK(Add);\nWRAP(Mul)\n")
    opcov.write("include/h.h", f"#ifdef __AVX2__\n{WRAP}#else\n#define WRAP(op)\n#endif\n")
    found = states(opcov, "c++ -I../include", *flags)
    assert found == {"Add": "registered", "Mul": mul, "Svd": svd}


def test_a_cross_compiler_s_name_tells_the_target(opcov):
    opcov.write("src/a.cc", "#ifdef __aarch64__\nK(Add);\n#else\nK(Mul);\n#endif\n")
    assert list(built(opcov, {"command": "/bin/aarch64-linux-gnu-g++"})) == [("Add", "cpu")]


def test_only_one_backend_of_a_file(opcov):
    path = opcov.write("a.cc", "K(cpu, Add); K(gpu, Mul);")
    cells = opcov.cells(f"--kernels=cuda={path}", "--macro=K(backend, op)", "--only-backend=GPU")
    assert list(cells) == [("Mul", "cuda")]


@pytest.mark.parametrize(
    "text",
    [
        "[1]",
        '[{"file": 3, "command": "c"}]',
        '[{"file": "a.cc"}]',
        "[",
        "[{}]",
        '[{"file": "a.cc", "arguments": "cc -DA"}]',
        '[{"file": "a.cc", "arguments": []}]',
        '[{"file": "a.cc", "arguments": [1]}]',
        '[{"file": "a.cc", "command": "cc \'a"}]',
    ],
)
def test_a_bad_file_is_named(opcov, text):
    path = opcov.write("compile_commands.json", text)
    assert "compile_commands.json:1" in opcov.error("report", f"--kernels=cpu={path}")
