"""In each example's report, what the page says of a cell is true of it."""

import pytest
from google.protobuf import json_format

from opcov.proto.report_pb2 import Report
from tests.examples.explanations import facts
from tests.support import data


@pytest.mark.parametrize("path", data("REPORTS"), ids=lambda path: "/".join(path.parts[-2:]))
def test_each_sentence_fits_its_cell(path):
    assert facts.check(json_format.Parse(path.read_text(), Report()))
