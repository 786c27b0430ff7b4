"""Checks the sentences of an HTML page against the facts of the report's cells."""

import json
import re
from typing import NamedTuple

from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import EXPECTED, MIXED, OBSERVED, Backend, Cell, Report, Row
from opcov.render.html import page


class Facts(NamedTuple):
    report: Report
    row: Row
    backend: Backend
    cell: Cell

    @property
    def cases(self):
        return self.cell.passed + self.cell.failed

    @property
    def by_opset(self):
        return [(at, c) for at, c in self.cell.by_opset.items() if c.passed or c.failed]

    @property
    def covered(self):
        return self.cell.registered or self.cell.behind

    @property
    def complete(self):
        return self.backend.registrations_read and not self.backend.incomplete

    @property
    def api(self):
        return self.report.settings.layout == "api"

    @property
    def claims(self):
        return [run.claims for run in self.cell.tests]


def _all_fail_with(it, names):
    cases = [case for run in it.cell.tests for case in run.cases if case.outcome == Result.FAILED]
    return all(set(case.types) & set(names.split(" or ")) for case in cases) and not any(
        it.cell.by_type[name].passed for name in names.split(" or ")
    )


# What must be so if a sentence has these words. The pattern's groups are the further arguments.
_CLAIMS = {
    r"is waived": lambda it: it.cell.waivers,
    r"is waived \(“(.*?)”": lambda it, why: why == it.cell.waivers[0].reason,
    r"all (\d+) of its(?! probes)": lambda it, n: int(n) == it.cases,
    r"refused (?:all )?(\d+) (?:of its )?probe": lambda it, n: int(n) == it.cell.lacked,
    r"(\d+) probes? ran with no trusted": lambda it, n: int(n) == it.cell.unjudged,
    r"both of its": lambda it: it.cases == 2,
    r"its one (?!probe)\w+|^the test ": lambda it: (it.cases or it.cell.skipped) == 1,
    r"(?<!all )\b(\d+) of its (\d+)": lambda it, *n: n == (str(it.cell.failed), str(it.cases)),
    r"(?<!if one) passed\b(?! or)": lambda it: it.cell.evidence == OBSERVED and not it.cell.failed,
    r" failed\b(?! or)": lambda it: it.cell.evidence == OBSERVED and it.cell.failed,
    r"ed or \w+ expected to": lambda it: it.cell.evidence == MIXED,
    r"expected to pass": lambda it: it.cell.evidence == EXPECTED and not it.cell.failed,
    r"expected to fail": lambda it: it.cell.evidence == EXPECTED and it.cell.failed,
    r"(?:(\d+) of them )?only on a retry": lambda it, n: it.cell.flaky == int(n or 1),
    r"used in (\d+) passing": lambda it, n: it.cell.indirect and int(n) == it.cell.passed,
    r"namely (?:those|the one) with (\w+(?: or \w+)*)\b(?!=)": _all_fail_with,
    r"from \w+ (\d+) on": lambda it, n: all(
        bool(c.failed) == (at >= int(n)) != bool(c.passed) for at, c in it.by_opset
    ),
    r"up to \w+ (\d+)": lambda it, n: all(
        bool(c.failed) == (at <= int(n)) != bool(c.passed) for at, c in it.by_opset
    ),
    r"claims to support|backend refuses ": lambda it: it.claims and all(it.claims),
    r"counting the backend's claims": lambda it: any(it.claims),
    r"table of claims has no case": lambda it: it.backend.claims and not it.cell.tests,
    r"results do not have": lambda it: it.cell.unreported,
    r"no result was given": lambda it: it.cell.evidence != OBSERVED,
    r"kernels stop at \w+ (\d+)": lambda it, n: (
        it.cell.behind and it.cell.versions[-1].end == int(n)
    ),
    r"it has a kernel": lambda it: it.covered and not (it.cell.builtin or it.cell.composite),
    r"handles it with no kernel": lambda it: it.cell.builtin,
    r"(?:,|function) with no kernel|has no kernel": lambda it: not it.covered,
    r"registers no kernel": lambda it: it.complete and not it.cell.registrations,
    r"fit none of its schemas|its kernels cover": lambda it: (
        it.cell.registrations and not it.covered
    ),
    r"a function": lambda it: it.cell.function,
    r"only through other ops": lambda it: it.cell.composite,
    r"a builder": lambda it: it.cell.run_time,
    r"falls back.*?\((\w+)\)": lambda it, device: it.cell.registrations[0].fallback == device,
    r"only under a preprocessor": lambda it: all(r.conditions for r in it.cell.registrations),
    r"it has no test": lambda it: not it.cell.tests,
    r"skipped or gave no result": lambda it: it.cell.skipped and not it.cases,
    r"its (\d+) \w+ (?:were skipped|could not)": lambda it, n: it.cell.skipped == int(n),
    r"could not run": lambda it: it.cell.unavailable == it.cell.skipped > 0,
    r"no input lists": lambda it: not it.backend.registrations_read,
    r"not all of the (?:backend's|binding) \w+ read \((.*?)\)": lambda it, why: (
        why in it.backend.incomplete and not it.covered
    ),
    r"has this test": lambda it: it.row.kind == Row.TEST and not it.cell.tests,
    r"(\d+) serialized cases? use": lambda it, n: len(it.cell.records) == int(n),
    r"no serialized case": lambda it: it.backend.name == "records" and not it.cell.records,
    r"binding uses it": lambda it: it.api and it.cell.registrations,
    r"never use it": lambda it: it.api and not it.cell.registrations,
    r"kernel|backend(?!'s results)": lambda it: not it.api and it.backend.name != "records",
}

