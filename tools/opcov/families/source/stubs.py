"""Finds the code that belongs to a name, and tells whether that only refuses."""

import re
from typing import NamedTuple

from opcov.families.source.sites import REST_OF_PATTERN, Structure
from opcov.plugin.c import unmask

# A stub is short. So a body is read no further than this.
_LONGEST = 600
_ERRORS = r"(?i:not_?(?:support|impl)|un(?:support|impl)|\bnyi\b)"
_REFUSAL = re.compile(
    r"(?:throw|raise)\b"
    r"|(?:return )?(?:\w+::)*(?:Err|bail!|panic!|todo!|unimplemented!|unreachable!) ?\("
    rf"|(?:return )?[\w:.]*(?:{_ERRORS})[\w:.]* ?(?:\(|\Z)"
    r"|return [\w:.]*(?:Error|ERROR)[\w:.]* ?\("
    rf"|(?:return )?[\w:.!]+ ?\(.*(?i:not (?:yet )?(?:implemented|supported)|{_ERRORS})"
)
_CUE = re.compile(r"(?i)throw|err|bail!|panic!|todo!|impl|support|nyi|unreachable")
_IDLE = re.compile(r"""\(void\) ?\w+|break|pass|return(?: false| nullptr| None)?|["'].*|del .*|""")
# What such an arm refuses is being reached. The op is handled earlier, or not at all.
_UNREACHED = re.compile(r"(?i)unreachable|invalid_?op|internal|should (?:not|never)")

_ARROW = re.compile(rf"{REST_OF_PATTERN}=>\s*")
_LABELS = re.compile(r"\s*:(?:\s*(?:case\s[^;{]*?[^:]|default\s*):(?!:))*\s*")
_NEXT_LABEL = re.compile(r"\bcase\b|\bdefault\s*:|\}")
_PARAMETERS = re.compile(r"(?:\s*::\s*\w+)*\s*\(")
_BRACE = re.compile(r"\)[\s\w:<>&*-]{0,80}\{")
_DEF = re.compile(r"^([ \t]*)(?:async )?def \w+\(", re.MULTILINE)


class Stub(NamedTuple):
    """The statement with which a body refuses.

    Attributes:
        is_sure: It says that the op is not implemented, and not that it is never reached.
    """

    statement: str
    is_sure: bool


def stub_at(structure: Structure, end: int) -> Stub | None:
    """Looks at the arm, the function or the macro's block of the name that ends at an offset."""
    if not structure.is_python and not _CUE.search(unmask(structure.text[end : end + _LONGEST])):
        return None
    body = _python_body(structure, end) if structure.is_python else _body(structure, end)
    if len(body) > _LONGEST or (not structure.is_python and re.search(r"\bif\b|\?", body)):
        return None
    parts = _lines(body) if structure.is_python else body.split(";")
    statements = [" ".join(unmask(part).split()) for part in parts]
    doing = [each for each in statements if not _IDLE.fullmatch(each)]
    if doing and all(map(_REFUSAL.match, doing)):
        return Stub(doing[0], not _UNREACHED.search(doing[0]))
    return None


def _body(structure: Structure, end: int) -> str:
    text = structure.text
    end += len(re.findall(r"\A[\uf000-\uf07f]*", text[end : end + 80])[0])
    if arm := _ARROW.match(text, end):
        return _block(structure, arm.end()) or _up_to_comma(structure, arm.end())
    if re.search(r"\bcase\s[^;{]*\Z", text[max(end - 100, 0) : end]) and (
        labels := _LABELS.match(text, end)
    ):
        stop = _NEXT_LABEL.search(text, labels.end())
        return _block(structure, labels.end()) or text[labels.end() : stop and stop.start()]
    own = _PARAMETERS.match(text, end)
    opener = own.end() - 1 if own else structure.opener(end)
    brace = _BRACE.match(text, structure.closer(opener)) if text[opener] == "(" else None
    return _block(structure, brace.end() - 1) if brace else ""


def _block(structure: Structure, at: int) -> str:
    is_block = structure.text.startswith("{", at)
    return structure.text[at + 1 : structure.closer(at)] + " " if is_block else ""


def _up_to_comma(structure: Structure, at: int) -> str:
    around = structure.opener(at)
    for mark in re.finditer(r"[,}]", structure.text[at : at + _LONGEST]):
        if structure.opener(at + mark.start()) == around:
            return structure.text[at : at + mark.start()]
    return ""


def _python_body(structure: Structure, end: int) -> str:
    """A name belongs to the function whose `def` or decorator it is in."""
    text = structure.text
    while (opener := structure.opener(end)) >= 0:
        end = opener
    line = text.rfind("\n", 0, end) + 1
    found = _DEF.search(text, line) if re.match(r"[ \t]*(?:@|def )", text[line:end]) else None
    if not found:
        return ""
    start = text.find(":", structure.closer(found.end() - 1)) + 1
    stop = re.compile(rf"\n[ \t]{{0,{len(found[1])}}}[^\s)]").search(text, start)
    # A docstring is one masked token, however long.
    return re.sub(
        r"""\A\s*["'][\uf000-\uf07f\x80-\uefff]*""", "", text[start : stop and stop.start()]
    )


def _lines(body: str) -> list[str]:
    lines = [""]
    for line in body.splitlines():
        if lines[-1].count("(") > lines[-1].count(")"):
            lines[-1] += line
        else:
            lines.append(line)
    return lines
