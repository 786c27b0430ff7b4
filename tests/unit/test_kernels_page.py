"""The Markdown page of kernels."""

import re

import pytest

from tests.unit.kernel_tables import entry, schemas, table


@pytest.fixture
def page(opcov):
    def page(text, *flags, name="k.cc", **schema_starts):
        declared = (
            ["--declared", opcov.write("ops.h", schemas(**schema_starts))] if schema_starts else []
        )
        kernels = opcov.write(name, text)
        written = opcov.ok("report", "--layout=kernels", "--kernels", kernels, *declared, *flags)
        return re.sub(r"\[(\w+)\]\(https://onnx\S+\)", r"\1", written)

    return page


CONV = table(entry("Conv", 1, 10), entry("Conv", 11, types=["float"]))


def test_an_open_kernel_shows_what_it_covers(page):
    written = page(CONV, Conv=[1, 11, 22], Abs=[6])
    assert "| Conv | 1-10 | *not stated* |  |\n|  | 11-21 | float | registered as 11+," in written
    assert "<summary>No kernel (1)</summary>\n\nAbs" in written
    assert "| **cpu** | 2 | 1 | **0.0%** (0 of 2) |" in written


def test_with_no_declarations_it_is_as_written_and_has_no_share(page):
    written = page(CONV)
    assert "|  | 11+ | float |  |" in written
    assert "%" not in written


def test_a_chosen_opset_shows_only_its_kernels(page):
    written = page(CONV, "--opset=12", Conv=[1, 11, 22])
    assert "| Conv | 11-21 |" in written
    assert "1-10" not in written


def test_a_kernel_that_fits_no_schema_says_so(page):
    assert "| Conv | none | float | registered as 11+, which fits no" in page(CONV, Conv=[1, 12])


def test_combinations_stay_whole_and_with_their_versions(page):
    pairs = (["int64_t", "float"], ["float", "int64_t"])
    written = page(table(*(entry("A", 1, 4, pair) for pair in pairs), entry("A", 5, 6, ["bool"])))
    assert "| A | 1-4 | (float, int64_t); (int64_t, float) |  |\n|  | 5-6 | bool |  |" in written


def test_each_provider_has_its_own_domains(page):
    written = page(table(entry("A"), entry("B", domain="kMSDomain", provider="Cuda")))
    headings = re.findall("^##+ (.*)", written, re.M)
    assert headings == ["Summary", "cpu", "ai.onnx", "cuda", "com.microsoft"]


def test_conditions_stay_text_and_lines_are_linked(page):
    written = page(f"#if A || B\n{table(entry('A'))}#endif", "--source-url=https://x.test")
    assert r"| A | [1+](https://x.test/k.cc#L4) | *not stated* | if A \|\| B |" in written


def test_built_in_ops_and_backends_that_were_not_read(page):
    written = page(CONV, "--builtin=cpu=Constant", "--builtin=npu=Constant")
    assert "| Constant | all | *not stated* | built in |" in written
    assert "| **npu** | unknown | unknown |" in written
