"""What test runners print, in any of their formats."""

import re

from opcov.model.cases import keys_of
from opcov.model.reasons import MAX_MESSAGE
from opcov.proto.facts_pb2 import Result

# googletest starts a message with its place, which would make every reason another.
_PLACE = re.compile(r"(?:unknown file|[^\n]*\.\w+(?::\d+|\(\d+\)))\n")
# The module of an exception's class.
_MODULE = re.compile(r"(?:[a-z_]\w*\.)+(?=[A-Z]\w*: )")
# NumPy goes on to print the arrays, which would make every reason another too.
_ARRAYS = re.compile(r"\n\s*(?:Mismatched elements|ACTUAL:|x: array)")
_UNAVAILABLE = re.compile(
    # ONNX's BackendTest, and then lit's XML and JSON.
    r"doesn't support device |^Missing required feature|requires the following unavailable features"
)
_ERROR_LINE = re.compile(r"^(?:# \| |E +)?(.*\b(?:error|\w+Error|Assertion)\b.*)", re.MULTILINE)


def reason_in(message: str) -> str:
    """Returns a runner's message, less what would tell it from others that say the same."""
    for prefix in (_PLACE, _MODULE):
        if found := prefix.match(message):
            message = message[found.end() :]
    return _ARRAYS.split(message[:MAX_MESSAGE], 1)[0].strip()


def reason_in_output(output: str) -> str:
    """Returns the line of a test's output that best says why it failed."""
    lines = [line for line in output.splitlines() if line.strip(" -")]
    # lit echoes each command, and marks what that printed.
    printed = [line.removeprefix("# | ") for line in lines if line.startswith("# | ")]
    echoes = bool(lines) and lines[0].startswith("Exit Code:")
    if found := _ERROR_LINE.search("\n".join(printed or lines)):
        return found[1][:MAX_MESSAGE]
    return (printed[-1:] or (lines[:1] if echoes else lines[-1:]) or [""])[0][:MAX_MESSAGE]


def skip(case: Result.Case, message: str) -> None:
    """Makes a case a skipped one."""
    case.outcome, case.reason = Result.NO_RESULT, reason_in(message)
    case.unavailable = bool(_UNAVAILABLE.search(case.reason))


def started(fields: dict[str, str], group: str) -> Result.Case:
    """Returns a case as its attributes have it, which are the same in googletest's XML and JSON."""
    status, result = fields.get("status", "").lower(), fields.get("result", "").lower()
    # googletest gives a parameter's printed value apart, and its index in the name.
    parameter = fields.get("value_param", "").strip('"')
    case = Result.Case(
        name=fields.get("name", "") + (f"[{parameter}]" if parameter else ""),
        group=fields.get("classname") or group,
        outcome=Result.PASSED,
        keys=keys_of([("type", fields["type_param"])]) if "type_param" in fields else None,
    )
    if result in ("interrupted", "cancelled", "filtered"):
        skip(case, f"was {result}")
    elif status == "disabled" or result == "suppressed":
        skip(case, "is disabled")
    elif status in ("notrun", "skipped") or result == "skipped":
        skip(case, "")
    elif status in ("fail", "failed"):
        case.outcome = Result.FAILED
    return case
