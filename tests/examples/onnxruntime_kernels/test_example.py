"""What Bazel builds for examples/onnxruntime_kernels."""

import json
import re
import runpy
import subprocess

from tests.support import cells, data, without_links

MAIN = """
#include <cstdio>
#include "op_kernel.h"
void RegisterCpuKernels(KernelRegistry&);
void RegisterCpuContribKernels(KernelRegistry&);
void RegisterCudaKernels(KernelRegistry&);
int main() {
  KernelRegistry registry;
  RegisterCpuKernels(registry);
  RegisterCpuContribKernels(registry);
  registry.push_back("|");
  RegisterCudaKernels(registry);
  for (auto& name : registry) std::puts(name.c_str());
}
"""


def file(name):
    return next(path for path in data("FILES") if path.name == name)


def compiled_kernels(sources, folder):
    """Returns the names of the CPU's and of CUDA's kernels, as the program reports them."""
    (folder / "main.cc").write_text(MAIN)
    flags = ["-Wall", "-Werror", "-pedantic", f"-I{file('op_kernel.h').parent}"]
    subprocess.run(["c++", *flags, "main.cc", *sources, "-o", "main"], cwd=folder, check=True)
    printed = subprocess.check_output([folder / "main"], text=True)
    return [re.findall(r"\d([A-Z][A-Za-z]+_\d\w*)$", part, re.M) for part in printed.split("|")]


def test_the_page_has_the_two_providers_with_what_their_kernels_cover():
    page = without_links(data("PAGE")[0].read_text())
    assert re.findall("^## (.*)", page, re.M) == ["Summary", "CPU", "CUDA"]
    # Of 202 + 19 + 5 ops, Add, Relu and Softmax have a kernel for their newest schema on the CPU.
    assert re.search(r"\| \*\*CPU\*\* \| 12 \| 7 \| \S+ \(3 of 226\)", page)
    cpu, cuda = page.split("## CUDA")
    # Conv has schemas 1, 11 and 22, and QuantizeLinear has 19 and 21.
    assert "|  | 11-21 | **T** = tensor(float) | registered as 11+, but schema 22 is newer |" in cpu
    assert "| 19-20 | **T1** = tensor(float), tensor(float16)<br>**T2** = tensor(int8), " in cpu
    assert "| **T** = tensor(double), tensor(float), tensor(int32), tensor(int8) |" in cpu
    assert "### com.microsoft" in cpu
    assert "|  | 22+ | **T** = tensor(float), tensor(float16) |  |" in cuda
    assert "| Relu |" not in cuda


def test_a_kernel_found_in_the_tree_keeps_its_place_in_the_workspace():
    rows = json.loads(data("REPORT")[0].read_text())["rows"]
    (softmax,) = (row for row in rows if row["op"]["name"] == "Softmax")
    assert softmax["cells"][1]["registrations"][0]["origin"] == {
        "label": "//examples/onnxruntime_kernels:providers",
        "file": "examples/onnxruntime_kernels/runtime/providers/cuda/cuda_execution_provider.cc",
        "line": 18,
    }


def test_the_whole_build_has_every_kernel(tmp_path):
    sources = [file(path.name) for path in data("REDUCED")]
    assert list(map(len, compiled_kernels(sources, tmp_path))) == [12, 7]


def test_the_reduced_build_compiles_to_just_the_needed_kernels(tmp_path):
    assert compiled_kernels(data("REDUCED"), tmp_path) == [
        ["Add_14_float", "Conv_11", "QuantizeLinear_19_uint8_t_float", "Gelu_1"],
        ["Add_14_float", "Conv_11_float", "Conv_11_MLFloat16"],
    ]


def test_the_rewriter_takes_out_the_one_kernel_for_doubles(tmp_path, monkeypatch, capsysbinary):
    source = file("cpu_execution_provider.cc")
    monkeypatch.setattr("sys.argv", ["without_double.py", str(source)])
    runpy.run_path(str(file("without_double.py")))
    (tmp_path / "cpu.cc").write_bytes(capsysbinary.readouterr().out)
    others = [file("cpu_contrib_kernels.cc"), file("cuda_execution_provider.cc")]
    cpu, _ = compiled_kernels(["cpu.cc", *others], tmp_path)
    assert len(cpu) == 11
    assert "Add_14_double" not in cpu


def test_the_macros_attribute():
    found = cells(data("MACROS")[0].read_text())
    assert found["Relu", "dsp"]["versions"] == "6-12"
    assert found["Relu", "dsp"]["types"] == "float; int8_t"
    assert found["ADD", "tflite"]["versions"] == "1-4"
