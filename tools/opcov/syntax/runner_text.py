"""What test runners print, in any of their formats."""

import re
from collections.abc import Iterator, Mapping

from opcov.model.cases import keys_of
from opcov.model.errors import excerpt
from opcov.model.reasons import MAX_MESSAGE
from opcov.proto.facts_pb2 import Result

# googletest starts a message with its place, which would make every reason another.
_PLACE = re.compile(r"(?:unknown file|[^\n]*\.\w+(?::\d+|\(\d+\)))\n")
# The module of an exception's class.
_MODULE = re.compile(r"(?:[a-z_]\w*\.)+(?=[A-Z]\w*: )")
# NumPy goes on to print the arrays, which would make every reason another too.
_ARRAYS = re.compile(r"\n\s*(?:Mismatched elements|ACTUAL:|x: array)")
_UNAVAILABLE = re.compile(
    # ONNX's BackendTest, and then lit. `REQUIRES: false` and the like disable a test on every host.
    r"doesn't support device |(?:^Missing required feature.s.|following unavailable features"
    r"|following features and/or targets):(?!.* (?:true|false|disabled)(?:,|$))"
)
_ERROR_LINE = re.compile(r"^(?:# \| |E +)?(.*\b(?:error|\w+Error|Assertion)\b.*)", re.MULTILINE)
# What `go test` prints around a test's own words.
_GO_FRAME = re.compile(r"(?m)^ *(?:(?:=== RUN |--- (?:FAIL|SKIP): ).*|\w+_test\.go:\d+: )")
_UNDATED = re.compile("1970-01-01|1969-12-31")

# These attributes never say how a case ended. Any other does, if it holds a word such as `failed`.
_PLAIN = frozenset("name classname class file line time timestamp type_param value_param".split())
# The attributes that always say how a case ended, and their values, with any reason.
_STATUSES = "status", "result", "outcome", "state", "verdict"
_RAN = frozenset(["", *"run completed pass passed ok success successful succeeded xpass".split()])
_FAILED = {
    **dict.fromkeys("fail failed failure error errored broken xfail".split(), ""),
    **dict.fromkeys(("timeout", "timedout"), "timed out"),
    **dict.fromkeys(("crash", "crashed"), "crashed"),
}
_NOT_RUN = {
    **dict.fromkeys("notrun skip skipped ignored pending untested".split(), ""),
    **{word: f"was {word}" for word in ("interrupted", "cancelled", "canceled", "filtered")},
    **dict.fromkeys(("disabled", "suppressed"), "is disabled"),
}
# The attributes that say so by a count or a truth value: what they mean if set, and if not.
_FLAGS = {
    **dict.fromkeys(("failed", "failure", "failures", "error", "errors"), ("failed", "")),
    **dict.fromkeys(("skipped", "ignored", "disabled", "pending", "incomplete"), ("skipped", "")),
    **dict.fromkeys(("success", "passed"), ("", "failed")),
    "executed": ("", "skipped"),
}


def reason_in(message: str) -> str:
    """Returns a runner's message, less what would tell it from others that say the same."""
    for prefix in (_PLACE, _MODULE):
        if found := prefix.match(message):
            message = message[found.end() :]
    return _ARRAYS.split(message[:MAX_MESSAGE], 1)[0].strip()


def reason_in_output(output: str) -> str:
    """Returns the line of a test's output that best says why it failed."""
    lines = [line for line in _GO_FRAME.sub("", output).splitlines() if line.strip(" -")]
    # lit echoes each command, and marks what that printed.
    printed = [line.removeprefix("# | ") for line in lines if line.startswith("# | ")]
    echoes = bool(lines) and lines[0].startswith("Exit Code:")
    if found := _ERROR_LINE.search("\n".join(printed or lines)):
        return found[1][:MAX_MESSAGE]
    return (printed[-1:] or (lines[:1] if echoes else lines[-1:]) or [""])[0][:MAX_MESSAGE]


def skip(case: Result.Case, message: str) -> None:
    """Makes a case a skipped one."""
    case.outcome, case.reason = Result.NO_RESULT, reason_in(_GO_FRAME.sub("", message))
    case.unavailable = bool(_UNAVAILABLE.search(case.reason))


def start(
    case: Result.Case, fields: Mapping[str, str], group: str, of_file: Mapping[str, str]
) -> None:
    """Fills in a case from its attributes, which are the same in googletest's XML and JSON.

    Args:
        case: An empty case.
        fields: Its attributes.
        group: The name of its suite.
        of_file: The attributes of the file's root.

    Raises:
        ValueError: It has a status that is not known.
    """
    # googletest gives a parameter's printed value apart, and its index in the name.
    name, parameter = fields.get("name", ""), fields.get("value_param", "").strip('"')
    case.name = f"{name}[{parameter}]" if parameter else name
    case.group, case.outcome = fields.get("classname") or group, Result.PASSED
    if "type_param" in fields:
        case.keys.update(keys_of([("type", fields["type_param"])]))
    for word in _status_words(fields):
        if word in _FAILED:
            case.outcome, case.reason = Result.FAILED, _FAILED[word]
            return
        if word in _NOT_RUN:
            skip(case, _NOT_RUN[word] or case.reason)
        elif word not in _RAN:
            raise ValueError(f"has the status {excerpt(word)}")
    # If a global environment skips, googletest calls each case completed, and never dates it.
    is_undated = "result" in fields and _UNDATED.match(fields.get("timestamp", ""))
    if is_undated and case.outcome and not _UNDATED.match(of_file.get("timestamp", "1970-01-01")):
        skip(case, "was not run")


def add_property(case: Result.Case, name: str, value: str) -> None:
    """Adds what a test recorded of itself. A status that it records can take back its pass."""
    case.keys.update(keys_of([(name, value)]))
    if name.lower() in _STATUSES and case.outcome == Result.PASSED:
        if (word := _word(value)) in _FAILED:
            case.outcome, case.reason = Result.FAILED, _FAILED[word]
        elif word in _NOT_RUN:
            skip(case, _NOT_RUN[word])


def _word(status: str) -> str:
    return "".join(filter(str.isalnum, status.lower()))


def _status_words(fields: Mapping[str, str]) -> Iterator[str]:
    for name, value in fields.items():
        if name in _PLAIN:
            continue
        if (name := name.lower()) in _FLAGS:
            yield _FLAGS[name][value.lower() in ("", "0", "false", "no")]
        elif (word := _word(value)) in _FAILED or word in _NOT_RUN or name in _STATUSES:
            yield word
