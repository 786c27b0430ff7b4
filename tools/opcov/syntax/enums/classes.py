"""The members of a Python class that serves as an enum."""

import ast
import warnings
from collections.abc import Collection, Iterator

from opcov.model.source import Source
from opcov.syntax.enums import names
from opcov.syntax.enums.names import Enum, Member

# Calls that make a method or a descriptor, beside those whose names end in `property`.
_BEHAVIOUR = frozenset(
    "classmethod deleter DynamicClassAttribute getter nonmember partialmethod setter "
    "singledispatchmethod staticmethod".split()
)


def find(source: Source, name: str) -> Enum | None:
    """Returns the public names that a class assigns in its own body."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source.text())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, why = getattr(error, "lineno", 0) or 0, getattr(error, "msg", "it nests too deeply")
        raise source.error(line, f"this is not valid Python: {why}", "Correct it.") from error
    classes = list(_classes(module, ()))
    functions = {node.name for node in module.body if isinstance(node, ast.FunctionDef)}
    found = [
        Enum(path, node.lineno, list(_assigned(source, node, functions)))
        for path, node in classes
        if names.fits(path, name)
    ]
    if len(found) > 1:
        raise names.several(source, name, *found[:2])
    if not found and not source.searched:
        raise names.no_such(source, "class", name, {".".join(path) for path, _ in classes})
    return found[0] if found else None


def _classes(
    node: ast.AST, path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], ast.ClassDef]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            yield (*path, child.name), child
            yield from _classes(child, (*path, child.name))
        elif isinstance(child, ast.If | ast.Try | ast.With):
            yield from _classes(child, path)


def _assigned(source: Source, class_: ast.ClassDef, functions: Collection[str]) -> Iterator[Member]:
    methods, ignored = set(functions), set[str]()
    for statement in class_.body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            methods.add(statement.name)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            assigned, value = _targets(statement), statement.value
            if value and _is_behaviour(value, methods):
                methods.update(name for _, name in assigned)
            elif value and [name for _, name in assigned] == ["_ignore_"]:
                ignored.update(_words(value))
            # A stub declares its members with no value, and a class its instances' attributes.
            elif value or source.path.suffix.lower() == ".pyi":
                written = _number(value)
                for line, name in assigned:
                    if not name.startswith("_") and name not in ignored:
                        yield Member(line, name, written)
        elif isinstance(statement, ast.If | ast.For | ast.While | ast.Try | ast.With):
            source.skip(
                statement.lineno,
                "this statement would have to be run to know its members",
                "Declare them in a list of ops too.",
            )


def _number(value: ast.expr | None) -> str:
    if isinstance(value, ast.Constant) and isinstance(value.value, int):
        return hex(value.value)
    return "?"


def _targets(statement: ast.Assign | ast.AnnAssign) -> list[tuple[int, str]]:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return [
        (node.lineno, node.id)
        for target in targets
        for node in ast.walk(target)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]


def _is_behaviour(value: ast.expr, methods: Collection[str]) -> bool:
    """Tells a function or a descriptor, which Python's own enums do not count either."""
    if isinstance(value, ast.Call):
        called = getattr(value.func, "id", "") or getattr(value.func, "attr", "")
        return called in _BEHAVIOUR or called.endswith("property")
    return isinstance(value, ast.Lambda) or (isinstance(value, ast.Name) and value.id in methods)


def _words(value: ast.expr) -> Iterator[str]:
    for node in ast.walk(value):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from node.value.replace(",", " ").split()
