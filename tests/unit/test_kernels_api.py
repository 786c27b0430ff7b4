"""The Python API for rewriters, and that what it comments out still compiles."""

import subprocess

import hypothesis
import pytest
from hypothesis import strategies

from opcov import kernels
from tests.unit.kernel_tables import VOID, entry, table

A, B, C = map(entry, "ABC")
FRAMEWORK = """
#include <stdio.h>
#define ONNX_OPERATOR_KERNEL_CLASS_NAME(provider, domain, version, op) op
struct A { enum { name = 'A' }; }; struct B { enum { name = 'B' }; };
struct C { enum { name = 'C' }; };
using BuildKernelCreateInfoFn = void (*)();
template <typename T> void BuildKernelCreateInfo() { putchar(T::name); }
template <> void BuildKernelCreateInfo<void>() {}
"""
WRAPPERS = f"""
#define ONE(op) {entry("op")}
#define TWO(a, b) ONE(a), ONE(b)
#define LISTED(a, b) ONE(a), ONE(b),
#define AFTER(a) , ONE(a)
#define WITH_VOID(a) {VOID}, ONE(a)
"""

# Each lists A, B and C.
LISTS = [
    f"\n  {A},\n  {B},\n  {C},\n",
    f"{A}, {B}, {C}",
    f"\n  {A},\n  {B},\n  {C}",
    f"&{A} , & ::{B}\n,{C}",
    f"\n  {A}\n  , {B}\n  , {C}\n",
    f"{VOID}\n#if !X\n, {A}, {B}\n#endif\n, {C}",
    f"{A},\n#if !X\n{B},\n{C}\n#endif\n",
    f"{A.replace(',', ', /* a, */')}, {B.replace(',', ', // b */' + chr(10))}, {C} /* c */",
    f"{A}, /* a\n b */ {B}, // c\n {C} /* d */ ,",
    f"{A.replace('Kernel', 'Ker' + chr(92) + chr(10) + 'nel')},\\\n{B}, {C}",
    "TWO(A, /* and */ B), ONE(C)",
    "&ONE(A),\nTWO(B,\nC)",
    "LISTED(A, B) ONE(C)",
    f"{VOID} AFTER(A) AFTER(B) AFTER(C)",
    "WITH_VOID(A), TWO(B, C)",
]


def listed(body):
    return f"{WRAPPERS}const BuildKernelCreateInfoFn table[] = {{{body}}};\n"


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "k.cc"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def entries(path):
    return [piece for piece in kernels.split(path) if isinstance(piece, kernels.Entry)]


def test_an_entry_says_what_it_registers_and_where(write):
    written = entry("Quantize", 10, 12, ["int8_t", "float"], "kMSDomain").replace(", 10", ",\n10")
    (found,) = entries(write(f"#ifdef X\n{table(written)}#endif"))
    assert (found.data, found.line, found.end_line) == (written.encode(), 4, 5)
    assert found.kernels == (
        kernels.Kernel(
            "cpu", "com.microsoft", "Quantize", 10, 12, ("int8_t", "float"), ("defined(X)",)
        ),
    )


def test_a_wrapper_is_one_entry_of_several_kernels(write):
    found = entries(write(listed(f"TWO(A, B), &{C} // {A}\n")))
    assert [(each.data, [kernel.op for kernel in each.kernels]) for each in found] == [
        (b"TWO(A, B)", ["A", "B"]),
        (f"&{C}".encode(), ["C"]),
    ]


def test_bad_input_is_raised_at_once(write):
    with pytest.raises(kernels.InputError, match="comment never ends"):
        kernels.split(write(table(A) + "/*"))


GAPS = [b" ", b"\n", b"\r\n", b"\r", b"\\\n", b"\\ \r\n", b"/*\xe9\xff*/", "//é\uf041\r\n".encode()]
gaps = strategies.lists(strategies.sampled_from(GAPS), max_size=4).map(b"".join)


@hypothesis.settings(derandomize=True, database=None, deadline=None, max_examples=100)
@hypothesis.given(strategies.booleans(), strategies.lists(strategies.tuples(gaps, gaps, gaps)))
def test_pieces_are_exact_and_give_the_bytes_back(tmp_path_factory, bom, parts):
    data, spans = b"\xef\xbb\xbf" * bom + f"BuildKernelCreateInfoFn t[] = {{{VOID},".encode(), []
    for before, inside, after in parts:
        written = A.encode().replace(b" ", inside)
        spans.append((len(data + before), len(data + before + written)))
        data += before + written + after + b","
    path = tmp_path_factory.mktemp("pieces") / "k.cc"
    path.write_bytes(data + b"};")
    pieces = list(kernels.split(path))
    assert b"".join(piece.data for piece in pieces) == data + b"};"
    assert all(piece.data == (data + b"};")[piece.start : piece.end] for piece in pieces)
    assert [(each.start, each.end) for each in entries(path)] == spans


def test_every_choice_from_every_list_compiles_to_that_choice(write, tmp_path):
    program, calls, expected = [FRAMEWORK.encode()], [], []
    for body in LISTS:
        for ending in ("\n", "\r\n"):
            for wanted in ("A", "B", "C", "AB", "AC", "BC", "ABC"):
                if "#if" in body and VOID not in body and "A" not in wanted:
                    continue
                path = write(listed(body).replace("\n", ending))
                reduced = kernels.comment_out(path, lambda k, wanted=wanted: k.op not in wanted)
                rest = iter(reduced)
                assert all(byte in rest for byte in path.read_bytes())
                program.append(b"namespace n%d {%s}" % (len(calls), reduced))
                calls.append(f'for (auto f : n{len(calls)}::table) f(); puts("");')
                expected.append(wanted)
    program.append(f"int main() {{ {''.join(calls)} }}".encode())
    binary = tmp_path / "tables"
    subprocess.run(
        ["c++", "-pedantic-errors", write(b"\n".join(program)), "-o", binary], check=True
    )
    assert subprocess.check_output([binary], text=True).split() == expected


@pytest.mark.parametrize(
    ("body", "reduced"),
    [
        (f"{A},\n  {B},  // b\n", f"{A},\n  // {B},  // b\n"),
        (f"{A}, {B}", f"{A}, /* {B} */"),
        (f"{A}, ONE(\n    B),\n", f"{A}, // ONE(\n    // B),\n"),
        ("TWO(A, B),\n", f"{A} /* TWO(A, B) */,\n"),
    ],
)
def test_how_it_is_written(write, body, reduced):
    assert kernels.comment_out(write(listed(body)), lambda k: k.op == "B").decode() == listed(
        reduced
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (listed(B), "could be empty"),
        (listed(f"{B},\n#if X\n{A}\n#endif\n"), "could be empty"),
        (f"void f() {{ r.Register({B}()); }}", "not a plain entry"),
        (f"#define ALL BuildKernelCreateInfoFn t[] = {{{A}, {B}}};\nALL", "not a plain entry"),
        (table(B.replace("(", "(\n#if 1\n") + "\n#endif\n"), "a directive cuts"),
        (f"#if X\n#define E {A}, {B}\n#else\n#define E {B}\n#endif\n{table('E')}", "several def"),
    ],
)
def test_a_kernel_that_cannot_go_stays_with_a_warning(write, caplog, text, reason):
    path = write(text)
    assert kernels.comment_out(path, lambda kernel: kernel.op == "B") == path.read_bytes()
    assert "a kernel of B stays" in caplog.text
    assert reason in caplog.text
