"""The example's pages, against the tables that the npm packages publish."""

import re

from tests.support import data

# The packaged WebGPU table is made from the C++ registrations, which have these beyond the map.
RUN_IN_CPP = {"Flatten", "If", "Reshape", "Shape", "Squeeze", "Unsqueeze"}
COPY_NODES = {"MemcpyFromHost", "MemcpyToHost"}
MODES_OF_OTHER_OPS = {"SimplifiedLayerNormalization", "SkipSimplifiedLayerNormalization"}


def tables(variable):
    """Returns each table of a page, as the cells of each op."""
    text = data(variable)[0].read_text(encoding="utf-8").replace("/blob/master/", "/blob/main/")
    found = []
    for block in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines()[2:])
        found.append({re.search(r"[\w.:]+", op.replace("\\", ""))[0]: cells for op, *cells in rows})
    return found


def test_all_onnxjs_cells_equal_the_published_ones_with_their_links():
    [published] = tables("ONNXJS_PUBLISHED")
    assert sum(map(len, published.values())) == 486
    assert list(tables("ONNXJS")[0].items()) == list(published.items())


def test_all_webgl_rows_equal_the_published_ones_with_their_links():
    [published] = tables("WEBGL_PUBLISHED")
    assert len(published) == 202
    assert [(op, cells[:1]) for op, cells in tables("WEB")[0].items()] == list(published.items())


def test_webgl_rules_that_the_published_table_drops_are_shown():
    undeclared = tables("WEB")[1]
    assert {op: webgl for op, (webgl, _) in undeclared.items() if webgl} == {
        "ImageScaler": "1+",
        "com.microsoft:FusedConv": "1+",
    }


def test_the_published_webgpu_table_is_the_map_and_ten_known_ops():
    [published] = tables("WEBGPU_PUBLISHED")
    declared, undeclared = tables("WEB")
    ours = {op: webgpu for op, (_, webgpu) in (declared | undeclared).items() if webgpu}
    built_in = {op for op, cell in ours.items() if cell == "built in"}
    in_map = {op.removeprefix("com.microsoft:") for op in ours.keys() - built_in}
    assert len(in_map) == 98
    assert built_in == RUN_IN_CPP
    assert published.keys() ^ in_map == RUN_IN_CPP | COPY_NODES | MODES_OF_OTHER_OPS


def test_webgpu_is_credited_with_no_version_and_no_vendor_namesake():
    [published] = tables("WEBGPU_PUBLISHED")
    ours = {op: webgpu for op, (_, webgpu) in tables("WEB")[0].items() if webgpu}
    assert set(ours.values()) == {"✓ versions unknown", "built in"}
    assert [op for op in ours if "ai.onnx(" not in published[op][0]] == []
