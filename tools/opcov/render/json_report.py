"""The whole report as JSON, which opcov can read back."""

import functools
import json
import re

from google.protobuf import json_format
from google.protobuf.message import Message

from opcov.proto.report_pb2 import Report

_CONTROL = re.compile(r"[\x80-\x9f]")


def render(report: Report) -> str:
    """Spells the message with every field that has no "absent" meaning, so `0` is never missing."""
    # Row by row, since a large report takes gigabytes as one tree of dicts.
    others = {field.name: value for field, value in report.ListFields() if field.name != "rows"}
    before, after = _in_full(Report(**others)).split('\n "rows": []')
    rows = ",".join(f"\n{_in_full(row)}".replace("\n", "\n  ") for row in report.rows)
    return f'{before}\n "rows": [{rows}\n ]{after}\n' if rows else f"{_in_full(report)}\n"


def _in_full(message: Message) -> str:
    value = json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
    text = json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False)
    # JSON allows these as they are, and a terminal would act on them.
    return text if text.isascii() else _CONTROL.sub(lambda found: json.dumps(found[0])[1:-1], text)


def render_by_row(report: Report) -> str:
    """Spells the message tersely, with a line for each row, to keep a stored copy's diffs small."""
    value = json_format.MessageToDict(report, preserving_proto_field_name=True)
    spell = functools.partial(json.dumps, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    rows = ",\n".join(map(spell, value.pop("rows", [])))
    return f'{spell(value)[:-1]},"rows":[\n{rows}\n]}}\n'
