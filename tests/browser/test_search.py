"""Finding ops by what people have in hand."""

import pytest

from tests.browser.matrix import merged, names

ATEN = "addbmm add.Scalar add.Tensor bmm conv2d linalg_eig linalg_eigh mm mm.out relu relu_ set"
ONNX = "ai.onnx,Attention ai.onnx,Conv ai.onnx,ConvInteger ai.onnx,If com.microsoft,Attention"
OPS = {
    "torch": "op\n" + "\n".join(ATEN.split()),
    "onnx": "domain,op\n" + "\n".join(ONNX.split()),
    "ggml": "op\nMUL\nMUL_MAT\nMUL_MAT_ID",
}
MPS = (
    "NotImplementedError: The operator 'aten::linalg_eig' is not currently implemented for the MPS "
    "device. As a temporary fix, you can set the environment variable "
    "`PYTORCH_ENABLE_MPS_FALLBACK=1` to use the CPU as a fallback for this op."
)
SEARCHES = {
    "torch": {
        "aten::linalg_eig": "linalg_eig",
        "aten.relu.default": "relu relu_",
        "conv2d, relu": "conv2d relu relu_",
        MPS: "linalg_eig",
        "RuntimeError: \"bmm_impl_cpu_\" not implemented for 'Half'": "bmm",
        "mm": "mm mm.out addbmm bmm",
        "add": "add.Scalar add.Tensor addbmm",
    },
    "onnx": {
        "onnx::Conv": "Conv ConvInteger",
        "com.microsoft::Attention": "Attention",
        "microsoft": "Attention",
        "Could not find an implementation for Conv(11) node with name 'If'": "Conv",
        "error in function 'handleNode' > Node [If@ai.onnx]: no layer of type \"If\"": "If",
    },
    "ggml": {"GGML_OP_MUL_MAT": "MUL_MAT", "ggml_mul_mat": "MUL_MAT"},
}


def page_of(opcov, show, kind, **size):
    files = {"ops.csv": OPS[kind]}
    return show(merged(opcov, files, "--declared=ops.csv", "--kernels=cpu=ops.csv"), **size)


@pytest.mark.parametrize("kind", SEARCHES)
def test_names_lists_and_messages_with_the_exact_name_first(opcov, show, size, kind):
    page = page_of(opcov, show, kind, **size)
    for sought, found in SEARCHES[kind].items():
        page.paste("#search", sought)
        assert names(page) == found.split(), sought


def test_a_name_that_is_not_found_is_said_to_be(opcov, show, size):
    page = page_of(opcov, show, "torch", **size)
    page.paste("#search", "conv2d, fft")
    assert (names(page), page.text("#found")) == (["conv2d"], "No op here is named “fft”.")
    page.paste("#search", MPS.replace("linalg_eig", "fft"))
    assert (names(page), page.text("#found")) == ([], "No op here is named “aten::fft”.")
    page.paste("#search", "aten::add.Foo")
    assert names(page) == ["add.Scalar", "add.Tensor"]
    remark = "No op here is named “aten::add.Foo”; other overloads may stand for it."
    assert page.text("#found") == remark
    page.paste("#search", "aten.mm.default, aten::add.Tensor")
    assert page.text("#found") == ""


def test_back_undoes_one_search(opcov, show, size):
    page = page_of(opcov, show, "torch", **size)
    page.paste("#search", "set")
    page.paste("#search", "conv2d")
    page.until_the_url_changes("history.back()")
    assert names(page) == ["set"]
