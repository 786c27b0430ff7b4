"""Where in the structure of some code a name stands: as a key, in an arm, in a call, and so on.

It works on the text of a `Code`, in which only brackets and a few words have to be told apart. So
one scan serves Python, Rust, TypeScript and C++, and a file need not parse whole.
"""

import bisect
import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from opcov.plugin.c import Code, unmask

# The kinds of place, as users write them in `select`.
ARMS, CALLS, COMPARED, DECORATED = "arms", "calls", "compared", "decorated"
DECORATOR, ITEMS, KEYS, LATER = "decorator", "items", "keys", "later"
# `Op::method(...) {`, which is described as a macro is.
DEFINITION = "definition"

STRING = re.compile(r"""["'][\uf000-\uf07f]{2,80}""")
_SCRIPTS = ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"
# An enum's member in a pattern or as a key, and a decorated function.
_OTHER_NAMES = r"\b[A-Z]\w*(?=\s*(?:=>|\|[^|]|:[^:]))|(?<=::)[A-Z]\w*(?=\s*[,)\]])"
_MORE_NAMES = {
    ".py": r"|\b[A-Z]\w*(?=\s*(?:\(|=[^=]|if\b))|(?<=\bdef )\w+",
    # `{ add, exp: f, neg() {} }` has three keys.
    **dict.fromkeys(_SCRIPTS, r"|\b\w+(?=\s*[,}:(])|(?<=\.)\w+(?= = )"),
    ".rs": r"|\b[A-Z]\w*(?=\s*(?:[({]|if\b))|(?<=!\()[A-Z]\w*",
}
_TEST_MODULE = re.compile(r"#\[cfg\(test\)\]\s*(?:pub )?mod \w+\s*\{")
_NAME = re.compile(r"[A-Za-z_][\w.:]*")
_BRACKET = re.compile(r"[()\[\]{}]")
_REACH = 200
_CHAIN = r"[A-Za-z_](?:[\w.!]|::|->|\(\))*"

_SCOPE = re.compile(r"(?:\w+(?:::|\.))+\Z")
_CASE = re.compile(r"""\bcase\s+(?:[^\s|:]+\s*\|\s*)*\Z""")
_LABELS = re.compile(r"(?:\b(?:case\s(?:[^;{}:]|::){1,200}|default\s*):(?!:)\s*)+")
_ARM_MARK = re.compile(r"=>\s*|[,(\[{]|\bif\b")
_GOES_ON = re.compile(r"\s*(?:else\b|[.?,])")
_HEAD_MARK = re.compile(r"[(\[{\n]|:(?!=)")
_SUBJECT = re.compile(r"\b(?:match|switch)\b\s*([^{};]+?)\s*\Z")
_PYTHON_SUBJECT = re.compile(r"^([ \t]*)match (.+):[ \t]*$", re.MULTILINE)
_EQUALS_BEFORE, _EQUALS_AFTER = rf"({_CHAIN})\s*===?\s*\Z", rf"\s*===?\s*({_CHAIN})"
_SUBSCRIPTED = re.compile(rf"({_CHAIN})\[\s*\Z")
_CALLEE = re.compile(rf"(@?)({_CHAIN})\s*\Z")
_DECLARED_TYPE = re.compile(r"(\w+)<[^;(){}=]*> ?\w+\Z|^(?:static )?(?:\w+::)*([A-Z]\w*) \w+\Z")
_KEYWORDS = frozenset("in if return and or not else match switch for while yield case".split())
_CONTAINERS = re.compile(r"(?:\A|\W)(?:Map|Set|dict|frozenset|tuple|list|from|vec!)\Z|\Aset\Z")
_CONSTRUCTOR = re.compile(r"(?:new )?[\w:]+(?:<[^=]*>)?(?=\(\Z)|(?:Object\.)?[\w:]+\((?=\{\Z)")
# What adds to a table, up to what it adds.
_UPDATE = re.compile(
    r"(?:\.(?:update|extend)\(|\bObject\.assign\(([\w.]+),| [|+]=|[\]})]\s*[|+](?![=|+]))\s*"
)
_MATCHES = re.compile(r"""\bmatches!\(\s*([^,]+),[^()]*\Z""")
_ASSIGNED = re.compile(
    r"([\w.]+)(?:\[\w*\])?\s*(?:(?::(?!:)[^=;\n]+)?[+|]?=|\bin)?[\s&]*(?:vec!)?\Z"
)
_FUNCTION = re.compile(r"\b(?:def|fn|function)\s+(\w+)|\b(\w+)\([^(){};]*\)[\s\w]*\{")
_DECORATORS = re.compile(r"@([\w.]+)")
_FIRST = re.compile(r"\s*(?:\w+(?:::|\.))*")
# A loop's first variable, up to what it goes over.
_FOR = r"for(?<!\wfor)[ (]+(?:(?:const|let|var|auto)\W+)*\[?(\w+)[\w, \])]*?(?: in | of | ?: )&?"
_LOOP = re.compile(rf"{_FOR}\Z")
_SPREAD = re.compile(r"[\[{,]\s*(?:\*\*?|\.\.\.)\s*\Z")
_FEEDER = r"(?P<by>[A-Za-z_](?:\w|::|\.(?!items|keys|iter))*|[(\[])"
_OP_KEYWORD = re.compile(r"\bop(?:_?(?:type|name))? ?= ?\Z")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def words_of(text: str) -> str:
    """Returns `run impl 2` for `RunImpl2` or `RUN_IMPL_2`."""
    return " ".join(_WORD.findall(text)).lower()


