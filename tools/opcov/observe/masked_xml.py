"""Copies a test's XML, less its secrets and home folders."""

import io
import xml.sax
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from opcov.model import masking
from opcov.model.masker import Masker


def masked_xml(data: bytes, masker: Masker) -> bytes:
    """Returns XML that says the same of each case. Comments are left out."""
    copy = io.BytesIO()
    xml.sax.parseString(data.lstrip(), _MaskingWriter(copy, masker))
    return copy.getvalue()


class _MaskingWriter(XMLGenerator):
    def __init__(self, copy: io.BytesIO, masker: Masker) -> None:
        super().__init__(copy, "utf-8", short_empty_elements=True)
        self._masker = masker
        # The parser gives a text in pieces, and a secret can lie across two.
        self._pieces: list[str] = []
        self._property = ""

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self._write_text()
        self._property = attrs.get("name", "") if name == "property" else ""
        kept = {key: self._attribute(key, value) for key, value in attrs.items()}
        super().startElement(name, AttributesImpl(kept))

    def endElement(self, name: str) -> None:
        self._write_text()
        self._property = ""
        super().endElement(name)

    def characters(self, content: str) -> None:
        self._pieces.append(content)

    def processingInstruction(self, target: str, data: str) -> None:
        """Leaves it out."""

    def _attribute(self, key: str, value: str) -> str:
        if key == "message":
            return masking.masked(masking.without_colours(value))
        return self._masker.name(value, self._property if key == "value" else key)

    def _write_text(self) -> None:
        if self._pieces:
            text = masking.without_colours("".join(self._pieces))
            super().characters(masking.masked_value(self._property, text))
            self._pieces.clear()
