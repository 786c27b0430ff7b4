"""The example's reports, against what a C++ compiler makes of the same headers."""

import re
import shutil
import subprocess

import pytest

from tests.support import cells, data, opcov, without_links

__all__ = ["opcov"]

# ShapeInferContext keeps the API in a field, and calls these through that alone.
THROUGH_A_FIELD = {
    "ShapeInferContext_GetAttribute",
    "ShapeInferContext_GetInputCount",
    "ShapeInferContext_GetInputTypeShape",
    "ShapeInferContext_SetOutputTypeShape",
}


def text(variable):
    return data(variable)[0].read_text()


def members(*states):
    return {op for (op, _), cell in cells(text("CELLS")).items() if cell["state"] in states}


def compiler(source, *flags):
    if not shutil.which("c++"):
        pytest.skip("needs a C++ compiler")
    command = ["c++", "-std=c++17", "-I", data("C_API")[0].parent, *flags, "-xc++", "-"]
    ended = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def called(through, *flags):
    code = compiler('#include "onnxruntime_cxx_api.h"', "-E", *flags)
    return set(re.findall(rf"\b{re.escape(through)}(\w+)", code))


def test_the_page_has_the_unused_names_and_the_coverage_line():
    page = without_links(text("PAGE"))
    assert page.endswith("\nCoverage: 381/415 (91.81%)\n")
    assert set(page.partition("Unused (34):")[2].split("\n\n")[1].split()[1::2]) == members(
        "missing"
    )
    assert "not declared" not in page


def test_the_members_fill_the_compiled_struct():
    names = members("registered", "missing")
    assert len(names) == 415
    checks = ["sizeof(OrtApi) == 415 * sizeof(void*)"]
    checks += [f"sizeof(OrtApi::{name}) == sizeof(void*)" for name in names]
    asserts = "".join(f"static_assert({check});\n" for check in checks)
    compiler(f'#include "onnxruntime_c_api.h"\n{asserts}', "-fsyntax-only")


def test_a_search_for_the_accessor_finds_377_and_misses_four():
    through_accessor = called("GetApi().")
    assert len(through_accessor) == 377
    assert called("ort_api_->") - through_accessor == THROUGH_A_FIELD
    assert members("registered") == through_accessor | THROUGH_A_FIELD


def test_a_method_and_a_comment_with_a_members_name_are_not_use():
    assert {"AddFreeDimensionOverride", "RegisterCustomOpsLibrary"} <= members("missing")


def test_the_command_line_gives_the_same_cells(opcov):
    used = [f"--used=cxx={path}" for path in data("WRAPPER")]
    out = opcov.ok("api", "--declared", *data("C_API"), "--struct=OrtApi", *used, "--format=csv")
    assert out == text("CELLS")


def test_the_rule_passes_its_attributes_on():
    count = len(called("GetApi().", "-DDISABLE_SPARSE_TENSORS"))
    assert count < 377
    assert "\n## binding\n" in text("NARROWED")
    assert f"\nCoverage: {count}/415 " in text("NARROWED")


def test_two_bindings_stand_side_by_side():
    # The struct has 14 members. The Rust file calls five, and two take callbacks.
    assert len(called("GetCompileApi().")) == 14
    page = " ".join(without_links(text("SIDE_BY_SIDE")).split())
    assert "| All members | 14/14 (100.00%) | 5/12 (41.67%) |" in page
    assert "| ModelCompilationOptions_SetFlags | used | unused |" in page
    assert "SetOutputModelWriteFunc: The binding takes no callbacks." in page
