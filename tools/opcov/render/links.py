"""Where a report's rows link to."""

import functools
import urllib.parse

from opcov.proto.facts_pb2 import Origin
from opcov.proto.report_pb2 import Report, Row, Settings


def source_url(origin: Origin, settings: Settings) -> str:
    """Returns the URL of a line of a source file, or nothing if none is known."""
    roots = {"": settings.source_url, "external/": "", "../": ""}
    roots |= {f"{folder.rstrip('/')}/": url for folder, url in settings.source_links.items()}
    folder = max(filter(origin.file.startswith, roots), key=len)
    if origin.generated or not (roots[folder] and origin.file):
        return ""
    url = f"{roots[folder].rstrip('/')}/{urllib.parse.quote(origin.file[len(folder) :])}"
    return f"{url}#L{origin.line}" if origin.line else url


def op_url(row: Row, report: Report) -> str:
    """Returns the URL of an op's specification or a test's source, or nothing if none is known."""
    settings = report.settings
    if row.kind == Row.TEST:
        return source_url(row.origins[0], settings) if row.origins else ""
    domain = row.op.domain
    template = settings.op_links.get(domain) or settings.op_links.get("*")
    # Runtimes keep ops of their own in a standard's domain. Only a declared op has a page.
    if not template and (row.schemas or (row.origins and row.kind == Row.DECLARED)):
        template = report.conventions.op_links.get(domain)
    return _filled(template or "", op=row.op.name, domain=domain)


def schema_url(row: Row, since: int, report: Report) -> str:
    """Returns the URL of one version of an op, or nothing if none is known."""
    template = report.conventions.schema_links.get(row.op.domain, "")
    return _filled(template, op=row.op.name, version=str(since))


def _filled(template: str, **values: str) -> str:
    for name, value in values.items():
        if (field := f"{{{name}}}") in template:
            template = template.replace(field, _quoted(value))
    return template


@functools.lru_cache(maxsize=256)
def _quoted(value: str) -> str:
    return urllib.parse.quote(value, safe="")
