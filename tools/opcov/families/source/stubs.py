"""Finds the code that belongs to a name, and tells whether that only refuses."""

import functools
import re
from typing import NamedTuple

from opcov.families.source.sites import Structure, words_of
from opcov.plugin.c import unmask

# A stub is short. So a body is read no further than this.
_LONGEST = 600
_CUE = re.compile(
    r"(?i)throw|err|bail!|panic|todo!|impl|support|nyi|unreachable|abort|fatal|false|nullptr|"
    r"assert|enosys"
)

# These match the words of a name or a message, in lower case and with a space between them.
_LACK = re.compile(
    r"\b(?:(?:not|don t|doesn t) (?:yet )?|un ?)(?:support(?:ed)?|impl(?:emented)?)\b"
    r"|\b(?:nyi|enosys|enotsup)\b"
)
_CONDITIONAL = re.compile(
    r"\b(?:if|unless|when|on|or|is|has|check|assert|enforce|ensure|require|verify|validate|expect"
    r"|maybe|try|handle|fallback)\b"
)
_FATAL = re.compile(r"\b(?:throw|raise|abort|fatal|panic)\b")
_LOG = re.compile(
    r"\b(?:\w?log\w?|logger|logging|\w?print(?:f|ln)?|puts|cerr|cout|warn\w*|error)\b"
)
_STATUS = re.compile(r"\b(?:status|error)\b")
_NO_ERROR = re.compile(r"\b(?:no|none|ok|success|squared?|absolute)\b")

# The spaces that there are between the tokens of an expanded macro.
_LOOSE = re.compile(r" (?=::|[.,)])|(?<=::) |(?<=[.(!-]) |(?<=<) (?=<)|(?<=[A-Z]) (?=\()")
_STATEMENT = re.compile(r"(return )?-?([\w:.]+!?) ?(?:\((.*)\)\??)?(?: ?<<.*)?")
_RAISING = re.compile(
    r"(?:throw|raise)\b|(?:return )?(?:\w+::)*(?:Err|(?:bail|todo|unimplemented|unreachable)!) ?\("
    r"|(?i:\w*(?:assert|check|enforce)\w*!?[ (]+(?:(?:false|0) ?(?:[,)&]|\Z)|!\"))"
)
_FALLS_THROUGH = "[[fallthrough]]"
_GIVES_UP = re.compile(r"return (?:false|nullptr)")
_IDLE = re.compile(
    r"\(void\) ?\w+|\w*UNUSED\w* ?\([\w, ]*\)|(?:let _|_|std::ignore) = [\w, ()]+|del .*|break|pass"
    r"|return(?: false| nullptr| None| -1)?|(?:(?:\w+ )*\w+ = )?[rf]?[\"'][^ -~]*"
    rf"|{re.escape(_FALLS_THROUGH)}|"
)
# What such an arm refuses is being reached. The op is handled earlier, or not at all.
_UNREACHED = re.compile(r"(?i)unreachable|invalid_?op|internal|should (?:not|never)")

_NEXT_LABEL = re.compile(r"\bcase\b|\bdefault\s*:|\}")
_PARAMETERS = re.compile(r"(?:\s*<[^;{}()]{0,80}>)?(?:\s*::\s*\w+)*\s*\(")
_BRACE = re.compile(r"\)(?:\s*\([^()]{0,200}\))?[\s\w:<>&*-]{0,80}(?:=>\s*)?\{")
# A function that is a name's value, up to its parameters. For Rust's closures, up to the body.
_LAMBDA = re.compile(
    r"\s*\]?\s*([:=,])\s*(?:async |move )?(?:(?:function\b[\w ]*|\[[^\]]*\])?\(|\|[^|]*\|\s*)"
)
_VALUE = re.compile(r"\s*:(?!:)\s*([\w.]+)\s*[,}]")
# As in `"Exp": None`, `table["Exp"] = nullptr` and the pair `("Exp", None),`.
_NOTHING = r"\s*(?:None|null|nullptr|NULL|nil|undefined)\b"
_NO_VALUE = re.compile(
    rf"\s*(?::|\]?\s*=){_NOTHING}(?=[ \t]*(?:[,;)}}\n]|\Z))|\s*,{_NOTHING}\s*(?:[\]}}]|\)\s*[,\]])"
)
_DEFINED = re.compile(r"^[ \t]*(?:(?:async )?def|(class)) \w+", re.MULTILINE)
_DOCSTRING = re.compile(r"""\A\s*[ru]?["'][\x80-\U0010ffff]*""")


class Stub(NamedTuple):
    """The statement with which a body refuses.

    Attributes:
        is_sure: It says that the op is not implemented, and not that it is never reached.
    """

    statement: str
    is_sure: bool


def stub_at(structure: Structure, end: int) -> Stub | None:
    """Looks at the arm, the value, the function or the block of the name that ends at an offset."""
    text = structure.text
    end += len(re.findall(r"\A[\uf000-\uf07f]*", text[end : end + 80])[0])
    if (value := _VALUE.match(text, end)) and _LACK.search(words_of(value[1])):
        return Stub(value[1], is_sure=True)
    if _NO_VALUE.match(text, end) and not structure.after_labels(end):
        return Stub("", is_sure=False)
    body = _python_body(structure, end) if structure.is_python else _body(structure, end)
    return _judged(body, is_python=structure.is_python) if 0 < len(body) <= _LONGEST else None


