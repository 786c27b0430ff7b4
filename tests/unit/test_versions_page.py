import re

import pytest

# The newest opset is 14.
OPS = "op,versions\nPool,1 8 10 11\nSwish,14\n"


def render(opcov, selectors, *flags, ops=OPS, op="Pool", domain=""):
    rules = ", ".join(f"['{op}', '{domain}', '{selector}', run]" for selector in selectors.split())
    declared = ["--declared", opcov.write("ops.csv", ops)] if ops else []
    kernels = ["--kernels", opcov.write("cpu/rules.ts", f"[{rules}]")]
    return opcov.ok("report", "--layout=versions", *declared, *kernels, *flags)


def rows(page):
    """Returns each row's cells, less their links."""
    lines = re.findall(r"^\| (.*) \|$", re.sub(r"\[(.*?)\]\(.*?\)", r"\1", page), re.MULTILINE)
    return {op: cells for op, *cells in (line.split(" | ") for line in lines)}


@pytest.mark.parametrize(
    ("selectors", "cell"),
    [
        ("1+", "1-7, 8-9, 10, 11+"),
        ("1-9", "1-7, 8-9"),
        ("7+", "8-9, 10, 11+"),
        ("1-8", "1-7"),
        ("1-3 4-7", "1-7"),
        ("1-3 5-7", ""),
        ("10", "10"),
        ("11-13", ""),
        ("11-14", "11+"),
    ],
)
def test_a_schema_is_listed_only_if_every_opset_in_it_is_covered(opcov, selectors, cell):
    table = rows(render(opcov, selectors))
    assert (table["Pool"], table["Swish"]) == ([cell], [""])


def test_the_op_links_to_its_doc_and_each_range_to_the_changelog(opcov):
    changelog = "https://github.com/onnx/onnx/blob/main/docs/Changelog.md"
    assert (
        "| [Pool](https://onnx.ai/onnx/operators/onnx__Pool.html) "
        f"| [10]({changelog}#Pool-10), [11+]({changelog}#Pool-11) |"
    ) in render(opcov, "10+")


def test_each_domain_has_its_own_newest_opset_and_changelog(opcov):
    ops = "op,domain,versions\nPool,ai.onnx.ml,2\nSwish,ai.onnx,14\n"
    page = render(opcov, "2", ops=ops, domain="ai.onnx.ml")
    assert (
        "[2+](https://github.com/onnx/onnx/blob/main/docs/Changelog-ml.md#ai.onnx.ml.Pool-2)"
        in page
    )


def test_a_vendors_schema_links_nowhere(opcov):
    ops = "op,domain,versions\nPool,com.example,1 2\n"
    assert "| Pool | 1, 2+ |" in render(opcov, "1+", ops=ops, domain="com.example")


@pytest.mark.parametrize(("opset", "cell"), [(8, "8"), (9, ""), (12, "12")])
def test_a_chosen_opset_is_all_that_is_shown(opcov, opset, cell):
    assert rows(render(opcov, "1-8 11-12", f"--opset={opset}"))["Pool"] == [cell]


def test_with_no_schemas_ranges_are_as_registered(opcov):
    assert "| Pool | 4-6, 8+ |" in render(opcov, "4-5 6 8+", ops="")


def test_an_undeclared_op_is_shown_apart(opcov):
    page = render(opcov, "3+", op="Old")
    assert "| Old | 3+ |" in page.partition("## Not declared")[2]


def test_no_version_is_invented_for_a_map(opcov):
    rules = opcov.write("webgpu/rules.ts", "new Map([['Pool', [pool]]])")
    page = render(opcov, "10", "--kernels", rules, "--builtin=webgpu=Swish")
    assert rows(page)["Pool"] == ["10", "✓ versions unknown"]
    assert rows(page)["Swish"] == ["", "built in"]


def test_a_backend_with_no_rules_is_unknown_and_not_empty(opcov):
    table = rows(render(opcov, "10", "--backend=npu=**NPU**"))
    assert (table["Operator"], table["Pool"]) == (["**NPU**", "cpu"], ["unknown", "10"])


def test_a_waivers_reason_stays_text(opcov):
    waivers = opcov.write("waivers.csv", "op,reason\nSwish,a | <b>\n")
    assert r"| waived: a \| \<b\> |" in render(opcov, "10", "--waivers", waivers)