# A sentence gives one of these as the cause of each state.
_CAUSES = {
    "waived": r"is waived",
    "passing": r"passed|expected to pass|used in \d+",
    "claimed": r"claims to support (?:all|both|its one)",
    "flaky": r"only on a retry",
    "partial": r"(?<!all )\b\d+ of its \d+",
    "failing": r"(?:(?:all \d+|both) of its|its one|the test).*fail|refuses (?:all|both|its one)",
    "registered": r"has a kernel|kernels.* stop|handles it|through other ops|a builder|"
    r"falls back|binding uses",
    "recorded": r"\d+ serialized case",
    "missing": r"registers no kernel|fit none|kernels cover|but none|never use|no serialized case|"
    r"refused .*probe",
    "unknown": r"no input lists|a function|not all of the|table of claims|has this test|skipped|"
    r"could not run|does not say whether|passes elsewhere|no trusted answer|refused \d+ probe",
}


def matrix(report):
    """Returns the data of a report's page."""
    return json.loads(re.search(r'id="matrix-data"[^>]*>(.*?)</script>', page.render(report))[1])


def sentence(data, row, column, opset=None, element_type=None):
    """Returns the state and the sentence that the page has for a cell."""
    overall, by_group = data["profiles"][row["profiles"][column]]
    groups = data["typings"][row["typings"][column]]
    group = next((at for at, names in enumerate(groups) if element_type in names), -1)
    look, _, steps = data["timelines"][by_group[group] if element_type else overall]
    if opset is not None:
        look = [look, *(number for start, number in steps if start <= opset)][-1]
    standing, number, *_ = data["looks"][look]
    return data["standings"][standing]["state"], data["sentences"][number]


def check(report):
    """Checks every cell, and returns the states that it met."""
    data, met = matrix(report), set()
    for row, shown in zip(report.rows, data["rows"], strict=True):
        for column, (backend, cell) in enumerate(zip(report.backends, row.cells, strict=True)):
            state, said = sentence(data, shown, column)
            assert state == report_pb2.State.Name(cell.state).lower()
            facts = Facts(report, row, backend, cell)
            for words, holds in _CLAIMS.items():
                if found := re.search(words, said, re.IGNORECASE):
                    assert holds(facts, *found.groups()), (row.op.name, backend.name, said, words)
            met.add(state)
    # These are also the looks for each opset and type.
    for standing, number, passed, failed, _ in data["looks"]:
        state, registered = map(data["standings"][standing].get, ("state", "registered"))
        said = data["sentences"][number]
        why, _, change = said.rpartition("; ")
        assert re.search(_CAUSES[state], why, re.IGNORECASE), (state, said)
        assert re.search(r"would|will be|waive it", change), said
        if counts := re.search(r"(?<!all )\b(\d+) of its (\d+)", why, re.IGNORECASE):
            assert counts.groups() == (str(failed), str(passed + failed)), said
        if re.search(r"has no kernel|with no kernel|but none", why):
            assert not registered or "handles it" in why, said
    return met
