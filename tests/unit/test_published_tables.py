"""Notes from a pattern, data in comments, and the layout `marks`."""

import pytest

from opcov.proto.facts_pb2 import Facts

MARKED = """\
# OP Add
# LIMIT No short   integers.
# MIN 1
run("add")

# OP Mul
# MIN 7
# LIMIT 2D only.
# LIMIT if it is <b>|
"""
PATTERN = r"--pattern=OP (?P<op>\w+)|MIN (?P<start>\d+)|LIMIT (?P<note>.*)"


@pytest.fixture
def marked(opcov):
    opcov.write("t.py", MARKED)
    return "--declared", opcov.write("ops.txt", "Add\nMul\nNeg\n"), "--kernels=cpu=t.py", PATTERN


def test_a_marker_in_a_comment_belongs_to_the_latest_op(opcov, marked):
    found = opcov.cells(*marked, "--comments", "--min-opset=6")
    assert [(cell["versions"], cell["notes"]) for cell in found.values()] == [
        ("6+", "No short integers."),
        ("7+", "2D only.; if it is <b>|"),
        ("", ""),
    ]
    assert "only with `comments`" in opcov.error("report", *marked)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n# MIN 1\n", "t.py:2: the pattern matches here before any op"),
        ("# OP Add\n# MIN 1\n# op Mul\n# MIN 2\n", "t.py:4: this is a second `start` for the op"),
    ],
)
def test_a_marker_with_no_op_of_its_own(opcov, marked, text, message):
    opcov.write("t.py", text)
    assert message in opcov.error("report", *marked, "--comments")


def test_notes_alone_from_a_pattern(opcov):
    opcov.write("k.csv", "op,backend\nAdd,cpu\nAdd,gpu\nMul,gpu\n")
    opcov.write("src/a.cc", 'Unsupported("Add", "rank 5");\n// Unsupported("Mul", "old");\n')
    opcov.write("src/b.cc", "int main();\n")
    pattern = r'--notes-pattern=\("(?P<op>\w+)", "(?P<note>.*)"'
    found = opcov.cells("--kernels=k.csv", "--notes=gpu=src", pattern)
    assert {key: c["notes"] for key, c in found.items() if c["notes"]} == {("Add", "gpu"): "rank 5"}
    assert "no group named note" in opcov.error(
        "report", "--notes=src", "--notes-pattern=(?P<op>A)"
    )


@pytest.mark.parametrize("flag", ["--layout=matrix", "--layout=marks", "--layout=versions"])
def test_a_note_is_shown_as_text(opcov, marked, flag):
    page = opcov.ok("report", *marked, "--comments", flag)
    assert r"if it is \<b\>\|" in page
    assert "compiled only" not in page


def test_marks_alone(opcov):
    cases = "".join(f'<testcase name="t{n}__op__Add"/>' for n in range(8))
    opcov.write("r.xml", f"<testsuite>{cases}</testsuite>")
    opcov.write("k.csv", "op,backend,start,end\nAdd,cpu,1,3\nMul,cpu,1,2\nMul,gpu,1,2\n")
    flags = "--kernels=k.csv", "--results=cpu=r.xml", "--mark=passing=Y", "--mark=registered=Y"
    flags += ("--declared=" + opcov.write("ops.txt", "Add\nMul"),)
    assert "Y passing, 8 of 8" in opcov.ok("report", *flags)
    assert opcov.ok("report", *flags, "--layout=marks").endswith(
        "Y passing or registered · ⛔ missing\n\n"
        "| Op | cpu | gpu |\n| --- | --- | --- |\n| Add | Y | ⛔ |\n| Mul | Y | Y |\n"
    )


def test_marks_keep_composites_apart_and_notes_beside_them(opcov):
    add = {"op": {"name": "Add"}}
    facts = Facts(
        registrations=[add | {"backend": "cpu"}, add | {"backend": "gpu", "composite": True}],
        notes=[add | {"text": "2D"}, add | {"text": "slow", "backend": "gpu"}],
    )
    flags = "report", "--layout=marks", "--facts", opcov.write_facts("f.pb", facts)
    assert "| Add | 🔹 | 🔸 | 2D<br>gpu: slow |" in opcov.ok(*flags)
    assert "🔹 registered · C composite" in opcov.ok(*flags, "--mark=composite=C")


@pytest.mark.parametrize(
    ("layout", "line"),
    [("suites", "| Add | 🔹 | No short integers. |"), ("records", "- Add (No short integers.)")],
)
def test_other_layouts_show_notes(opcov, marked, layout, line):
    page = opcov.ok("report", *marked, "--comments", f"--layout={layout}")
    assert line in page.splitlines()
    assert "<b>" not in page


def test_a_published_table_has_no_advice_for_its_maintainer(opcov, caplog):
    opcov.write("ops.txt", "Add\nExp\n")
    opcov.write("k.csv", "op\nAdd\nPlus\n")
    ended = opcov("report", "--declared=ops.txt", "--kernels=cpu=k.csv", "--layout=marks")
    assert "Not counted: 1 of 2 registrations joined no declared op." in ended.out
    assert "aliases" not in ended.out
    assert "give them aliases" in caplog.text
