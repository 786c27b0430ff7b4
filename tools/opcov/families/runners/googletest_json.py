"""Test results from googletest's JSON."""

import re
from typing import Any

from opcov.families.runners import listing
from opcov.plugin import Facts, Options, Result, Source, excerpt, json_text
from opcov.plugin.results import runner_text

_REMEDY = "Run the tests again with --gtest_output=json:FILE."
# Any other field of a case is a property that the test recorded.
_OWN = set("name file line status result timestamp time classname value_param type_param".split())


def recognizes(source: Source, options: Options) -> bool:
    """Tells it from other JSON."""
    return bool(re.search(rb'"testsuites"\s*:\s*\[', source.head()))


def read(source: Source, options: Options) -> Facts:
    """Reads the cases of one file."""
    document, result = json_text.document(source, _REMEDY), Result(origin=source.origin())
    try:
        written = [(suite, each) for suite in document["testsuites"] for each in suite["testsuite"]]
        for suite, each in written:
            _add_case(source, result.cases.add(), each, suite["name"], document)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise source.error(0, "this is JSON, but not googletest's", _REMEDY) from error
    if options.role == "collected":
        return listing.collected(source, result.cases)
    if not all(each.get("status") or each.get("failures") for _, each in written):
        raise listing.none_ran(source, "--gtest_list_tests")
    return Facts(results=[result])


def _add_case(
    source: Source, case: Result.Case, written: dict[str, Any], suite: str, root: dict[str, Any]
) -> None:
    fields = {key: value for key, value in written.items() if isinstance(value, str)}
    own = {key: value for key, value in fields.items() if key in _OWN}
    # A property is always text. Any other field, such as `"failed": true`, can be a status.
    own |= {
        key: "1" if written[key] else "" for key in sorted(written.keys() - fields.keys() - _OWN)
    }
    try:
        runner_text.start(case, own, suite, root)
    except ValueError as error:
        raise source.error(0, f"the case {excerpt(case.name)} {error}", _REMEDY) from error
    for key in sorted(fields.keys() - _OWN):
        runner_text.add_property(case, key, fields[key])
    if failures := written.get("failures"):
        case.outcome, case.reason = Result.FAILED, runner_text.reason_in(failures[0]["failure"])
    elif skips := written.get("skipped"):
        runner_text.skip(case, skips[0]["message"])
