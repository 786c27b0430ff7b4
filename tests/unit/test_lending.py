"""Backends that inherit kernels, fall back to others, or do not expand functions."""

import pytest

from tests.support import cells


@pytest.fixture
def report(opcov):
    def run(settings, ops="op\nAdd\nExp\nSvd\nFft\n", **kernels):
        text = f'[report]\n{settings}\n[[declared]]\nsrcs = "{opcov.write("ops.csv", ops)}"\n'
        for name, table in kernels.items():
            file = opcov.write(f"{name}.csv", table if "," in table else f"op\n{table}\n")
            text += f'[[kernels]]\nsrcs = "{file}"\nbackend = "{name}"\nopen_end = "all-later"\n'
        opcov.write("opcov.toml", text)
        return opcov("report", "--format=csv")

    return run


def shown(ended):
    assert ended.code == 0, ended.err
    return {key: f"{c['state']} {c['notes']}".strip() for key, c in cells(ended.out).items()}


def test_a_backend_has_its_own_kernel_then_an_inherited_one_then_a_fallback(report, opcov):
    settings = 'inherits = {metal = "gpu"}\nfalls_back = {"*" = "cpu"}'
    found = shown(report(settings, cpu="Add\nExp\nSvd", gpu="Add\nExp", metal="Add"))
    assert found == {
        **{(op, "cpu"): "registered" for op in ("Add", "Exp", "Svd")},
        ("Fft", "cpu"): "missing",
        ("Add", "metal"): "registered",
        ("Exp", "metal"): "registered inherited from gpu",
        ("Svd", "metal"): "registered fallback to cpu",
        ("Fft", "metal"): "missing",
    }
    page = opcov.ok("report", "--layout=summary")
    assert "| Registered | Without fallbacks | Own kernels |" in page
    assert "| **75.0%** (3 of 4) | **50.0%** (2 of 4) | **25.0%** (1 of 4) |" in page
    assert "inherits a kernel from gpu" in opcov.ok("report", "--format=html")


def test_loans_chain_and_a_listed_lender_keeps_its_column(report):
    settings = 'backends = ["b"]\ninherits = {a = "b", b = ["c"]}\nfalls_back = {d = "a"}'
    found = shown(report(settings, a="Add", b="Exp", c="Svd", d="Fft"))
    assert {backend for _, backend in found} == {"a", "b", "d"}
    assert found["Svd", "a"] == "registered inherited from c"
    assert found["Svd", "d"] == "registered fallback to c"


def test_a_lender_supplies_the_opsets_and_types_that_a_backend_lacks(report, opcov):
    ended = report(
        'falls_back = {npu = "cpu"}',
        ops="op,versions\nAdd,1 7\nExp,1 7\n",
        cpu="op,start,end,types\nAdd,1,,float\nExp,1,,double\n",
        npu="op,start,end,types\nAdd,1,6,float\nExp,1,,float\n",
    )
    assert shown(ended)["Add", "npu"] == "registered fallback to cpu"
    assert shown(ended)["Exp", "npu"] == "registered"
    assert all(name in cells(ended.out)["Exp", "npu"]["types"] for name in ("float", "double"))
    assert "overlap" not in opcov("lint").out


def test_what_a_partial_lender_lacks_is_unknown(opcov):
    opcov.write("ops.txt", "Add\nExp\nSvd\n")
    opcov.write("npu.csv", "op\nAdd\n")
    opcov.write("cpu.csv", "op\nExp\n")
    opcov.ok("extract", "--kernels=cpu=cpu.csv", "--partial", "--output=cpu.pb")
    flags = "--declared=ops.txt", "--kernels=npu=npu.csv", "--facts=cpu.pb"
    assert opcov.cells(*flags)["Svd", "npu"]["state"] == "missing"
    assert opcov.cells(*flags, "--falls-back=npu=cpu")["Svd", "npu"]["state"] == "unknown"


def test_a_function_is_missing_where_it_is_not_expanded(report):
    given = {"ops": "op,function\nAdd,\nGelu,yes\n", "a": "Add", "b": "Add", "c": "Add"}
    found = shown(report('no_functions = ["a", "b"]\nfalls_back = {b = "c"}', **given))
    assert [found["Gelu", name] for name in "abc"] == ["missing", *["unknown function"] * 2]


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ('inherits = {a = "gpu"}', "no input has the backend 'gpu'"),
        ('no_functions = "gpu"', "no input has the backend 'gpu'"),
        ('inherits = {a = "b", b = "a"}\nbackends = ["a"]', "a inherits from itself"),
        ('inherits = {a = "b", b = "a"}', "inherits from itself"),
        ('falls_back = "a"', "opcov.toml:2"),
    ],
)
def test_a_bad_relation_is_refused(report, settings, problem):
    ended = report(settings, a="Add", b="Exp")
    assert (ended.code, ended.out) == (2, "")
    assert problem in ended.err
