import re

import pytest

from tests.unit.caffe2_zips import archive, operator

OPS = """\
op,private,schemaless
Abs,,
Add,,
Relu,,
Hidden,true,
Bare,,true
Plain,,true
Relu_ENGINE_CUDNN,,true
"""


def render(opcov, ops, recorded, *flags):
    if recorded:
        members = {f"grad_{n}.pb": operator(name) for n, name in enumerate(recorded[1:])}
        zipped = opcov.write("case.zip", archive({"op.pb": operator(recorded[0])} | members))
        flags += ("--records", zipped)
    if ops:
        flags += ("--declared", opcov.write("ops.csv", ops))
    return opcov.ok("report", "--layout=records", *flags)


def lists(page):
    folds = re.findall(r"<details>\n<summary>(.*?)</summary>(.*?)</details>", page, re.DOTALL)
    return {summary: re.findall(r"^- (.*)", body, re.MULTILINE) for summary, body in folds}


def test_private_schemaless_and_unlisted_ops_never_count_as_covered(opcov):
    page = render(opcov, OPS, ["Relu", "Hidden", "Bare", "Gone"])
    assert "**1/3 (33.3%)**" in page
    assert lists(page) == {
        "Not covered (2)": ["Abs", "Add"],
        "Covered (1)": ["Relu"],
        "Schemaless (2)": ["Bare (recorded)", "Plain"],
        "Not in the op list (1)": ["Gone (recorded)"],
    }


@pytest.mark.parametrize(
    ("covered", "total", "share"),
    [
        (2, 3, "66.6%"),
        (219, 743, "29.4%"),
        (29, 100, "29.0%"),
        (0, 3, "0.0%"),
        (1, 2001, "0.1%"),
        (2000, 2001, "99.9%"),
        (3, 3, "100.0%"),
    ],
)
def test_the_share_is_cut_and_is_0_or_100_only_if_exact(opcov, covered, total, share):
    names = [f"Op{number}" for number in range(total)]
    page = render(opcov, "\n".join(["op", *names]), ["Other", *names[:covered]])
    assert f"**{covered}/{total} ({share})**" in page


def test_waived_ops_are_on_neither_side(opcov):
    waivers = opcov.write("waivers.csv", "op,reason\nA*,too *simple*\n")
    page = render(opcov, OPS, ["Relu", "Abs"], "--waivers", waivers)
    assert "**1/1 (100.0%)**" in page
    assert lists(page)["Waived (2)"] == [r"Abs: too \*simple\*", r"Add: too \*simple\*"]


def test_with_no_op_list_there_is_no_share(opcov):
    page = render(opcov, "", ["Relu", "<b>"])
    assert "%" not in page
    assert lists(page) == {"Covered (2)": [r"\<b\>", "Relu"]}


def test_with_no_record_coverage_is_unknown(opcov):
    page = render(opcov, OPS, [])
    assert "Coverage is unknown" in page
    assert "Not covered" not in page


def test_each_backend_says_what_its_coverage_rests_on(opcov):
    kernels = opcov.write("kernels.csv", "op,backend\nAbs,cpu\nAdd,cpu\nAbs,gpu\nAdd,gpu\n")
    passing = opcov.write("passing.txt", "//t:e2e__op__Abs__backend__gpu\n")
    failing = opcov.write("failing.txt", "//t:e2e_failing__op__Add__backend__gpu\n")
    flags = ["--kernels", kernels, "--passing", passing, "--failing", failing, "--backend=npu"]
    page = render(opcov, OPS, ["Relu"], *flags)
    sections = dict(section.split("\n", 1) for section in page.split("\n## ")[1:])
    assert "registers it" in sections["cpu"]
    assert lists(sections["cpu"]) == {"Not covered (1)": ["Relu"], "Covered (2)": ["Abs", "Add"]}
    assert "all pass" in sections["gpu"]
    assert lists(sections["gpu"]) == {"Not covered (2)": ["Add", "Relu"], "Covered (1)": ["Abs"]}
    assert "Coverage is unknown" in sections["npu"]