class Form(NamedTuple):
    """A kind of place, and what it belongs to: a function, a variable or the subject of a match."""

    kind: str
    owner: str

    def __str__(self) -> str:
        return f"{self.kind} {self.owner}"


class Site(NamedTuple):
    """A name, where it starts and ends in the text, and the form in which it stands."""

    name: str
    start: int
    end: int
    form: Form


class Arm(NamedTuple):
    """Offsets in an arm of Rust's. Its pattern ends at the guard, or else at the arrow."""

    start: int
    guard: int
    body: int
    end: int
    block: int


class Structure:
    """The brackets of one text."""

    def __init__(self, code: Code, text: str) -> None:
        """`text` is that of the code, perhaps with parts blanked."""
        self.code, self.text = code, text
        self.is_python = code.source.path.suffix in (".py", ".pyi", ".bzl")
        self.is_rust = code.source.path.suffix == ".rs"
        self._is_script = code.source.path.suffix in _SCRIPTS

    def every_site(self, *, only_tested: bool = False) -> Iterator[Site]:
        """Yields those of the strings, and of the names that patterns, keys and `def` have.

        With `only_tested`, it may leave out all but those of arms and comparisons.
        """
        suffix = ".py" if self.is_python else self.code.source.path.suffix
        tests = [range(m.end(), self.closer(m.end() - 1)) for m in _TEST_MODULE.finditer(self.text)]
        for names in STRING, re.compile(_OTHER_NAMES + _MORE_NAMES.get(suffix, "")):
            for found in names.finditer(self.text):
                start, end = found.span()
                if only_tested and not self.arm(start):
                    near = self.text[max(start - _REACH, 0) : end + 80]
                    if not any(cue in near for cue in ("case", "==", "|", " in ", "matches!")):
                        continue
                if any(start in each for each in tests):
                    continue
                for site in self.sites(start, end):
                    if names is STRING or self.is_name(site):
                        yield site

    def is_name(self, site: Site) -> bool:
        """Tells whether a bare word is no variable. In Rust's `add(Op::Exp, f)`, `Exp` is none."""
        kind, owner = site.form
        if self.is_rust and kind == CALLS and self.text.endswith("::", 0, site.start):
            return bool(_FIRST.fullmatch(self.text, self.opener(site.start) + 1, site.start))
        return kind in (ARMS, KEYS, DECORATED) or owner.endswith("!")

    def feeds(self) -> Iterator[Site]:
        """Yields what a loop, a spread or an update takes names from, unless it spells them out."""
        for found in re.finditer(_FOR + _FEEDER, self.text):
            start, end = found.span("by")
            if found["by"] in "([":
                end = self.closer(start) + 1
                if self._in_loop(start, end, exactly=True):
                    continue
            name = unmask(self.text[start:end])
            yield from (Site(name, start, end, form) for form in self._in_loop(start, end))
        spreads = r"\*(?=\w)" if self.is_python else r"\.\.\.(?=\w)"
        for found in re.finditer(spreads + _FEEDER, self.text):
            outer = self.opener(start := found.start("by"))
            is_literal = self.text[outer] != "(" or self.text.endswith("dict(", 0, outer + 1)
            if is_literal and _SPREAD.search(self._before(start).replace("(", "[")):
                yield Site(found["by"], start, found.end(), self._literal(outer))
        for found in _UPDATE.finditer(self.text):
            by = re.compile(_FEEDER).match(self.text, found.end())
            is_name = by and by[0] not in "([" and not self.text.startswith(("=", "!"), by.end())
            if by and is_name and (table := self._updated(found)):
                yield from (Site(by[0], *by.span(), Form(kind, table)) for kind in (KEYS, ITEMS))

    def sites(self, start: int, end: int) -> Iterator[Site]:
        """Yields the forms in which one string or word stands. A decorated name has several."""
        written = unmask(self.text[start:end])
        if _NAME.fullmatch(name := written.strip("\"'")):
            for form in self._forms(start, end, is_string=name != written):
                yield Site(name, start, end, form)

    def opener(self, offset: int) -> int:
        """Returns where the innermost bracket around an offset opens, or -1."""
        offsets, parents, _ = self._brackets
        return parents[bisect.bisect_left(offsets, offset)]

    def closer(self, opener: int) -> int:
        """Returns where a bracket closes, which is at the end if it never does."""
        return self._brackets[2].get(opener, len(self.text))

    def arm(self, offset: int) -> Arm | None:
        """Returns the arm whose pattern has an offset."""
        at = bisect.bisect(self._arms, offset, key=lambda arm: arm.start)
        return self._arms[at - 1] if at and offset < self._arms[at - 1].guard else None

    def after_labels(self, offset: int) -> int:
        """Returns where the statements start, if an offset is in a `case` label. Otherwise 0."""
        at = bisect.bisect(self._labels, offset, key=lambda span: span[0])
        return self._labels[at - 1][1] if at and offset < self._labels[at - 1][1] else 0

    def statement(self, offset: int) -> int:
        """Returns where the line starts that has an offset, or its outermost bracket."""
        while (opener := self.opener(offset)) >= 0:
            offset = opener
        return self.text.rfind("\n", 0, offset) + 1

    def after_head(self, at: int) -> int:
        """Returns what follows the colon of the Python statement that starts here, or 0."""
        while (mark := _HEAD_MARK.search(self.text, at)) and mark[0] in "([{":
            at = self.closer(mark.start())
        return mark.end() if mark and mark[0] == ":" else 0

    @functools.cached_property
    def _labels(self) -> list[tuple[int, int]]:
        return [each.span() for each in _LABELS.finditer(self.text)] if "case" in self.text else []

    @functools.cached_property
    def _arms(self) -> list[Arm]:
        if not self.is_rust:
            return []
        blocks = {self.opener(arrow.start()) for arrow in re.finditer("=>", self.text)}
        return sorted(arm for block in blocks for arm in self._arms_of(block))

    def _arms_of(self, block: int) -> Iterator[Arm]:
        text, last = self.text, self.closer(block)
        start = at = block + 1
        guard = body = 0
        while mark := _ARM_MARK.search(text, at, last):
            at = self.closer(mark.start()) + 1 if mark[0] in "([{" else mark.end()
            if not body and mark[0].startswith(("if", "=>")):
                guard, body = guard or mark.start(), 0 if mark[0] == "if" else at
            elif mark[0] == "," or (body and mark[0] == "{" and not _GOES_ON.match(text, at)):
                if body:
                    yield Arm(start, guard, body, mark.start() if mark[0] == "," else at, block)
                start, guard, body = at, 0, 0
        if body:
            yield Arm(start, guard, body, last, block)

    @functools.cached_property
    def _brackets(self) -> tuple[list[int], list[int], dict[int, int]]:
        offsets, parents, closers, stack = [], [-1], {}, [-1]
        for bracket in _BRACKET.finditer(self.text):
            if bracket[0] in "([{":
                stack.append(bracket.start())
            elif len(stack) > 1:
                closers[stack.pop()] = bracket.start()
            offsets.append(bracket.start())
            parents.append(stack[-1])
        return offsets, parents, closers

    def _before(self, offset: int) -> str:
        return self.text[max(offset - _REACH, 0) : offset]

    def _forms(self, start: int, end: int, *, is_string: bool) -> list[Form]:
        text, whole = self.text, self._before(start)
        before = _SCOPE.sub("", whole) if whole.endswith(("::", ".")) else whole
        before = before.removesuffix("async ")
        last, after = before.rstrip()[-1:], text[end : end + _REACH]
        if self.is_python and before.endswith("def "):
            return [Form(DECORATED, name) for name in self._decorators(start)]
        if not is_string and (method := re.match(r"::(\w+)\s*\(", after)):
            return [Form(DEFINITION, method[1])]
        if self.arm(start) or self._is_case(start, before):
            is_scope = after.startswith("::")
            return [Form(ARMS, own)] if not is_scope and (own := self._subject(start)) else []
        other = re.match(_EQUALS_AFTER, after) or (
            last == "=" and re.search(_EQUALS_BEFORE, before)
        )
        if other := other or (is_string and "matches!" in before and _MATCHES.search(before)):
            return [Form(COMPARED, other[1])]
        if re.match(r"\s*\]\s*=[^=]", after) and (table := _SUBSCRIPTED.search(before)):
            return [Form(KEYS, table[1])]
        if self._is_script and after.startswith(" = ") and text[start - 1] == ".":
            return [Form(KEYS, table[2][:-1])] if (table := _CALLEE.search(whole)) else []
        if (opener := self.opener(start)) < 0 or last not in "([{,=":
            return []
        key = r"\s*[:,}(]" if self._is_script and not is_string else r"\s*:[^:]"
        if text[opener] == "{" and re.match(key, after) and self._is_object(opener, last):
            return [Form(KEYS, self._holder(opener))]
        if text.endswith(("dict(", ".update("), 0, opener + 1) and re.match(r"\s*=[^=]", after):
            return [Form(KEYS, self._holder(opener))]
        return self._in_brackets(start, opener) if re.match(r"\s*[,)\]}.]", after) else []

    def _is_object(self, opener: int, last: str) -> bool:
        """In JavaScript, a brace can also open a block or a list of imports."""
        opens = r"(?:[=(,:?\[]|\breturn|\bdefault|\.\.\.)\s*\Z"
        return not self._is_script or (last != "=" and bool(re.search(opens, self._before(opener))))

    def _is_case(self, start: int, before: str) -> bool:
        if "case" in before and _CASE.search(before):
            return True
        if not (self.is_python and before.rstrip().endswith(("|", "case ("))):
            return False
        line = self.statement(start)
        return bool(re.match(r"\s*case\b", self.text[line : line + 80])) and (
            start < self.after_head(line)
        )

    def _in_brackets(self, start: int, opener: int) -> list[Form]:
        """Climbs out of lists and tuples, to the call or the variable that they are for."""
        text, inner, path = self.text, start, []
        while not (callee := self._callee(opener)):
            path.append(opener)
            outer = self.opener(opener)
            if outer < 0 or not re.search(r"[(\[{,]\s*(?:\w+ ?= ?)?\Z", self._before(opener)):
                break
            inner, opener = opener, outer
        if callee and not _CONTAINERS.search(callee[1]):
            # Of a call's strings, those of the first argument that has any are its names.
            is_later = STRING.search(text, opener, inner) and text[start] in "\"'"
            if is_later and not _OP_KEYWORD.search(text, max(inner - 20, 0), inner):
                return [Form(LATER, callee[1])]
            return [Form(DECORATOR if callee[0] else CALLS, callee[1])]
        if len(path) > 1 and not _FIRST.fullmatch(text, path[0] + 1, start):
            return []
        own = Form(KEYS if len(path) > 1 else ITEMS, self._holder(opener))
        return [own, *self._in_loop(opener, self.closer(opener) + 1, exactly=True)]

    def _in_loop(self, start: int, end: int, *, exactly: bool = False) -> list[Form]:
        """What a loop goes over stands where its variable does: in the first statement, or as the
        key of a comprehension. Unless it must `exactly` be the name, it can be a part of that.
        """
        before = self._before(start)
        if "for" not in before or not (loop := _LOOP.search(before)):
            return []
        text, name, outer = self.text, loop[1] if exactly else "", self.opener(start)
        if self.is_python and outer >= 0:
            key = rf"\s*\(?{name}(?:\s*[:,]|\s+for\b)" if exactly else ""
            is_filtered = exactly and re.match(r"\s*if\b", text[end : end + _REACH])
            is_key = re.match(key, text[outer + 1 : start]) and not is_filtered
            return [self._literal(outer)] if is_key else []
        head = r"\)?" if exactly else r"[^\n{;]*?"
        name = name or rf"[^,\n;\]]*?(?:\b{loop[1]}\b|\bf[\"']|`)[^,\n;\]]*?"
        use = rf"{head}\s*[:{{]\s*({_CHAIN})(?:(\(){name}\s*[,)]|\[{name}\]\s*=[^=])"
        found = re.match(use, text[end : end + _REACH])
        return [Form(CALLS if found[2] else KEYS, found[1])] if found else []

    def _literal(self, opener: int) -> Form:
        is_map = self.text[opener] == "{" or self.text.endswith("dict(", 0, opener + 1)
        return Form(KEYS if is_map else ITEMS, self._holder(opener))

    def _callee(self, opener: int) -> tuple[str, str] | None:
        """Returns `@` for a decorator, and the name before a call's parenthesis."""
        if self.text[opener] != "(":
            return None
        before = self._before(opener).rstrip().rpartition("\n")[2].rpartition(";")[2].strip()
        # `Registrar<T> variable(Op)` is a call of its type.
        if " " in before and (typed := _DECLARED_TYPE.search(before)):
            return "", typed[1] or typed[2]
        found = _CALLEE.search(before)
        return (found[1], found[2]) if found and found[2] not in _KEYWORDS else None

    def _holder(self, opener: int) -> str:
        """Returns the variable that a literal is given to, or else the function that it is in."""
        while _SPREAD.search(self._before(opener)) and self.opener(opener) >= 0:
            opener = self.opener(opener)
        for update in _UPDATE.finditer(self.text, max(opener - _REACH, 0), opener + 1):
            if update.end() >= opener and (table := self._updated(update)):
                return table
        before = _CONSTRUCTOR.sub("", self._before(opener + 1))[:-1]
        found = _ASSIGNED.search(before.rstrip().rpartition("\n")[2])
        if found and found[1] not in _KEYWORDS:
            return found[1]
        starts, names = self._functions
        at = bisect.bisect(starts, opener)
        if self.is_python:
            # Those that have ended are indented as much as the statement, or more.
            line = self.statement(opener)
            while (
                at and starts[at - 1] < line and self._indent(starts[at - 1]) >= self._indent(line)
            ):
                at -= 1
        return names[at - 1] if at else ""

    def _updated(self, update: re.Match[str]) -> str:
        """Returns the variable that is added to. In `A = [...] + B`, that is `A`."""
        if update[0][0] in "]})":
            assigned = re.compile(r"\s*([\w.]+)[^=\n(\[]{0,80}(?:\[[^=\n]{0,80})?=(?!=)")
            first = max(self.opener(update.start()), 0)
            named = assigned.match(self.text, line := self.text.rfind("\n", 0, first) + 1)
            return named[1] if named and self.opener(first) == self.opener(line) else ""
        table = _CALLEE.search(self._before(update.start()))
        return update[1] or (table[2] if table else "")

    def _indent(self, offset: int) -> int:
        line = self.text.rfind("\n", 0, offset) + 1
        return len(re.findall(r"\A[ \t]*", self.text[line : line + _REACH])[0])

    @functools.cached_property
    def _functions(self) -> tuple[list[int], list[str]]:
        found = [(each.start(), each[1] or each[2]) for each in _FUNCTION.finditer(self.text)]
        kept = [each for each in found if each[1] not in _KEYWORDS]
        return [start for start, _ in kept], [name for _, name in kept]

    def _subject(self, start: int) -> str:
        if self.is_python:
            subject = self._python_subject(self.statement(start))
        else:
            opener = arm.block if (arm := self.arm(start)) else self.opener(start)
            while opener >= 0 and self.text[opener] != "{":
                opener = self.opener(opener)
            found = _SUBJECT.search(self._before(max(opener, 0)))
            subject = found[1] if found else ""
        return re.sub(r"\A\((.*)\)\Z", r"\1", "".join(unmask(subject).split()))

    def _python_subject(self, line: int) -> str:
        """It is that of the last `match` which is indented less than the `case`."""
        own = self._indent(line)
        earlier = [
            matches[at - 1]
            for indent, matches in self._python_matches.items()
            if indent < own and (at := bisect.bisect(matches, (line, "")))
        ]
        return max(earlier, default=(0, ""))[1]

    @functools.cached_property
    def _python_matches(self) -> dict[int, list[tuple[int, str]]]:
        by_indent: dict[int, list[tuple[int, str]]] = {}
        for found in _PYTHON_SUBJECT.finditer(self.text):
            by_indent.setdefault(len(found[1]), []).append((found.start(), found[2]))
        return by_indent

    def _decorators(self, start: int) -> list[str]:
        names, end = [], self.text.rfind("\n", 0, start)
        while end > 0:
            # A decorator's arguments can span lines.
            at = self.text.rfind("\n", 0, end) + 1
            if (opener := self.opener(at)) >= 0:
                end = opener
            elif found := _DECORATORS.match(self.text[at:end].lstrip()):
                names.append(found[1])
                end = at - 1
            else:
                break
        return names
