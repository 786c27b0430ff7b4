"""Test results from the JSON of lit, LLVM's test runner."""

import posixpath
import re
from typing import Any

from opcov.plugin import Facts, Options, Result, Source, excerpt, json_text
from opcov.plugin.results import masked, runner_text

_REMEDY = "Run the tests again with `lit --output FILE`."

_OUTCOMES = {
    **dict.fromkeys(("PASS", "XPASS", "FIXED"), Result.PASSED),
    "FLAKYPASS": Result.FLAKY,
    **dict.fromkeys(("FAIL", "XFAIL", "UNRESOLVED", "TIMEOUT"), Result.FAILED),
    **dict.fromkeys(("UNSUPPORTED", "SKIPPED", "EXCLUDED"), Result.NO_RESULT),
}


def recognizes(source: Source, options: Options) -> bool:
    """Tells it from other JSON."""
    head = source.head()
    return all(re.search(key, head) for key in (rb'"tests"\s*:\s*\[', rb'"(__version__|code)"\s*:'))


def read(source: Source, options: Options) -> Facts:
    """Reads the cases of one file."""
    document = json_text.document(source, _REMEDY)
    try:
        cases = [_case(source, each) for each in document["tests"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise source.error(0, "this is JSON, but not lit's", _REMEDY) from error
    return Facts(results=[Result(cases=cases, origin=source.origin())])


def _case(source: Source, written: dict[str, Any]) -> Result.Case:
    code, output = written["code"], written.get("output") or ""
    if code not in _OUTCOMES:
        raise source.error(
            0,
            f"{excerpt(written['name'])} has the unknown code {excerpt(str(code))}",
            f"The codes that are read are: {', '.join(_OUTCOMES)}.",
        )
    # In pieces, a URL or a home folder could no longer be told.
    suite, _, path = masked(written["name"]).rpartition(" :: ")
    folder, name = posixpath.split(path)
    # As in lit's XML.
    suite = suite.replace(".", "-")
    group = f"{suite}.{folder.replace('.', '_') or suite}" if suite else folder
    case = Result.Case(name=name, group=group, outcome=_OUTCOMES[code])
    case.unexpected_pass = code == "XPASS"
    if case.outcome == Result.NO_RESULT:
        runner_text.skip(case, output)
    elif case.outcome == Result.FAILED:
        case.reason = "timed out" if code == "TIMEOUT" else runner_text.reason_in_output(output)
    return case
