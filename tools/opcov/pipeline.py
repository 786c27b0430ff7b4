"""The one way from the facts of each file to a report."""

from collections.abc import Iterable

from opcov.inputs.registry import Registry
from opcov.merge.report import merge
from opcov.merge.rows import Rows
from opcov.model.masker import mask_settings
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Report, Settings


def make_report(parts: Iterable[Facts], registry: Registry, settings: Settings) -> Report:
    """Links and merges some facts, which are read as they are asked for."""
    mask_settings(settings)
    # No name here holds the facts or the rows, so that each is freed when the next step is done.
    return merge(
        Rows(_linked(parts, registry, settings), settings, registry.devices), registry.conventions
    )


def _linked(parts: Iterable[Facts], registry: Registry, settings: Settings) -> Facts:
    # A message takes many times the memory of its bytes, so each part is freed before they join.
    facts = Facts.FromString(b"".join(map(Facts.SerializeToString, parts)))
    registry.link(facts, settings)
    return facts
