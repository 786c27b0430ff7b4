"""The matrix for one element type, and an op's grid of types."""

from tests.browser.matrix import cell, merged, sample, states

FILES = {
    "ops.csv": "domain,op,versions\nai.onnx,Add,7 14\nai.onnx,Erf,7\nai.onnx,SequenceAt,11\n",
    "k.csv": """op,backend,start,end,types
Add,cpu,7,13,float;int8
Add,cpu,14,,float;MLFloat16
Add,gpu,7,,float
Add,npu,7,,
Erf,cpu,7,,float
SequenceAt,cpu,11,,seq(tensor(float16))
""",
    "r.csv": """op,backend,types,outcome
Add,cpu,float,passed
Add,cpu,float,passed
Add,cpu,f16,failed
""",
}
FLAGS = "--declared=ops.csv --kernels=k.csv --open-end=all-later --results=r.csv".split()


def test_each_type_has_one_spelling(opcov, show):
    assert show(sample(opcov)).texts("#type option") == ["All", "float", "float16", "double"]


def test_a_type_shows_the_range_that_has_it_and_counts_within_a_sequence(opcov, show):
    page = show(merged(opcov, FILES, *FLAGS))
    assert page.text(cell(page, "Add", 0) + " small").startswith("7+")
    page.choose("#type", "float16")
    assert states(page) == {
        "Add": "failing missing unknown",
        "SequenceAt": "registered missing missing",
    }
    assert page.text(cell(page, "Add", 0)) == "✕failing 0 of 1 14+"
    page.choose("#type", "int8")
    assert page.text(cell(page, "Add", 0)) == "◆registered 7-13 · behind"


def test_an_ops_types_by_backend(opcov, show):
    page = show(merged(opcov, FILES, *FLAGS), "#op=Add&on=cpu")
    assert page.each("#by-type tr", "[...e.cells].map(cell => cell.textContent)") == [
        ["Type", "cpu", "gpu", "npu"],
        ["float", "✓", "◆", "◆?"],
        ["int8", "◇", "⊘", "◆?"],
        ["float16", "✗", "⊘", "◆?"],
    ]
    page.follow("#by-type tr:last-child a")
    assert page.one("#type", "e.value") == "float16"
    assert page.text("#details-title") == "Add of ai.onnx, on cpu, for float16"
    assert page.text("#why").startswith("Its one case for this type failed;")
