"""Reading JSON, with the line of each value."""

from opcov.syntax.json_text import StringLines, commented, document, objects, to_message

__all__ = ["StringLines", "commented", "document", "objects", "to_message"]
