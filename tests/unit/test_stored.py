"""What users stored with a release opens, whole, in every later one.

The files in data/v1 were written at format version 1. They are never regenerated.
"""

import json
import pathlib

import pytest

from opcov.model.reports import FORMAT_VERSION
from tests.support import cells

V1 = pathlib.Path(__file__).with_name("data") / "v1"


def holds(whole, part):
    """Tells whether `whole` has all of `part`, and at most some fields that came later."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", ["report.json", "baseline.json"])
def test_a_stored_report_opens_whole(opcov, name):
    stored = json.loads((V1 / name).read_bytes())
    assert holds(json.loads(opcov.ok("render", V1 / name, "--format=json")), stored)
    found = cells(opcov.ok("render", V1 / name, "--format=csv"))
    assert {op: (cell["state"], cell["versions"]) for (op, _), cell in found.items()} == {
        "Add": ("partial", "7+"),
        "Conv": ("registered", "1-10"),
        "If": ("waived", ""),
        "resnet": ("failing", ""),
    }


def test_a_stored_baseline_still_ratchets(opcov):
    assert "no change" in opcov.ok(
        "ratchet", V1 / "report.json", "--baseline", V1 / "baseline.json"
    )


def test_stored_waivers_still_waive(opcov):
    inputs = "--declared", opcov.write("ops.txt", "ai.onnx:If\n"), "--backend=cpu"
    assert opcov.cells(*inputs, "--waivers", V1 / "waivers.csv")["If", "cpu"]["state"] == "waived"


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"format_version": FORMAT_VERSION + 1, "new": 1}, "Upgrade rules_opcov"),
        ({"rows": []}, "it has no format version"),
        ({"format_version": 1, "rows": 3}, "rows"),
        ({"format_version": 1, "rows": [{"kind": 99}]}, "unknown state"),
        ({"format_version": 1, "backends": [{"counted": 10**30}]}, "counted"),
        ({"format_version": 1, "rows": [{"cells": [{}]}]}, "not one a backend"),
        ({"format_version": 1, "backends": [{"name": "a"}, {"name": "a"}]}, "have one name"),
    ],
)
def test_what_is_not_a_report_of_ours_is_refused(opcov, document, message):
    file = opcov.write("r.json", json.dumps(document))
    assert message in opcov.error("render", file)
    assert message in opcov.error("ratchet", V1 / "report.json", "--baseline", file)
