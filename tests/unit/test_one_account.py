"""The same cases give the same cells and accounts, by whatever road they come."""

import collections
import csv
import io
import itertools
import json
import random
from typing import NamedTuple

import pytest

from tests.unit.samples import junit, model

DECLARED = ["Add", "Mul", "Exp"]
# A list has no columns, so its names spell out what a table's columns say.
PATTERN = (
    r"--name-pattern=^check(?:_(?P<op>[A-Z][a-z]+))?(?:_(?P<type>f\d+))?(?:_v(?P<opset>\d+))?"
    r"(?:_(?P<layout>tile|row))?"
)
ROLES = {"passed": "passing", "failed": "failing", "skipped": "skipped"}
CHILDREN = {"passed": "", "failed": "<failure/>", "skipped": "<skipped/>"}
OF_A_CELL = (
    "state passed failed skipped by_type by_opset by_axes fails_for fails_with fails_at indirect "
    "passed_ids unpassed_ids"
).split()


class Case(NamedTuple):
    backend: str
    name: str
    keys: dict
    outcome: str
    device: str


def random_cases(chance, records):
    """Each op or record has a few variants. With devices, each variant runs on two."""
    kinds = [(f"test_{name}", {}) for name in records]
    variants = itertools.product(
        # Nothing declares Svd, and some cases name no op.
        [*DECLARED, "Svd"] if records else [*DECLARED, "Svd", ""],
        ["", "f16", "f32"],
        ["", "13", "18"],
        ["", "tile", "row"],
    )
    for op, dtype, opset, layout in chance.sample(list(variants), 12):
        name = "_".join(filter(None, ("check", op, dtype, opset and f"v{opset}", layout)))
        keys = {"op": op, "type": dtype, "opset": opset, "layout": layout}
        kinds.append((name, {key: value for key, value in keys.items() if value}))
    cases = []
    for backend in chance.sample(["ort", "Apple GPU", "mine"], 2):
        devices = chance.choice([[""], ["cpu", "cuda"], ["cpu", "mps"]])
        for (name, keys), device in itertools.product(chance.sample(kinds, 9), devices):
            outcome = chance.choice(["passed", "passed", "failed", "skipped"])
            cases.append(Case(backend, f"{name}_{device}".rstrip("_"), keys, outcome, device))
    return cases


def as_junit(opcov, stem, cases):
    def element(case):
        keys = {**case.keys, "backend": case.backend}
        own = "".join(f'<property name="{key}" value="{keys[key]}"/>' for key in keys)
        inner = f"<properties>{own}</properties>{CHILDREN[case.outcome]}"
        return f'<testcase name="{case.name}">{inner}</testcase>'

    text = f"<testsuite>{''.join(map(element, cases))}</testsuite>"
    return [f"--results={opcov.write(f'{stem}.xml', text)}"]


def as_table(opcov, stem, cases):
    text = io.StringIO()
    writer = csv.DictWriter(text, ["name", "backend", "op", "type", "opset", "layout", "outcome"])
    writer.writeheader()
    for case in cases:
        writer.writerow(dict(case.keys, name=case.name, backend=case.backend, outcome=case.outcome))
    return [f"--results={opcov.write(f'{stem}.csv', text.getvalue())}"]


def as_lists(opcov, stem, cases):
    lists = collections.defaultdict(str)
    for case in cases:
        lists[ROLES[case.outcome], case.backend] += f"{case.name}\n"
    return [
        f"--{role}={backend}={opcov.write(f'{stem}/{role}/{backend}.txt', text)}"
        for (role, backend), text in lists.items()
    ]


def report(opcov, *flags):
    return json.loads(opcov.ok("report", "--declared=ops.txt", *flags, "--format=json"))


def cells_and_accounts(found):
    cells = {
        (row["op"]["name"], cell["backend"]): {field: cell.get(field) for field in OF_A_CELL}
        for row in found["rows"]
        for cell in row["cells"]
        if row["kind"] != "TEST" and cell["backend"] != "other"
    }
    counts = collections.Counter()
    for account in found["accounts"]:
        if account["unit"] in ("case", "test") and "unrelated" not in account["input"]:
            counts.update(read=account["read"], landed=account["landed"])
            counts.update({each["problem"]: each["count"] for each in account["leftovers"]})
    return cells, counts


