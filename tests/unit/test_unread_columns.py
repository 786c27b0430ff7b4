"""A column that could narrow a row is read or refused, and never passed over."""

import pytest

INPUTS = "--declared=ops.txt", "--kernels=cpu=k.csv"


@pytest.fixture(autouse=True)
def files(opcov):
    opcov.write("ops.txt", "Add\nMul")
    opcov.write("k.csv", "op\nAdd")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Add,yes\nMul,no", ["registered", "missing"]),
        ("Add,x\nMul,", ["registered", "missing"]),
        ("Add,0\nMul,", ["missing", "missing"]),
    ],
)
def test_a_row_that_is_not_supported_registers_nothing(opcov, rows, expected):
    opcov.write("k.csv", f"op,Supported\n{rows}")
    found = opcov.cells(*INPUTS, "--fail-on=leftover")
    assert [cell["state"] for cell in found.values()] == expected


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("op,versions\nAdd,1-6", "1-6"),
        ('op,versions\nAdd,"1-6, 13+"', "1-6, 13+"),
        ("op,versions,start,end\nAdd,1 7 13,7,12", "7-12"),
    ],
)
def test_versions_are_read(opcov, table, expected):
    opcov.write("k.csv", table)
    assert opcov.cells(*INPUTS)["Add", "cpu"]["versions"] == expected


@pytest.mark.parametrize(
    ("role", "table", "problem"),
    [
        ("kernels=cpu", "op,supported\nAdd,partly", "`supported` is 'partly'"),
        ("kernels=cpu", "op,supported\nMul,x\nAdd,yes", "may mean no"),
        ("kernels=cpu", "op,versions\nAdd,1 7", "does not say what is covered"),
        ("kernels=cpu", "op,versions,start\nAdd,1-6,1", "does not say what is covered"),
        ("kernels=cpu", "op,status\nAdd,todo", "the column 'status' is not read"),
        ("kernels=cpu", "op,dtype\nAdd,float", "the column 'dtype' is not read"),
        ("waivers", "op,device,reason\nMul,gpu,slow", "the column 'device' is not read"),
        ("waivers", "op,reason,until\nMul,slow,2020", "the column 'until' is not read"),
        ("cases", "test,case,enabled\n//t:a,add,no", "the column 'enabled' is not read"),
        ("notes", "op,note,device\nMul,slow,gpu", "the column 'device' is not read"),
        ("aliases", "name,op,backend\nplus,Add,gpu", "the column 'backend' is not read"),
    ],
)
def test_what_is_not_read_is_refused(opcov, role, table, problem):
    message = opcov.error("report", *INPUTS, f"--{role}=" + opcov.write("t.csv", table))
    assert message.startswith("t.csv:2: ")
    assert problem in message


def test_unless_it_is_empty_a_remark_or_named_as_changing_nothing(opcov):
    opcov.write("k.csv", "op,status,Notes,Code Size\nAdd,,fast,12")
    found = opcov.cells(*INPUTS, "--ignore-column=Code Size")
    assert found["Add", "cpu"]["state"] == "registered"


@pytest.mark.parametrize("remark", ["note\nMul,Unsupported", "kernel\nMul,not implemented"])
def test_a_remark_that_denies_its_kernel_is_refused(opcov, remark):
    opcov.write("k.csv", f"op,{remark}\n")
    assert "k.csv:2: the column" in opcov.error("report", *INPUTS)


def test_a_remark_that_only_limits_its_kernel_is_not(opcov):
    opcov.write("k.csv", "op,note\nMul,broadcasting is not supported\n")
    assert opcov.cells(*INPUTS)["Mul", "cpu"]["state"] == "registered"


@pytest.mark.parametrize("blank", ["", "-", "—", "NULL"])
def test_a_row_that_names_no_kernel(opcov, blank):
    opcov.write("ops.txt", "Add\nMul\n")
    opcov.write("k.csv", f"op,kernel\nAdd,AddKernel\nMul,{blank}\n")
    inputs = "--declared=ops.txt", "--kernels=cpu=k.csv"
    assert "k.csv:3: `kernel` names no kernel" in opcov.error("report", *inputs)
    opcov.write("k.csv", f"op,kernel,supported\nAdd,{blank},yes\nMul,{blank},no\n")
    assert [cell["state"] for cell in opcov.cells(*inputs).values()] == ["registered", "missing"]
