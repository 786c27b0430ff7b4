"""Finding the registration files in a source tree."""

import pytest

from tests.unit.kernel_tables import entry, table


@pytest.fixture
def tree(opcov):
    opcov.write("src/cpu/cpu_execution_provider.cc", table(entry("Add")))
    return lambda: set(opcov.cells("--kernels=src"))


def test_every_file_with_a_table_counts_for_its_provider(opcov, tree):
    opcov.write("src/training_ops/cpu_training_kernels.cc", table(entry("AddGrad")))
    opcov.write("src/old/old.cc", f"void f() {{ r.Register({entry('Add', provider='Old')}()); }}")
    assert tree() == {(op, backend) for op in ("Add", "AddGrad") for backend in ("cpu", "old")}


@pytest.mark.parametrize(
    "text",
    [
        "template <typename T> KernelCreateInfo BuildKernelCreateInfo();",
        f"#define DEFINE(op) template <> KernelCreateInfo \\\n {entry('op')}() {{ }}",
        f"#define BOTH(op) {entry('op')}, \\\n {entry('op', 2)}",
        f"/* {table(entry('Sub'))} */",
        "/* never closed, and of no concern",
    ],
)
def test_other_code_is_passed_over_quietly(opcov, tree, caplog, text):
    opcov.write("src/op_kernel.h", text)
    assert (tree(), caplog.text) == ({("Add", "cpu")}, "")


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("npu_execution_provider.cc", "void Compile();", "no table"),
        ("session_test.cc", table(entry("Sub", provider="Fake")), "part of a test"),
        ("onnxruntime/test/ep/kernels.cc", table(entry("Sub", provider="Fake")), "part of a test"),
        ("trt_execution_provider.cc", table(entry("MemcpyToHost", provider="Trt")), "copy memory"),
    ],
)
def test_a_file_that_would_mislead_is_left_out_and_named(opcov, tree, caplog, name, text, reason):
    opcov.write(f"src/{name}", text)
    assert tree() == {("Add", "cpu")}
    assert f"{name}: left out" in caplog.text
    assert reason in caplog.text


def test_a_file_given_by_name_is_read_or_refused(opcov):
    test = opcov.write("a_test.cc", table(entry("Sub")))
    assert set(opcov.cells("--kernels", test)) == {("Sub", "cpu")}
    assert "`tree`" in opcov.error("report", "--kernels", opcov.write("b.cc", "int x;"))


@pytest.mark.parametrize(
    "text",
    [
        f"{entry('Sub')},",
        f"#define W(op) {entry('op')}\nW(Sub),",
        f"void f() {{ all.push_back(&{entry('Sub')}); }}",
    ],
)
def test_entries_outside_a_table_count(opcov, tree, text):
    opcov.write("src/more.inc", text)
    assert tree() == {("Add", "cpu"), ("Sub", "cpu")}


@pytest.mark.parametrize("written", ['"more.inc"', '"../cpu/more.inc" // x', "<cpu/more.inc>"])
def test_an_include_in_a_table_leaves_ops_unknown_until_it_is_given(opcov, caplog, written):
    text = '#include "a.h"\n' + table(entry("Add"), f"\n#include {written}\n")
    flags = "--declared", opcov.write("ops.txt", "Add\nSub\nMul\n"), "--kernels=cpu"
    opcov.write("cpu/kernels.cc", text)
    line = text.splitlines().index(f"#include {written}") + 1
    assert opcov.cells(*flags)["Sub", "cpu"]["state"] == "unknown"
    assert f"kernels.cc:{line}: what this #include adds" in caplog.text
    assert caplog.text.count("#include") == 1

    caplog.clear()
    opcov.write("cpu/more.inc", f"{entry('Sub')},")
    cells = opcov.cells(*flags)
    assert [cells[op, "cpu"]["state"] for op in ("Sub", "Mul")] == ["registered", "missing"]
    assert not caplog.text


@pytest.mark.parametrize(
    ("op", "more", "state"),
    [
        ("Own", [], "unknown"),
        ("Own", ["--domain-constant=kAcme=com.acme"], "registered"),
        ("Own", ["--domain-constant=kAcme=com.other"], "missing"),
        ("Other", [], "missing"),
    ],
)
def test_a_kernel_of_an_unknown_domain_may_be_that_of_a_declared_op(opcov, op, more, state):
    declared = opcov.write("ops.csv", "domain,op\ncom.acme,Own\n")
    kernels = opcov.write("k.cc", table(entry(op, domain="kAcme")))
    rows = opcov.ok("report", "--declared", declared, "--kernels", kernels, *more, "--format=csv")
    assert f"com.acme,Own,cpu,{state}," in rows


def test_a_schema_that_a_directive_cuts_is_named_and_hides_no_other(opcov, caplog):
    cut = "ONNX_MS_OPERATOR_SET_SCHEMA(Cut, 1,\n#if A\nF(\n#else\nG(\n#endif\nOpSchema()));\n"
    schemas = opcov.write("defs.cc", cut + "ONNX_MS_OPERATOR_SET_SCHEMA(Next, 1, OpSchema());")
    kernels = opcov.write("k.cc", table(entry("Add")))
    assert opcov.cells("--declared", schemas, "--kernels", kernels)["Next", "cpu"]
    assert "defs.cc:1: a parenthesis here is not closed" in caplog.text


def test_files_can_be_searched_as_a_folder_is(opcov):
    files = [opcov.write(name, "int x;") for name in ("a.cc", "notes.md")]
    assert "found nothing to read" in opcov.error("report", "--search", "--kernels", *files)
    files.append(opcov.write("b.cc", table(entry("Add"))))
    assert list(opcov.cells("--search", "--kernels", *files)) == [("Add", "cpu")]
