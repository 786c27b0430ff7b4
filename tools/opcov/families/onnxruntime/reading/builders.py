"""Reads the ops that a provider which compiles graphs has builders for."""

import re
from collections.abc import Iterator

from opcov.families.onnxruntime.reading.kernels import NAME_THE_BACKEND
from opcov.families.onnxruntime.reading.outline import Outline
from opcov.families.onnxruntime.units import Unit
from opcov.plugin import Facts, Op
from opcov.plugin.c import conditions, unmask

_WORDS = ("OpBuilder", "_OP_BUILDER", "SupportedOp", "_ops_map_")
_STRING = r'"([^\x00-\x7f]*)'
_CALL = re.compile(
    r"(?:Create\w+OpBuilder|_OP_BUILDER|_ops_map_\s*\.\s*emplace)"
    rf"\s*\(\s*(?:std::make_pair\s*\(\s*)?(?:{_STRING}|(?!const\b|std::string)(?=\w))"
)
_LIST = re.compile(r"<\s*SupportedOp\s*>\s*\w+\s*=?\s*\{")
_ROW = re.compile(r"\{\s*" + _STRING + r"\s*,\s*\w")
_FOLDER = re.compile(r"(?:^|/)providers/(\w+)/")
_NAMESPACE = re.compile(r"\bnamespace\s+(?:onnxruntime\s*::\s*)?(?!onnxruntime\b)(\w+)")


def add(facts: Facts, unit: Unit, outline: Outline) -> None:
    """Adds a registration for each name. It has no domain, since builders go by name alone."""
    text, source = outline.text, outline.code.source
    if not any(word in text for word in _WORDS):
        return
    found = list(_names(outline))
    if not any(name for _, name in found):
        return
    backend = unit.backend or provider_of(unit.file) or _namespace(text)
    if not backend:
        problem = "neither the folder nor a namespace says whose op builders these are"
        raise source.error(0, problem, NAME_THE_BACKEND)
    unit.lists_builders = True
    facts.backends_read.append(backend)
    for offset, name in found:
        line = outline.code.line(offset)
        if not name:
            source.skip(line, "this builder's op is not a string", "Write the op's name out.")
            continue
        facts.registrations.add(
            op=Op(name=name),
            backend=backend,
            run_time=True,
            conditions=conditions(outline.span_at(offset).context),
            origin=source.origin(line),
        )


def provider_of(file: str) -> str:
    """Returns the provider in whose folder a file is, if any."""
    folders = _FOLDER.findall(file)
    return str(folders[-1]).lower() if folders else ""


def _namespace(text: str) -> str:
    found = _NAMESPACE.search(text)
    return found[1].lower().removesuffix("_ep") if found else ""


def _names(outline: Outline) -> Iterator[tuple[int, str]]:
    """Yields each op's offset and name, which is empty if it is not written out."""
    text = outline.text
    found = list(_CALL.finditer(text))
    for each in _LIST.finditer(text):
        found += _ROW.finditer(text, each.end(), outline.closed.get(each.end(), 0))
    for match in found:
        yield match.start(), unmask(match[1] or "")[:-1]
