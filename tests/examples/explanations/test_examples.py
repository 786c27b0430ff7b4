"""In each example's report, what the page says of a cell is true of it."""

import pytest
from google.protobuf import json_format

from opcov.model import by_type
from opcov.model.reports import chosen_opset
from opcov.model.types import Spelling
from opcov.proto.report_pb2 import Counts, Report
from opcov.render import wording
from opcov.render.html import cell_looks
from tests.examples.explanations import facts
from tests.support import data


def name(path):
    return "/".join(path.parts[-2:])


@pytest.mark.parametrize("path", data("REPORTS"), ids=name)
def test_each_sentence_fits_its_cell(path):
    assert facts.check(json_format.Parse(path.read_text(), Report()))


@pytest.mark.parametrize("path", data("REPORTS"), ids=name)
def test_sharing_the_work_of_cells_changes_no_sentence(path):
    report = json_format.Parse(path.read_text(), Report())
    page, spelling, words = facts.matrix(report), Spelling(report.conventions), wording.of(report)
    if not cell_looks.has_parts(report):
        pytest.skip("it has no views by opset or by type")
    for row, shown in zip(report.rows, page["rows"], strict=True):
        chosen = chosen_opset(report, row.op.domain) or 0
        for column, (backend, cell) in enumerate(zip(report.backends, row.cells, strict=True)):
            setting = cell_looks.LookContext(words, row, backend, chosen, True)
            for opset, look in cell_looks.steps(setting, cell):
                assert facts.sentence(page, shown, column, opset)[1] == look.sentence
            taken = [(each, by_type.taken(each, row, spelling)) for each in cell.registrations]
            for element in ("float16", "int64") if taken or cell.tests else ():
                taking = [each for each, own in taken if element in own.named]
                silent = [each for each, own in taken if own.leaves_open(element)]
                counts = cell.by_type.get(element, Counts())
                line = cell_looks.of_type(setting, cell, taking, silent, counts)
                for opset, look in ((None, line.overall), *line.steps):
                    assert facts.sentence(page, shown, column, opset, element)[1] == look.sentence


@pytest.mark.parametrize("path", data("REPORTS"), ids=name)
def test_nothing_is_left_over_by_mistake(path):
    accounts = json_format.Parse(path.read_text(), Report()).accounts
    assert [each for account in accounts for each in account.leftovers if not each.intended] == []
