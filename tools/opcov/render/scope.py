"""What the percentages are over, and what they rest on, in words."""

from opcov.model import axes
from opcov.model.reports import counted_rows
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report, Row
from opcov.render.words import listing, plural

_EVIDENCE = {
    report_pb2.EXPECTED: "Test results are expected: they say which suite each test is in.",
    report_pb2.OBSERVED: "Test results are observed: they say how each test ended.",
    report_pb2.MIXED: "Test results are observed where there are any, and otherwise expected.",
}


def of(report: Report) -> str:
    """Says what the percentages are over, and what they rest on."""
    rows = counted_rows(report)
    noun = "test" if any(row.kind == Row.TEST for row in rows) else "op"
    sentences = [over(len(rows), "member" if report.settings.layout == "api" else noun)]
    if report.settings.opsets or any(row.schemas for row in rows):
        sentences.append(opsets(report))
    if report.settings.axes:
        sentences.append(chosen_axes(report))
    claiming = [backend.name for backend in report.backends if backend.claims]
    if claiming:
        whose = "" if len(claiming) == len(report.backends) else f" for {listing(claiming)}"
        sentences.append(
            f"The results{whose} are claims of support: a case counts if the backend says that it "
            "supports it, and no output was checked."
        )
    if len(claiming) < len(report.backends) and (evidence := _evidence(report)):
        sentences.append(_EVIDENCE[evidence])
    if any(backend.HasField("verified") for backend in report.backends):
        sentences.append(
            "Verified is over the combinations of op, schema version and types: one counts if a "
            "case of it was seen to pass, and no probe of it went wrong."
        )
    return " ".join(sentences)


def _evidence(report: Report) -> report_pb2.Evidence:
    """Returns what the report's test counts rest on, taken together."""
    found = set()
    for row in report.rows:
        found.update([cell.evidence for cell in row.cells[:] if cell.evidence])
        if len(found) > 1:
            return report_pb2.MIXED
    return found.pop() if found else report_pb2.NO_TESTS


def opsets(report: Report) -> str:
    """Says at which opset an op counts as registered."""
    chosen = (
        f"{domain} opset {at}".lstrip() for domain, at in sorted(report.settings.opsets.items())
    )
    if listed := ", ".join(chosen):
        return f"The report is for {listed}."
    return "An op counts as registered if its newest schema is."


def chosen_axes(report: Report) -> str:
    """Says to which values of axes the report was narrowed, if to any."""
    if not report.settings.axes:
        return ""
    chosen = listing(axes.spell(sorted(report.settings.axes.items())))
    return f"The report is for {chosen}: cases with another value are left out."


def over(count: int, noun: str) -> str:
    """Says how many rows the percentages are over."""
    return f"Percentages are over {plural(count, noun)}, less any that are waived."
