"""Files that opcov wrote itself: facts, and reports."""

import base64
from collections.abc import Iterable
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message

from opcov.model import coverage, framing, shares
from opcov.model.masker import Masker, mask_report
from opcov.model.options import Options
from opcov.model.reports import FORMAT_VERSION, version_of
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, OptionUse
from opcov.proto.report_pb2 import Evidence, Report, Row, State

_Message = TypeVar("_Message", bound=Message)

_REMEDY = "Write it again with `opcov report --format json`."
_EXTRACT = "Write it again with `opcov extract`."


def facts_file(parts: Iterable[Facts]) -> tuple[bytes, list[OptionUse]]:
    """Returns the file that holds some facts, and what is known so far of their options' use."""
    # Serialized messages that follow one another read as one.
    serialized = []
    uses: list[OptionUse] = []
    deferred = False
    for facts in parts:
        serialized.append(facts.SerializeToString(deterministic=True))
        uses += facts.option_uses
        deferred = deferred or bool(facts.deferred)
    if deferred:
        # An option may yet match what a linker makes.
        for use in uses:
            use.effect = OptionUse.USED if use.effect else OptionUse.NOT_TAKEN
    return framing.frame(b"".join(serialized), framing.FACTS), uses


def read(source: Source, options: Options) -> Facts:
    """Reads what `opcov extract` wrote, or a `Facts` that a user's rule serialized."""
    if source.data().startswith(framing.FACTS):
        data = _unframed(source, framing.FACTS, _EXTRACT)
        return _parse(source, data, Facts, "a file of facts", _EXTRACT)
    remedy = f"{_EXTRACT} A saved report goes to `opcov render`."
    facts = _parse(source, source.data(), Facts, "a file of facts", remedy)
    size = facts.ByteSize()
    facts.DiscardUnknownFields()
    if not size or facts.ByteSize() < size:
        problem = "this is not a file of facts, or another release of opcov wrote it"
        raise source.error(0, problem, remedy)
    Masker().mask(facts)
    return facts


def read_report(source: Source) -> Report:
    """Reads a report: binary if its name ends in `.pb`, and otherwise JSON."""
    binary = source.path.suffix == ".pb"
    states_length = binary and source.data().startswith(framing.REPORT)
    if binary:
        data = _unframed(source, framing.REPORT, _REMEDY) if states_length else source.data()
        report = _parse(source, data, Report, "an opcov report", _REMEDY)
        _check_version(source, report.format_version)
    else:
        report = _from_json(source)
    _check_rows(source, report)
    if binary and not states_length:
        _check_totals(source, report)
    if not (own := report.conventions).places:
        # Release 0.1.0 recorded no conventions, and knew only these. 0.2.0 recorded no places.
        from opcov.families.onnx import ONNX

        if not report.HasField("conventions"):
            own.CopyFrom(ONNX)
        elif set(ONNX.families) <= set(own.families):
            own.places.extend(ONNX.places)
    for backend in report.backends:
        # Release 0.2.0 recorded this only as a trait.
        if device := backend.traits.get("fallback_device"):
            backend.falls_back_to = device
        if runtime := backend.traits.get("runtime"):
            # Earlier releases left these for `opcov check` to infer.
            from opcov.families.onnx import cast_traits

            backend.traits.update(cast_traits(runtime, backend.name))
    mask_report(report)
    if report.format_version == 1:
        _part_claims_from_passes(report)
    return report


def _part_claims_from_passes(report: Report) -> None:
    """Version 1 called an op passing if a table of claims did."""
    for column, backend in enumerate(report.backends):
        if backend.claims:
            for cell in (row.cells[column] for row in report.rows):
                if cell.state == State.PASSING and coverage.is_only_claimed(cell, backend):
                    cell.state = State.CLAIMED
            totals = shares.totals_of(report)[column]
            backend.passing, backend.claimed = totals.passing, totals.claimed
            report.format_version = version_of(report)


def _unframed(source: Source, tag: bytes, remedy: str) -> bytes:
    try:
        return framing.unframe(source.data(), tag)
    except ValueError as error:
        raise source.error(0, "the file is cut short", remedy) from error


def _parse(source: Source, data: bytes, kind: type[_Message], what: str, remedy: str) -> _Message:
    try:
        return kind.FromString(data)
    except DecodeError as error:
        raise source.error(0, f"this is not {what}", remedy) from error


def _from_json(source: Source) -> Report:
    # No action reads JSON, and every one would pay for the import.
    from opcov.syntax import json_text

    document = json_text.document(source, _REMEDY)
    _check_version(source, document.get("format_version"))
    try:
        # The constructor is many times faster, and takes nearly all that we write.
        return Report(**_decoded(document))
    except (AttributeError, OverflowError, TypeError, ValueError):
        document = json_text.document(source, _REMEDY)
        if unknown := _take_unknown(document, Report.DESCRIPTOR):
            source.warn(
                0,
                f"passing over fields that this opcov does not know: {', '.join(sorted(unknown))}",
                "If a later release wrote them, upgrade rules_opcov to see them.",
            )
        return json_text.to_message(source, document, Report(), _REMEDY)


def _decoded(report: dict[str, Any]) -> dict[str, Any]:
    """Changes what JSON can hold only as text: bytes, and the numbers that are keys."""
    cells = (cell for row in report.get("rows", ()) for cell in row.get("cells", ()))
    for message in (report.get("conventions", {}), *cells):
        for field in ("passed_ids", "unpassed_ids"):
            if field in message:
                message[field] = base64.b64decode(message[field], validate=True)
        for field in ("by_opset", "op_numbers"):
            if message.get(field):
                message[field] = {int(key): value for key, value in message[field].items()}
    return report


def _take_unknown(value: Any, message: Any) -> set[str]:
    """Protobuf could pass over these itself, but would then take any unknown state for UNKNOWN."""
    unknown = set()
    for each in value if isinstance(value, list) else [value]:
        for key in list(each) if isinstance(each, dict) else ():
            field = message.fields_by_name.get(key) or message.fields_by_camelcase_name.get(key)
            if not field:
                unknown.add(key)
                del each[key]
            elif field.message_type and not field.message_type.GetOptions().map_entry:
                unknown |= _take_unknown(each[key], field.message_type)
    return unknown


def _check_totals(source: Source, report: Report) -> None:
    """A binary report that does not state its length can have lost rows, which its totals show."""
    counted = [totals.counted for totals in shares.totals_of(report)]
    if not report.rows or counted != [backend.counted for backend in report.backends]:
        raise source.error(0, "the file is cut short: it has fewer rows than it counts", _REMEDY)


def _check_rows(source: Source, report: Report) -> None:
    columns = [backend.name for backend in report.backends]
    if len(set(columns)) < len(columns):
        raise source.error(0, "two backends have one name", _REMEDY)
    kinds, states, evidence = (set(enum.values()) for enum in (Row.Kind, State, Evidence))
    for row in report.rows:
        if [cell.backend for cell in row.cells] != columns:
            raise source.error(0, f"the cells of {row.op.name} are not one a backend", _REMEDY)
        if row.kind not in kinds or any(
            cell.state not in states or cell.evidence not in evidence for cell in row.cells
        ):
            raise source.error(0, f"the row of {row.op.name} has an unknown state", _REMEDY)


def _check_version(source: Source, version: object) -> None:
    if not isinstance(version, int) or version < 1:
        raise source.error(0, "this is not an opcov report: it has no format version", _REMEDY)
    if version > FORMAT_VERSION:
        raise source.error(
            0,
            f"the report has format version {version}, and this opcov reads up to {FORMAT_VERSION}",
            "Upgrade rules_opcov.",
        )
