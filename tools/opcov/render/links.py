"""Where a report's rows link to."""

import urllib.parse

from opcov.proto.facts_pb2 import Origin
from opcov.proto.report_pb2 import Row, Settings

_ONNX_DOCS = "https://onnx.ai/onnx/operators/onnx_{}_{{op}}.html"
_ONNX_LINKS = {
    "ai.onnx": _ONNX_DOCS.format(""),
    "ai.onnx.ml": _ONNX_DOCS.format("aionnxml"),
    "ai.onnx.preview": _ONNX_DOCS.format("aionnxpreview"),
    "ai.onnx.preview.training": _ONNX_DOCS.format("aionnxpreviewtraining"),
}


def source_url(origin: Origin, settings: Settings) -> str:
    """Returns the URL of a line in the workspace, or nothing if none is known."""
    if not (settings.source_url and origin.file) or origin.file.startswith(("external/", "../")):
        return ""
    url = f"{settings.source_url.rstrip('/')}/{urllib.parse.quote(origin.file)}"
    return f"{url}#L{origin.line}" if origin.line else url


def op_url(row: Row, settings: Settings) -> str:
    """Returns the URL of an op's specification or a test's source, or nothing if none is known."""
    if row.kind == Row.TEST:
        return source_url(row.origins[0], settings) if row.origins else ""
    domain = row.op.domain
    template = settings.op_links.get(domain) or settings.op_links.get("*")
    # Runtimes keep ops of their own in ONNX's domains. Only a declared version shows a page exists.
    template = template or (_ONNX_LINKS.get(domain) if row.schemas else None) or ""
    for name, value in (("{op}", row.op.name), ("{domain}", domain)):
        template = template.replace(name, urllib.parse.quote(value, safe=""))
    return template
