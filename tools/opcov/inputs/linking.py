"""Lets a family finish the facts that depend on several files, each of which was read alone."""

import collections

from opcov.inputs.registry import Registry
from opcov.model.errors import InputError
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Settings


def link(facts: Facts, registry: Registry, settings: Settings) -> None:
    """Calls each linker that some facts name, with their data."""
    data = collections.defaultdict(set)
    for each in facts.deferred:
        data[each.linker].add(each.data)
    del facts.deferred[:]
    for name in sorted(data):
        if name not in registry.linkers:
            raise InputError("opcov", f"some facts need the linker {name}", "Extract them again.")
        registry.linkers[name](facts, sorted(data[name]), settings)
