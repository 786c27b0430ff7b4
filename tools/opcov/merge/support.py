"""What a backend's registrations cover of one op."""

from collections.abc import Sequence

from opcov.merge.catalog import Catalog, Declared
from opcov.model import types, versions
from opcov.model.ops import OpKey
from opcov.model.reach import covered
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Cell


def add_support(
    cell: Cell, key: OpKey, registrations: Sequence[Registration], catalog: Catalog
) -> bool:
    """Fills in what a cell says of registrations, and tells whether any of them covers it."""
    declared = catalog.declared.get(key) or Declared()
    sinces = list(declared.schemas)
    chosen = catalog.chosen_opset(key)
    schema = declared.schema_at(chosen or OPEN)
    cell.function = declared.function or bool(schema and schema.function)
    if not registrations:
        return False

    covering = []
    spans: list[Span] = []
    for registration in registrations:
        if registration.kind == Registration.UNLISTED:
            continue
        cell.registrations.append(registration)
        own = covered(registration, sinces) if registration.HasField("versions") else None
        if own is None or (versions.contains(own, chosen) if chosen else own):
            covering.append(registration)
        spans.extend(own or ())
    spans = [span for span in versions.join(spans) if not chosen or span[0] <= chosen <= span[1]]

    cell.versions.extend(map(versions.to_range, spans))
    cell.types.extend(types.distinct(whole for found in covering for whole in found.types))
    cell.builtin = any(found.kind == Registration.BUILTIN for found in covering)
    cell.conditions.extend(
        sorted({condition.text for found in covering for condition in found.conditions})
    )
    cell.behind = bool(
        covering
        and sinces
        and not chosen
        and all(found.HasField("versions") for found in covering)
        and not versions.contains(spans, catalog.newest[key.domain])
    )
    cell.registered = bool(covering) and not cell.behind
    return bool(covering)
