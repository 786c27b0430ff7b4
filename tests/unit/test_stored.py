"""What users stored with a release opens, whole, in every later one.

The files in data/v1 are of the first release. Those in data/v1_with_cases have the same format
version, and the fields that came after it, beside their inputs. None is ever regenerated.
"""

import json
import pathlib

import pytest

from opcov.model.reports import FORMAT_VERSION
from tests.support import cells

V1 = pathlib.Path(__file__).with_name("data") / "v1"
WITH_CASES = V1.with_name("v1_with_cases")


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


def test_a_stored_report_on_onnx_still_tells_places_from_data(opcov):
    opcov.write("r.json", '{"format_version": 1, "conventions": {"families": ["onnx"]}}')
    opened = json.loads(opcov.ok("render", "r.json", "--format=json"))
    assert "roi" in opened["conventions"]["places"]


def test_a_stored_baseline_still_ratchets(opcov):
    assert "no change" in opcov.ok(
        "ratchet", V1 / "report.json", "--baseline", V1 / "baseline.json"
    )


@pytest.mark.parametrize("name", ["report.json", "report.pb"])
def test_a_stored_report_keeps_its_cases(opcov, name):
    stored = json.loads((WITH_CASES / "report.json").read_bytes())
    assert holds(json.loads(opcov.ok("render", WITH_CASES / name, "--format=json")), stored)
    page = opcov.ok("render", WITH_CASES / name)
    assert "fails for float16 only" in page and "| Add | overflow |" in page


def test_a_stored_baseline_still_knows_each_case(opcov):
    for name in ("ops.csv", "kernels.csv", "results.xml"):
        opcov.write(name, (WITH_CASES / name).read_bytes())
    inputs = "--declared=ops.csv", "--kernels=cpu=kernels.csv", "--open-end=this-schema"
    inputs += ("--results=cpu=results.xml",)
    ratchet = "ratchet", "r.json", "--baseline", WITH_CASES / "baseline.json"
    opcov.ok("report", *inputs, "--output=r.json")
    assert "no change" in opcov.ok(*ratchet)
    assert opcov("lint", *inputs).code == 1
    opcov.ok("lint", *inputs, "--known-findings", WITH_CASES / "known_findings.csv")

    # One case is mended and the other breaks, so the counts stay.
    xml = (WITH_CASES / "results.xml").read_text("utf-8")
    opcov.write(
        "results.xml", xml.replace("f32", "x").replace("f16", "f32").replace("[x]", "[f16]")
    )
    opcov.ok("report", *inputs, "--output=r.json")
    assert opcov(*ratchet).code == 1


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


def test_what_we_write_is_read_the_quick_way(opcov, monkeypatch):
    monkeypatch.delattr("opcov.syntax.json_text.to_message")
    for name in ("report.json", "baseline.json"):
        assert "partial" in opcov.ok("render", WITH_CASES / name)