@functools.lru_cache(maxsize=16)
def _judged(body: str, *, is_python: bool) -> Stub | None:
    parts = _lines(body) if is_python else body.split(";")
    statements = [_LOOSE.sub("", " ".join(each.split())) for each in parts]
    doing = [unmask(each) for each in statements if not _IDLE.fullmatch(each)]
    if doing in (["false"], ["None"]):
        return Stub(doing[0], is_sure=False)
    if not all(_refuses(each) or _logs(each) for each in doing):
        return None
    refusals = list(filter(_refuses, doing))
    if _FALLS_THROUGH not in statements:
        refusals += (each for each in doing if _LACK.search(words_of(each)))
    if refusals:
        return Stub(refusals[0], not _UNREACHED.search(refusals[0]))
    return next((Stub(each, False) for each in statements if _GIVES_UP.fullmatch(each)), None)


def _refuses(statement: str) -> bool:
    """Only the name that is called or returned says so. Any kernel can be given a message."""
    if _RAISING.match(statement):
        return True
    if not (found := _STATEMENT.fullmatch(statement)):
        return False
    returns, name, arguments = found[1], words_of(found[2]), found[3]
    if _CONDITIONAL.search(name):
        return False
    if _LACK.search(name):
        return True
    if arguments is None:
        is_constant = re.search(r"(?:\A|::|\.)(?:k[A-Z]\w*Error|[A-Z_]*ERROR[A-Z_]*)\Z", found[2])
        return bool(returns and is_constant and not _NO_ERROR.search(name))
    if _FATAL.search(name) or (_LOG.search(name) and arguments.startswith("FATAL")):
        return True
    if not (returns and _STATUS.search(name)) or _NO_ERROR.search(name):
        return False
    # A call among the arguments may be the work, whose status is only converted.
    is_plain = "(" not in arguments.partition('"')[0]
    is_message = "error" in name and arguments.startswith(('"', "'"))
    return is_message or (is_plain and bool(_LACK.search(words_of(arguments))))


def _logs(statement: str) -> bool:
    found = _STATEMENT.fullmatch(statement)
    name = words_of(found[2]) if found and not found[1] and re.search("[\"']", statement) else ""
    return bool(_LOG.search(name)) and not _CONDITIONAL.search(name)


def _body(structure: Structure, end: int) -> str:
    text = structure.text
    if arm := structure.arm(end - 1):
        return _block(structure, arm.body) or text[arm.body : min(arm.end, arm.body + _LONGEST + 1)]
    if start := structure.after_labels(end):
        stop = _NEXT_LABEL.search(text, start, start + _LONGEST)
        own = _block(structure, start) or (text[start : stop.start()] if stop else "")
        is_left = not stop or stop[0] == "}" or re.search(r"\b(?:break|return)\b", own)
        return own if is_left else f"{own};{_FALLS_THROUGH}"
    if not _CUE.search(unmask(text[end : end + _LONGEST])):
        return ""
    if value := _LAMBDA.match(text, end):
        return _lambda_body(structure, value)
    call = _PARAMETERS.match(text, end)
    opener = call.end() - 1 if call else structure.opener(end)
    if opener < 0 or text[opener] != "(":
        return ""
    closer = structure.closer(opener)
    if brace := _BRACE.match(text, closer):
        return _block(structure, brace.end() - 1)
    is_condition = re.search(r"\bif\s*\Z", text[max(opener - 10, 0) : opener])
    return text[closer + 1 : closer + _LONGEST].partition(";")[0] if is_condition else ""


def _lambda_body(structure: Structure, value: re.Match[str]) -> str:
    """Unless it is the last of a call's or a pair's values, it need not be the kernel."""
    text, at = structure.text, value.end()
    last = min(structure.closer(structure.opener(value.start(1))), at + 2 * _LONGEST)
    if text[at - 1] == "(":
        if not (brace := _BRACE.match(text, structure.closer(at - 1))):
            return ""
        at = brace.end() - 1
    if not (block := _block(structure, at)):
        return text[at:last].rstrip(", \n")
    return "" if value[1] == "," and text[structure.closer(at) + 1 : last].strip(", \n") else block


def _block(structure: Structure, at: int) -> str:
    if not structure.text.startswith("{", at):
        return ""
    return structure.text[at + 1 : min(structure.closer(at), at + _LONGEST + 1)] + " "


def _python_body(structure: Structure, end: int) -> str:
    """A name belongs to the function or the branch in whose head it is. A class is no stub."""
    text, line = structure.text, structure.statement(end)
    head = re.compile(r"([ \t]*)(@|(?:async def|def|case|if|elif)\b)").match(text, line)
    if not head:
        return ""
    if head[2] == "@":
        found = _DEFINED.search(text, end)
        if not found or found[1]:
            return ""
        line = found.start()
    if (start := structure.after_head(line)) <= end:
        return ""
    stop = re.compile(rf"\n[ \t]{{0,{len(head[1])}}}[^\s)]")
    # A docstring is one masked token, however long.
    if docstring := _DOCSTRING.match(text[start : start + 20 * _LONGEST]):
        start += docstring.end()
    found = stop.search(text, start, start + 2 * _LONGEST)
    return text[start : found.start() if found else start + 2 * _LONGEST]


def _lines(body: str) -> list[str]:
    lines = [""]
    for line in body.splitlines():
        if lines[-1].count("(") > lines[-1].count(")"):
            lines[-1] += line
        else:
            lines.append(line)
    return lines
