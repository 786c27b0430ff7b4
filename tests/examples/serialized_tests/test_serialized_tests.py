"""The example's report, against what is known of the torch 1.4.0 wheel."""

import json
import re

import pytest

from tests.support import data

MARKER = b"CAFFE2_PLEASE_ADD_OPERATOR_SCHEMA_FOR_"
PRIVATE = {"rnn_internal_accumulate_gradient_input", "rnn_internal_apply_link"}


@pytest.fixture(scope="module")
def page():
    return data("PAGE")[0].read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def lists(page):
    folds = re.findall(r"<summary>(.*?) \(\d+\)</summary>(.*?)</details>", page, re.DOTALL)
    return {title: set(re.findall(r"^- (\w+)", body, re.MULTILINE)) for title, body in folds}


def test_155_zips_use_219_operators():
    rows = json.loads(data("JSON")[0].read_bytes())["rows"]
    records = [row["cells"][0].get("records", []) for row in rows]
    assert len({name for names in records for name in names}) == 155
    assert sum(map(bool, records)) == 219


def test_the_page_names_all_219_with_gradients(lists):
    assert len(lists["Covered"]) == 219
    assert "Not in the op list" not in lists
    assert {"Acos", "AcosGradient", "DropoutGrad"} <= lists["Covered"]
    assert {"Abs", "Add", "MaxPool"} <= lists["Not covered"]


def test_the_op_list_is_the_schemas_of_the_library_and_of_the_zips_less_the_private(lists):
    # A mangled name starts with its length, which tells where it ends.
    symbols = re.findall(rb"_ZN6caffe2(\d+)(%b\w+)" % MARKER, data("LIBRARY")[0].read_bytes())
    schemas = {name[len(MARKER) : int(size)].decode() for size, name in symbols}
    assert schemas > PRIVATE
    assert lists["Not covered"] == schemas - lists["Covered"] - PRIVATE


def test_the_summary_counts_only_listed_operators(page, lists):
    covered, uncovered = len(lists["Covered"]), len(lists["Not covered"])
    assert f"**{covered}/{covered + uncovered} (" in page
