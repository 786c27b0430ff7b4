"""The whole report as JSON, which opcov can read back."""

import json
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from opcov.model.errors import CONTROL
from opcov.proto.report_pb2 import Report


def render(report: Report) -> str:
    """Spells the message with every field that has no "absent" meaning, so `0` is never missing.

    Each cell is on a line of its own, which keeps the file small and its diffs readable.
    """
    # Row by row, since a large report takes gigabytes as one tree of dicts.
    others = {field.name: value for field, value in report.ListFields() if field.name != "rows"}
    rest = _in_full(Report(**others))
    for backend in rest["backends"]:
        if "verified" not in backend:
            del backend["verified_by_type"]
    before, after = _spell(rest, indent=1).split('\n "rows": []')
    rows = ",".join(_row(_in_full(row)) for row in report.rows)
    return f'{before}\n "rows": [{rows}\n ]{after}\n'


def _row(row: dict[str, Any]) -> str:
    cells = ",".join(f"\n   {_spell(_less_empty_parts(cell))}" for cell in row.pop("cells"))
    return f'\n  {_spell(row)[:-1]},"cells":[{cells}]}}'


def _less_empty_parts(cell: dict[str, Any]) -> dict[str, Any]:
    """Most reports have no axes or probes, and need not say so of each cell and case."""
    if not cell["by_axes"]:
        del cell["by_axes"], cell["fails_with"]
    for field in ("combinations", "lenders"):
        if not cell[field]:
            del cell[field]
    for case in (case for run in cell["tests"] for case in run["cases"] if not case["axes"]):
        del case["axes"]
    parts = [*cell["by_type"].values(), *cell["by_opset"].values()]
    parts += (each["counts"] for each in cell.get("by_axes", ()) if "counts" in each)
    for counts in parts:
        parts += counts["by_opset"].values()
        if not counts["by_opset"]:
            del counts["by_opset"]
    return cell


def _in_full(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def _spell(value: object, indent: int | None = None) -> str:
    separators = (",", ": " if indent else ":")
    text = json.dumps(
        value, indent=indent, separators=separators, sort_keys=True, ensure_ascii=False
    )
    # JSON allows these as they are, and a terminal would act on them.
    return text if text.isascii() else CONTROL.sub(lambda found: json.dumps(found[0])[1:-1], text)


def render_by_row(report: Report) -> str:
    """Spells the message tersely, with a line for each row, to keep a stored copy's diffs small."""
    value = json_format.MessageToDict(report, preserving_proto_field_name=True)
    rows = ",\n".join(map(_spell, value.pop("rows", [])))
    return f'{_spell(value)[:-1]},"rows":[\n{rows}\n]}}\n'
