"""A small report that the tests share, and ways to read the matrix of a page."""

from google.protobuf import json_format

from opcov.proto.report_pb2 import Report

INPUTS = {
    "ops.json": """{"declarations": [
        {"op": {"domain": "ai.onnx", "name": "Add"}, "schemas": [{"since": 1}, {"since": 7}]},
        {"op": {"domain": "ai.onnx", "name": "Conv"}, "schemas": [{"since": 1}, {"since": 11}]},
        {"op": {"domain": "ai.onnx", "name": "Erf"}, "schemas": [{"since": 9}]},
        {"op": {"domain": "ai.onnx", "name": "Gelu"}, "schemas": [{"since": 12, "function": true}]},
        {"op": {"domain": "ai.onnx.ml", "name": "Scaler"}, "schemas": [{"since": 1}]}]}""",
    "kernels.csv": """op,domain,backend,start,end,types
Add,ai.onnx,cpu,1,6,float
Add,ai.onnx,cpu,7,,float;MLFloat16
Add,ai.onnx,gpu,7,,float
Conv,ai.onnx,cpu,1,10,float
Conv,ai.onnx,cpu,11,,float
Conv,ai.onnx,gpu,1,,half
Erf,ai.onnx,cpu,9,,float
Erf,ai.onnx,gpu,9,10,float
Scaler,ai.onnx.ml,cpu,1,,double
Fused,com.example,gpu,1,,float
""",
    "passing.txt": """//t:s__op__Add__backend__cpu
//t:s__op__Add__backend__gpu
//t:s__op__Add__backend__npu
//t:s__op__Erf__backend__cpu
//t:s__op__Erf__backend__gpu
//t:models__bert__backend__cpu
""",
    "failing.txt": "//t:s_failing__op__Conv__backend__cpu\n",
}


def sample(opcov, *flags):
    """Merges `INPUTS`. An open end covers one schema, and the backend npu has only a test."""
    inputs = """--declared=ops.json --kernels=kernels.csv --open-end=this-schema
        --passing=passing.txt --failing=failing.txt"""
    return merged(opcov, INPUTS, *inputs.split(), *flags)


def merged(opcov, files, *flags):
    """Returns the report of some files."""
    for name, content in files.items():
        opcov.write(name, content)
    return json_format.Parse(opcov.ok("report", *flags, "--format=json"), Report())


def large():
    report = Report(format_version=1, backends=[{"name": f"b{n}"} for n in range(20)])
    cells = [{"backend": backend.name} for backend in report.backends]
    for number in range(300):
        report.rows.add(op={"name": f"Op{number}"}, cells=cells)
    return report


def names(page):
    return page.texts("[role=rowheader] b")


def cell(page, name, column):
    """Returns the selector of a cell, given its row's name and its place among the backends."""
    indices = page.each("#body [role=row]", "e.ariaRowIndex")
    index = indices[names(page).index(name)]
    return f'[aria-rowindex="{index}"] [aria-colindex="{column + 2}"]'


def states(page):
    """Returns the state that each cell shows, by row."""
    script = "[...e.querySelectorAll('.state')].map(state => state.lastChild.data).join(' ')"
    return dict(zip(names(page), page.each("#body [role=row]", script), strict=True))


def sections(page):
    """Returns the entries of each list in the open cell's details."""
    script = """[e.firstChild.textContent, [...e.querySelectorAll('.items > li')]
                 .map(item => item.innerText.trim().split(/\\s+/).join(' '))]"""
    return {heading: items for heading, items in page.each("#details section", script) if items}


def tick(page, menu, *labels):
    """Opens a menu, clicks some of its boxes and closes it."""
    page.click(f"#{menu} summary")
    offered = page.each(f"#{menu} label", "e.lastChild.lastChild.textContent")
    for label in labels:
        page.click(f"#{menu} label:nth-child({offered.index(label) + 1})")
    page.press("Escape")


def is_on_top(page, selector):
    """Tells whether an element's corners are on the screen, with nothing over them."""
    return page.one(
        selector,
        """(box => [[box.left + 4, box.top + 4], [box.right - 4, box.bottom - 4]]
             .every(at => e.contains(document.elementFromPoint(...at)))
           )(e.getBoundingClientRect())""",
    )


def focused(page):
    """Returns the row's name and the column's number of the cell that has the focus."""
    return tuple(
        page.one("#body :focus", "[e.parentElement.querySelector('b').innerText, +e.ariaColIndex]")
    )
