"""Waiver files."""

import pytest

INPUTS = ("--declared=ops.txt", "--kernels=k.csv", "--waivers=w.csv")


@pytest.fixture(autouse=True)
def _inputs(opcov):
    opcov.write("ops.txt", "a:Add\na:Abs\nb:Gelu\n")
    opcov.write("k.csv", "op,backend\nAdd,cpu\nAdd,gpu\n")


@pytest.mark.parametrize(
    ("row", "waived"),
    [
        ("Abs,,", {"Abs cpu", "Abs gpu"}),
        ("A*,,gpu", {"Abs gpu", "Add gpu"}),
        ("*,b,c?u", {"Gelu cpu"}),
        ("[AG][be]*,,cpu", {"Abs cpu", "Gelu cpu"}),
        ("Ab,,", set()),
    ],
)
def test_a_waiver_matches_by_globs(opcov, row, waived):
    opcov.write("w.csv", f"op,domain,backend,reason\n{row},Not needed\n")
    found = opcov.cells(*INPUTS)
    assert {" ".join(key) for key, cell in found.items() if cell["state"] == "waived"} == waived


def test_the_reason_is_kept_as_written(opcov):
    opcov.write("w.csv", 'Reason,Op\n"Fusé, ""always"" 👩\u200d🔬",Abs\n')
    assert opcov.cells(*INPUTS)["Abs", "cpu"]["notes"] == 'Fusé, "always" 👩\u200d🔬'


def test_a_waiver_that_matches_nothing_is_found_at_its_line(opcov):
    opcov.write("w.csv", "op,reason\nAbs,Slow\n\nGone,Removed\n")
    ended = opcov("lint", *INPUTS)
    assert ended.code == 1
    assert ended.out.startswith("w.csv:4: stale-waiver: ")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("op\nAbs\n", ":1: found no header with the columns op, reason"),
        ("op,reason\nAbs, \n", ":2: `reason` is empty"),
        ("op,reason\nAbs,Slow, and rare\n", ":2: 'and rare' is in a column with no name"),
    ],
)
def test_errors(opcov, content, message):
    opcov.write("w.csv", content)
    assert f"w.csv{message}" in opcov.error("report", *INPUTS)


def test_a_waiver_for_each_of_many_ops(opcov):
    names = [f"Op{number}" for number in range(20_000)]
    opcov.write("ops.txt", "\n".join(names))
    opcov.write("w.csv", "op,reason\n" + "".join(f"{name},Later\n" for name in names[1:]))
    found = opcov.cells("--declared=ops.txt", "--builtin=cpu=Op0", "--waivers=w.csv")
    assert [op for (op, _), cell in found.items() if cell["state"] != "waived"] == ["Op0"]
