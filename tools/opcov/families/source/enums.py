"""Reads the members of an enum as declarations: C, C++, FlatBuffers, protobuf or Python."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator

from opcov.families.source import ENUM
from opcov.model.errors import choose_among, excerpt
from opcov.plugin import DOMAIN, UNDEFINES, Facts, InputError, Op, Options, Source, definitions
from opcov.syntax.c import tokens
from opcov.syntax.c.lexing import Code, closings
from opcov.syntax.c.preprocessor import Preprocessor
from opcov.syntax.c.tokens import Token

# What is between `enum` and its brace: keywords, attributes, the name, and a type or metadata.
_HEAD = re.compile(r"\b(typedef\s+)?enum\b([^;{}=]{0,300})\{")
_ATTRIBUTES = re.compile(
    r"\[\[.*?\]\]|\b(?:__\w+|alignas)\s*\(\(?[^()]*(?:\([^()]*\))?\)\)?", re.DOTALL
)
_AFTER_NAME = re.compile(r"(?<!:):(?!:)|\(")
_TYPEDEF_NAME = re.compile(r"\s*(?:[A-Z_]+\s+)?(\w+)\s*[;,]")
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_LISTED = 20
_NOT_MEMBERS = ("option", "reserved")

# A member's line and name.
_Member = tuple[int, str]


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file seems to define the enum."""
    name, data = re.escape(_bare(options[ENUM]).encode()), source.data()
    return bool(re.search(rb"\b%s\b" % name, data) and re.search(rb"\b(?:enum|class)\b", data))


def read(source: Source, options: Options) -> Facts:
    """Returns a declaration for each member."""
    if not options[ENUM]:
        raise source.error(0, "nothing says which enum lists the ops", "Name it with `enum`.")
    is_python = source.path.suffix.lower() in (".py", ".pyi")
    members = (_of_class if is_python else _of_enum)(source, options)
    facts = Facts()
    if members is None:
        return facts
    for line, name in members:
        facts.declarations.add(op=Op(domain=options[DOMAIN], name=name), origin=source.origin(line))
    if not facts.declarations:
        raise source.error(
            0, f"{options[ENUM]} has no members", "Check that it is not compiled out in this file."
        )
    return facts


def _bare(name: str) -> str:
    return re.split(r"::|\.", name.strip())[-1]


def _no_such(source: Source, what: str, name: str, there: Collection[str]) -> InputError:
    listed = (
        choose_among(name, sorted(there), _LISTED) if there else "Give the file that has its body."
    )
    return source.error(0, f"the file defines no {what} {excerpt(name)}", listed)


def _several(source: Source, name: str, lines: list[int]) -> InputError:
    return source.error(
        lines[1],
        f"{name} is defined here and on line {lines[0]}",
        "Say which one with the name of what holds it, as in `Outer::Kind` or `Outer.Kind`.",
    )


