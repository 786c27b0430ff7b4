"""Joins the conventions of several families, or of two reports."""

from collections.abc import Iterable

from opcov.proto.facts_pb2 import Conventions


def joined(several: Iterable[Conventions]) -> Conventions:
    """Returns conventions that hold all of these. Where they differ, the last decides."""
    whole = Conventions()
    for each in several:
        whole.MergeFrom(each)
    lists = whole.families, whole.domains, whole.constants, whole.element_types, whole.places
    for listed in lists:
        listed[:] = list(dict.fromkeys(listed))
    return whole
