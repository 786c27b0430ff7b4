"""The schemas that ONNX Runtime's own sources define."""

import json

import pytest

from tests.unit.kernel_tables import entry, schemas, table
from tests.unit.ort_sources import DEFS, NHWC, RANGE, definition, report, tensor


@pytest.fixture(autouse=True)
def sources(opcov):
    for name, text in (("defs.cc", DEFS), ("range.cc", RANGE), ("nhwc.cc", NHWC)):
        opcov.write(f"src/graph/{name}", text)
    listed = entry("MatMulNBits", domain="kMSDomain"), entry("Affine"), entry("Abs", 6)
    opcov.write(
        "src/table.cc",
        table(*listed, entry("LayerNormalization", 1, 16), entry("LayerNormalization", 17)),
    )
    opcov.write("onnx.h", schemas(Abs=[6], LayerNormalization=[17], Sub=[7]))


def test_as_declarations(opcov):
    rows = json.loads(opcov.ok("report", "--declared=src/graph", "--format=json"))["rows"]
    found = {f"{row['op']['domain']}:{row['op']['name']}": row["schemas"] for row in rows}
    assert {op: [each["since"] for each in own] for op, own in found.items()} == {
        "ai.onnx:Affine": [1, 10],
        "ai.onnx:LayerNormalization": [1],
        "com.microsoft:MatMulNBits": [1],
        "com.microsoft:Range": [2],
        "com.microsoft.nchwc:MaxPool": [1],
        "com.ms.internal.nhwc:MatMulNBits": [1],
    }
    [schema] = found["com.microsoft:MatMulNBits"]
    flags = "optional", "variadic", "heterogeneous"
    assert [
        (each["name"], each["type"], *filter(each.get, flags))
        for each in (*schema["inputs"], *schema["outputs"])
    ] == [
        ("A", "T"),
        ("bias", "T", "optional"),
        ("Y", "tensor(float)", "variadic", "heterogeneous"),
    ]
    assert schema["type_constraints"] == [
        {"constraint": "T", "types": ["tensor(float)", "tensor(float16)"]}
    ]
    assert found["com.ms.internal.nhwc:MatMulNBits"] == [schema]
    assert found["ai.onnx:Affine"][1]["deprecated"]


def test_beside_the_kernels_they_raise_no_finding_and_change_no_percentage(opcov):
    opcov.write("ms.csv", "op,domain\nGelu,com.microsoft\n")
    assert opcov.ok("lint", "--kernels=src", "--declared", "onnx.h", "ms.csv") == ""
    [backend] = report(opcov, "--declared=onnx.h")["backends"]
    assert (backend["registered"], backend["counted"]) == (2, 3)


def test_with_no_standard_ones_they_do_not_pass_for_all_of_an_ops_schemas(opcov):
    assert opcov.ok("lint", "--kernels=src") == ""


@pytest.mark.parametrize("tree", ["src", "src/table.cc"])
def test_a_kernel_from_before_the_op_was_standard(opcov, tree):
    opcov.write("src/table.cc", table(entry("LayerNormalization", 1, 16)))
    inputs = f"--kernels={tree}", "--declared=onnx.h"
    assert opcov.cells(*inputs)["LayerNormalization", "cpu"]["versions"] == "1-16"


def test_one_that_cannot_be_read_is_named(opcov, caplog):
    opcov.write("src/graph/range.cc", "")
    assert "Range" not in opcov.ok("report", "--declared=src/graph", "--format=csv")
    assert "defs.cc:17: cannot read the schema of Range: the definition of Describe" in caplog.text


def test_the_page_has_parameters_and_each_constraint(opcov):
    constraints = {"T": f"{{{tensor('float')}, {tensor('MLFloat16')}}}", "U": tensor("bool")}
    opcov.write("src/k.cc", definition("MatMulNBits", constraints).replace("kOnnx", "kMS"))
    page = opcov.ok("report", "--kernels=src", "--declared=onnx.h", "--layout=kernels")
    assert (
        "| MatMulNBits | *in* A: **T**<br>*in* bias: **T**<br>*out* Y: **tensor(float)** | 1+ "
        "| **T** = tensor(float), tensor(float16)<br>**U** = tensor(bool) |  |"
    ) in page
    assert "| 6+ | *unknown* | types not known: no definition was read |" in page
