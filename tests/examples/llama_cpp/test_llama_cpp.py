"""The report on llama.cpp's probes, against the table that its own script makes."""

import collections
import json

from tests.support import data

REPORT = json.loads(data("JSON")[0].read_bytes())
STATES = {
    (row["op"]["name"], cell["backend"]): cell["state"]
    for row in REPORT["rows"]
    for cell in row["cells"]
}


def published():
    lines = [line for line in data("PUBLISHED")[0].read_text("utf-8").splitlines() if "|" in line]
    (_, *backends), _, *rows = ([text.strip() for text in line.split("|")[1:-1]] for line in lines)
    return {
        (op, backend): mark
        for op, *marks in rows
        for backend, mark in zip(backends, marks, strict=True)
    }


def test_every_cell_agrees():
    marks = {"CLAIMED": "✅", "PARTIAL": "🟡", "FAILING": "❌", "UNKNOWN": "❌"}
    assert {cell: marks[state] for cell, state in STATES.items()} == published()


def test_what_was_never_probed_is_unknown():
    counts = collections.Counter(STATES.values())
    assert counts == {"CLAIMED": 603, "PARTIAL": 227, "FAILING": 550, "UNKNOWN": 128}


def test_every_probe_is_in_a_cell():
    (account,) = (each for each in REPORT["accounts"] if each["unit"] == "case")
    cells = [cell for row in REPORT["rows"] for cell in row["cells"]]
    assert account["read"] == sum(cell["passed"] + cell["failed"] for cell in cells) == 231_779


def test_the_page_says_that_these_are_claims():
    assert "The results are claims of support" in data("PAGE")[0].read_text("utf-8")


def test_the_outputs_do_not_grow_with_the_probes():
    assert max(data(name)[0].stat().st_size for name in ("HTML", "JSON")) < 2_000_000
