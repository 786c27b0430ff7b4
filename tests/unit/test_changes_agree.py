"""The diff, the ratchet and the history tell of the same changes, cell by cell."""

import csv
import io
import itertools
import random

import pytest

from tests.unit.samples import events, junit, summary

OPS, BACKENDS = ("Abs", "Add", "Mul"), ("cpu", "gpu")
_CELLS = list(itertools.product(OPS, BACKENDS))
_KERNELS = "1,6,a", "7,,a", "7,,a;b", "13,,b", "1,,", '7,,"T=a|b, I=c"', '7,,"(a, a); (b, b)"'

# Each choice that makes a project, and what it can be. None is for absent.
CHOICES = {
    **{("schemas", op): ("1", "1 7", "1 7 13", None) for op in OPS},
    **{("kernel", *cell, n): (*_KERNELS, None, None) for cell in _CELLS for n in "12"},
    **{("waived", *cell): (True, None, None, None, None, None) for cell in _CELLS},
    **{("case", *cell, n): (*"pppfs", None, None) for cell in _CELLS for n in "12"},
    **{("listed", *cell): ("passing", "passing", "failing", None) for cell in _CELLS},
    **{("ended", *cell): ("PASSED", "PASSED", "FAILED", "FLAKY", None) for cell in _CELLS},
    **{
        ("given", role, backend): (True, True, True, None)
        for role in ("kernels", "results", "lists")
        for backend in BACKENDS
    },
    **{("interrupted", backend): (True, None, None, None) for backend in BACKENDS},
}


def inputs_of(project, backend):
    """Yields the flag, the file's name and the text of each input of one backend."""

    def chosen(kind):
        found = ((key, value) for key, value in project.items() if value and key[0] == kind)
        return [(key[1], key[-1], value) for key, value in found if key[2] == backend]

    if project["given", "kernels", backend] and chosen("kernel"):
        rows = "".join(f"{op},{row}\n" for op, _, row in chosen("kernel"))
        yield "kernels", "k.csv", f"op,start,end,types\n{rows}"
    if project["given", "lists", backend]:
        for role in ("passing", "failing"):
            if labels := [f"//t:t__op__{op}" for op, _, own in chosen("listed") if own == role]:
                yield role, f"{role}.txt", "\n".join(labels)
    if project["given", "results", backend]:
        if cases := chosen("case"):
            xml = junit(*([f"c{n}__op__{op}" for op, n, e in cases if e == end] for end in "pfs"))
            if project["interrupted", backend]:
                xml = xml.replace("</testsuite>", '<testcase time="0"/></testsuite>')
            yield "results", "r.xml", xml
        if ended := [summary(f"//t:t__op__{op}", status) for op, _, status in chosen("ended")]:
            yield "results", "e.json", events(*ended)


def save(opcov, name, project, *flags):
    declared = "".join(f"{op},{own}\n" for op in OPS if (own := project["schemas", op]))
    waived = "".join(f"{op},{on},later\n" for op, on in _CELLS if project["waived", op, on])
    flags += ("--declared", opcov.write("ops.csv", f"op,versions\nKept,1 13\n{declared}"))
    flags += ("--waivers", opcov.write("w.csv", f"op,backend,reason\nKept,cpu,never\n{waived}"))
    for backend in BACKENDS:
        for flag, file, text in inputs_of(project, backend):
            flags += (f"--{flag}={backend}={opcov.write(f'{backend}/{file}', text)}",)
    opcov.ok("report", *flags, f"--output={name}.json")
    opcov.ok("ratchet", f"{name}.json", f"--baseline={name}.base.json", "--update")


def in_the_diff(page):
    """Returns the cells under each heading, and the details of each."""
    found = {"Lost": {}, "Gained": {}, "Other changes": {}}
    for section in page.split("### ")[1:]:
        heading, *lines = section.splitlines()
        for line in [line for line in lines if line.startswith("| ")][2:]:
            op, backend, *_, details = line[2:-2].split(" | ")
            found[heading][op, backend] = details
    return found


def in_the_history(opcov, old, new):
    """Returns the cells that lost something, and those that gained, by the manual's rule."""
    lost, gained = set(), set()
    table = opcov.ok("history", f"old={old}", f"new={new}", "--format=csv")
    for row in csv.DictReader(io.StringIO(table)):
        if row["release"] == "new" and row["kind"] != "backend":
            cell, is_type = (row["op"], row["backend"]), row["kind"] == "type"
            if row["change"] == "lost" or (row["change"] == "unclear" and not is_type):
                lost.add(cell)
            if row["change"] == "arrived" or (row["change"] == "first seen" and not is_type):
                gained.add(cell)
    return lost, gained


@pytest.mark.parametrize("seed", range(12))
def test_all_three_agree_on_every_pair(opcov, seed):
    rng = random.Random(seed)
    flags = [f"--open-end={rng.choice(['this-schema', 'all-later'])}"]
    flags += rng.choice([[], [], ["--opset=7"]])
    project = {key: rng.choice(values) for key, values in CHOICES.items()}
    for name in "abc":
        save(opcov, name, project, *flags)
        project |= {key: rng.choice(CHOICES[key]) for key in rng.sample(list(CHOICES), 14)}

    seen = set()
    for old, new in itertools.product("abc", repeat=2):
        diff = opcov("diff", f"{old}.json", f"{new}.json")
        ratchet = opcov("ratchet", f"{new}.json", f"--baseline={old}.base.json")
        assert (ratchet.code, diff.out in ratchet.out) == (diff.code, True)
        assert old != new or "no change" in diff.out

        told = in_the_diff(diff.out)
        lost, gained = in_the_history(opcov, f"{old}.json", f"{new}.json")
        assert (lost, gained) == in_the_history(opcov, f"{old}.base.json", f"{new}.base.json")
        assert (diff.code, told["Lost"].keys()) == (bool(lost), lost)
        # A gain that lowers a percentage is among the other changes.
        assert told["Gained"].keys() <= gained - lost
        assert {cell for cell, said in told["Lost"].items() if "gained" in said} == gained & lost
        for cell in gained - lost - told["Gained"].keys():
            assert "now has" in told["Other changes"][cell]
        seen |= {heading for heading, cells in told.items() if cells}
    assert {"Lost", "Gained"} <= seen
