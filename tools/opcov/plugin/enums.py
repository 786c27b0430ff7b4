"""Reading enums, in the languages that ops are listed in."""

from opcov.syntax.enums import find
from opcov.syntax.enums.names import Enum, Member, link, parts, sighting

__all__ = ["Enum", "Member", "find", "link", "parts", "sighting"]
