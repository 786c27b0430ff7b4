"""The end-to-end example's page, against the arithmetic of its toy backends."""

import re

from tests.support import data


def test_the_tables():
    page = data("PAGE")[0].read_text(encoding="utf-8")
    rows = re.findall(r"^\| \[(\w+)\]\((?:\.\./){3}(\S+)\) \| (.) \| (.) \| (.) \|$", page, re.M)
    assert {name: "".join(marks) for name, _, *marks in rows} == {
        "add_test": "✓✓✓",
        "complex_test": "✗✗✗",
        "long_sum_test": "✓✗✓",
        "mean_test": "✓✓✗",
        "Compound": "✓✗\N{EN DASH}",
        "Linear": "✓✓\N{EN DASH}",
    }
    sources = {name: source.removeprefix("examples/e2e_suites/") for name, source, *_ in rows}
    assert sources["mean_test"] == "programs/mean_test.py"
    assert sources["Linear"] == "programs/models_test.py"
    assert re.findall("^## (.*)", page, re.M) == ["End-to-end tests", "Models"]
