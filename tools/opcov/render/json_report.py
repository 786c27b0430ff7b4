"""The whole report as JSON, which opcov can read back."""

import functools
import json

from google.protobuf import json_format

from opcov.proto.report_pb2 import Report


def render(report: Report) -> str:
    """Spells the message with every field that has no "absent" meaning, so `0` is never missing."""
    value = json_format.MessageToDict(
        report, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
    return json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def render_by_row(report: Report) -> str:
    """Spells the message tersely, with a line for each row, to keep a stored copy's diffs small."""
    value = json_format.MessageToDict(report, preserving_proto_field_name=True)
    spell = functools.partial(json.dumps, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    rows = ",\n".join(map(spell, value.pop("rows", [])))
    return f'{spell(value)[:-1]},"rows":[\n{rows}\n]}}\n'