@pytest.mark.parametrize("seed", range(12))
def test_every_road_gives_the_same_cells_and_accounts(opcov, seed):
    chance = random.Random(seed)
    opcov.write("ops.txt", "\n".join(DECLARED))
    records = {"add": ["Add"], "mul": ["Mul"], "both": ["Mul", "Exp"]} if seed % 2 else {}
    for name, ops in records.items():
        opcov.write(f"models/test_{name}/model.onnx", model(*ops))
    common = ["--records=models"] if records else []
    cases = random_cases(chance, records)
    expected = cells_and_accounts(report(opcov, *common, *as_table(opcov, "all", cases)))
    assert expected[1]["read"] == len(cases)
    assert sum(cell["failed"] for (op, _), cell in expected[0].items() if op == "Add") == sum(
        case.outcome == "failed" and ("Add" in case.name or "add" in case.name) for case in cases
    )

    unrelated = [
        f"--passing=other={opcov.write('unrelated.txt', '//t:s__op__Add')}",
        f"--results=other={opcov.write('unrelated.xml', junit(['s__op__Mul']))}",
    ]
    for number, roads in enumerate([[as_junit], [as_table], [as_junit, as_table], [as_lists]] * 2):
        chance.shuffle(cases)
        files = chance.randint(1, 3)
        flags = [chance.choice(unrelated)] if number >= 4 else []
        for part in range(files):
            flags += chance.choice(roads)(opcov, f"{number}-{part}", cases[part::files])
        chance.shuffle(flags)
        if roads == [as_lists]:
            flags.insert(0, PATTERN)
        assert cells_and_accounts(report(opcov, *common, *flags)) == expected, flags


@pytest.mark.parametrize("road", [as_junit, as_table])
def test_many_cases_of_one_file_are_one_test(opcov, road):
    opcov.write("ops.txt", "Add")
    many = [Case("ort", f"t{n}", {"op": "Add"}, "passed" if n else "failed", "") for n in range(11)]
    few = [Case("ort", name, {"op": "Add"}, "passed", "") for name in ("a", "b")]
    flags = [*road(opcov, "many", many), *road(opcov, "few", few)]
    tests = report(opcov, *flags)["rows"][0]["cells"][0]["tests"]
    assert [(test["label"], test["passed"], test["failed_cases"]) for test in tests] == [
        ("a", 1, []),
        ("b", 1, []),
        (flags[0].removeprefix("--results="), 10, ["t0"]),
    ]


@pytest.mark.parametrize(
    ("values", "causes"),
    [(("1", "2"), ["n=2"]), (("1", "1x2"), ["n=1x2"]), (("big", "12 ms"), [])],
)
def test_a_column_is_an_axis_in_all_files_or_in_none(opcov, values, causes):
    opcov.write("ops.txt", "Add")
    header = "name,op,n,outcome\n"
    # Without an axis, one name in two files would be two runs of one case.
    names = "tt" if causes else "tu"
    rows = [f"{names[0]},Add,{values[0]},passed\n", f"{names[1]},Add,{values[1]},failed\n"]
    whole = report(opcov, f"--results=cpu={opcov.write('all.csv', header + ''.join(rows))}")
    flags = [f"--results=cpu={opcov.write(f'{n}.csv', header + r)}" for n, r in enumerate(rows)]
    cells, _ = found = cells_and_accounts(report(opcov, *flags))
    assert found == cells_and_accounts(whole)
    assert cells["Add", "cpu"]["state"] == "PARTIAL"
    failing = [each for each in cells["Add", "cpu"]["by_axes"] or () if each["counts"]["failed"]]
    assert [f"n={each['axes']['n']}" for each in failing] == causes


def test_a_number_that_differs_only_between_backends_is_no_axis(opcov):
    opcov.write("ops.txt", "Add")
    opcov.write("cpu.csv", "name,op,n,outcome\nt,Add,1,passed")
    opcov.write("gpu.csv", "name,op,n,outcome\nt,Add,2,passed")
    flags = "--results=cpu=cpu.csv", "--results=gpu=gpu.csv"
    assert not any(cell.get("by_axes") for cell in report(opcov, *flags)["rows"][0]["cells"])