def _of_class(source: Source, options: Options) -> list[_Member] | None:
    """Python: the public names that a class assigns in its own body."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source.text())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, why = getattr(error, "lineno", 0) or 0, getattr(error, "msg", "it nests too deeply")
        raise source.error(line, f"this is not valid Python: {why}", "Correct it.") from error
    classes = list(_classes(module, ""))
    wanted = "." + options[ENUM].strip().replace("::", ".")
    found = [node for path, node in classes if path.endswith(wanted)]
    if len(found) > 1:
        raise _several(source, options[ENUM], [node.lineno for node in found])
    if found:
        return list(_assigned(source, found[0]))
    if source.searched:
        return None
    raise _no_such(source, "class", options[ENUM], {node.name for _, node in classes})


def _classes(node: ast.AST, path: str) -> Iterator[tuple[str, ast.ClassDef]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            yield f"{path}.{child.name}", child
            yield from _classes(child, f"{path}.{child.name}")
        elif isinstance(child, ast.If | ast.Try | ast.With):
            yield from _classes(child, path)


def _assigned(source: Source, class_: ast.ClassDef) -> Iterator[_Member]:
    for statement in class_.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            # A stub declares its members with no value, and a class its instances' attributes.
            if statement.value or source.path.suffix.lower() == ".pyi":
                for name in (node for target in targets for node in ast.walk(target)):
                    if isinstance(name, ast.Name) and not name.id.startswith("_"):
                        yield name.lineno, name.id
        elif isinstance(statement, ast.If | ast.For | ast.While | ast.Try | ast.With):
            source.skip(
                statement.lineno,
                "this statement would have to be run to know its members",
                "Declare them in a list of ops too.",
            )


def _of_enum(source: Source, options: Options) -> list[_Member] | None:
    """The other languages, which all have C's comments and braces."""
    code, name = Code(source), options[ENUM].strip()
    is_c = source.path.suffix.lower() not in (".fbs", ".proto")

    def preprocessor() -> Preprocessor:
        return Preprocessor(code, definitions(options), options[UNDEFINES])

    stretches = list(preprocessor().spans())
    text = preprocessor().text_of([each for each in stretches if not each.directive])
    bodies = _bodies(text)
    found = [body for body in bodies.get(_bare(name), []) if _is_within(text, body, name)]
    if not found:
        if source.searched:
            return None
        raise _no_such(source, "enum", name, bodies)
    # Branches of an #if can each define it.
    always = [
        b
        for b in found
        for each in stretches
        if each.start < b.start <= each.end and not each.context.branches
    ]
    if len(always) > 1:
        raise _several(source, name, [code.line(body.start) for body in always])
    if found[-1].stop == len(text):
        raise code.error(found[-1].start, f"enum {name} never ends", "Close its brace.")
    for each in stretches:
        if each.directive == "include" and any(each.start in body for body in found):
            source.skip(
                code.line(each.start),
                "the members that this #include adds are not known",
                "Give the included file as declarations too, with `macros` or a `pattern`.",
            )
    stream = (
        tokens.Expanded(code, preprocessor(), within=found).tokens if is_c else tokens.split(text)
    )
    separator = ";" if source.path.suffix.lower() == ".proto" else ","
    return [
        _member(code, item, is_c=is_c)
        for body in found
        for item in _items([token for token in stream if token.offset in body], separator)
        if separator == "," or item[0].text not in _NOT_MEMBERS or _texts(item)[1:2] == ["="]
    ]


def _bodies(text: str) -> dict[str, list[range]]:
    """Returns the offsets inside each enum's braces, under its name and that of its typedef."""
    closing = closings(text, "{", "}")
    found: dict[str, list[range]] = {}
    for head in _HEAD.finditer(text):
        body = range(head.end(), closing.get(head.end(), len(text)))
        words = re.findall(r"\w+", _AFTER_NAME.split(_ATTRIBUTES.sub(" ", head[2]))[0])
        after = _TYPEDEF_NAME.match(text, body.stop + 1) if head[1] else None
        for name in {*words[-1:], *(after.groups() if after else ())} - {"class", "struct"}:
            found.setdefault(name, []).append(body)
    return found


def _is_within(text: str, body: range, name: str) -> bool:
    """Tells whether an enum is in the class, message or namespace that a qualified name says."""
    *outer, _ = re.split(r"::|\.", name.lstrip(":"))
    if not outer:
        return True
    word = re.escape(outer[-1])
    if re.search(rf"\b(?:namespace|package)\s+[\w.]*\b{word}\s*;", text):
        return True
    closing = closings(text, "{", "}")
    heads = re.finditer(
        rf"\b(?:class|struct|message|namespace)\b[^;{{}}]{{0,200}}?\b{word}\b[^;{{}}]{{0,200}}\{{",
        text,
    )
    return any(head.end() < body.start < closing.get(head.end(), len(text)) for head in heads)


def _items(stream: list[Token], separator: str) -> Iterator[list[Token]]:
    item: list[Token] = []
    depth = 0
    for token in stream:
        depth += _NESTING.get(token.text, 0)
        if token.text != separator or depth:
            item.append(token)
        elif item:
            yield item
            item = []
    if item:
        yield item


def _texts(item: list[Token]) -> list[str]:
    return [token.text for token in item]


def _member(code: Code, item: list[Token], *, is_c: bool) -> _Member:
    """A member is a name, and then any attributes and a value."""
    name, *rest = _texts(item)
    if is_c and rest[:1] == ["("]:
        raise code.error(
            item[0].offset,
            f"cannot tell what {name} declares, since this file does not define it",
            f"Headers are not read. Say it with --define '{name}(NAME, ...)=NAME,'.",
        )
    # A second name is an attribute, or else the first was a macro that brings its own commas.
    unsure = (
        is_c
        and rest
        and tokens.is_name(rest[0])
        and not re.search("(?i)attrib|deprec|avail", rest[0])
    )
    if not name.isidentifier() or unsure:
        raise code.error(
            item[0].offset,
            f"cannot read the member {excerpt(' '.join(_texts(item)[:3]))}",
            "Check the commas. Give what a header's macro stands for with --define NAME=VALUE.",
        )
    return code.line(item[0].offset), name
