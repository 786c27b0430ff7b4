"""Runs the C++ that builds type lists, kernels and schemas.

Whatever it cannot follow gives `Unknown`, and puts in doubt all that such code could have changed.
"""

import functools
import operator
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence

from opcov.families.onnxruntime.cpp import library, nodes, parser
from opcov.families.onnxruntime.cpp.nodes import Expression, Name
from opcov.families.onnxruntime.cpp.statements import (
    CHAINS,
    REGISTERS,
    Frame,
    Statements,
    depends_on,
    holds_entries,
    is_registry,
    truth_of,
)
from opcov.families.onnxruntime.cpp.values import (
    LISTED,
    LONE,
    REGISTRY,
    SINK,
    Chain,
    Closure,
    Items,
    Mutable,
    Position,
    Unknown,
    Value,
    copied,
    doubt_of,
    listed,
)
from opcov.families.onnxruntime.linking.symbols import Found, Symbols
from opcov.families.onnxruntime.reading.units import Symbol, Unit

_RECORDED = frozenset(
    "SetName SetDomain SinceVersion Provider TypeConstraint Input Output Deprecate".split()
)
_FUNCTION_BODIES = ("FunctionBody", "SetContextDependentFunctionBodyBuilder")
_IDENTITIES = frozenset("move static_cast narrow string make_optional".split())
_COMPARISONS: dict[str, Callable[[int, int], int]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
}


class Interpreter(Statements):
    """Runs code from any file of a tree.

    Attributes:
        called: The functions that any run has called.
        skipped: Functions that calls pass over, since each is run by itself.
    """

    def __init__(self, symbols: Symbols, size: int) -> None:
        super().__init__(symbols, size)
        self.called: set[tuple[Unit, int]] = set()
        self.skipped: set[tuple[Unit, int]] = set()
        self._constants: dict[tuple[Unit, int, str], Value] = {}
        # The expressions that use no symbol, and so mean the same in every file.
        self._anywhere: dict[str, Value] = {}

    def evaluate(self, unit: Unit, code: str) -> Value:
        """Returns the value of an expression in a file."""
        if code in self._anywhere:
            return self._anywhere[code]
        uses = self._symbols.uses
        value = self._guarded(unit, lambda: self._value(parser.expression(code)))
        if uses == self._symbols.uses:
            self._anywhere[code] = value
        return value

    def run(self, unit: Unit, function: Symbol, arguments: Sequence[Value]) -> Value:
        """Calls a function, which fills `events`."""
        return self._guarded(unit, lambda: self._invoke(_closure(unit, function), arguments))

    def _values(self, expressions: Iterable[Expression]) -> list[Value]:
        return [self._value(each) for each in expressions]

    def _value(self, expression: Expression) -> Value:
        self._spend()
        match expression:
            case nodes.Call(nodes.Member(target, method), arguments):
                return self._method(self._value(target), method, arguments)
            case nodes.Call(Name() as name, arguments):
                return self._call(name, arguments)
            case nodes.Call(callee, arguments):
                return self._apply(self._value(callee), self._values(arguments))
            case Name():
                return self._named(expression)
            case nodes.Literal(value):
                return value
            case nodes.Braces(items):
                values = [LISTED if each is LONE else each for each in self._values(items)]
                return Items(len(self._conditions), values=values)
            case nodes.Member(target, word):
                owner = self._value(target)
                fields = owner.fields if isinstance(owner, Items) else {}
                return doubt_of(owner) or fields.get(word, Unknown(f"{word} is not known"))
            case nodes.Lambda(parameters, body):
                frame = self._frames[-1]
                return Closure(parameters, body, frame.unit, frame.variables)
            case nodes.Operation("=", (target, source)):
                return self._assign(target, self._value(source))
            case nodes.Operation(sign, operands):
                return self._operate(sign, operands)
        assert isinstance(expression, nodes.Unreadable)
        return self._give_up(expression)

    def _assign(self, target: Expression, value: Value) -> Value:
        value = copied(value, len(self._conditions))
        if isinstance(target, Name):
            old = self._frames[-1].variables.get(target.word)
            if isinstance(old, Mutable):
                old.doubt = Unknown(f"{target.word} is given another value")
            if old is not REGISTRY:
                self._set(
                    target.word, depends_on(self._conditions[-1]) if self._conditions else value
                )
        elif isinstance(target, nodes.Member) and isinstance(
            owner := self._value(target.target), Items
        ):
            undecided = owner.depth < len(self._conditions)
            owner.fields[target.word] = depends_on(self._conditions[-1]) if undecided else value
        return value

    def _operate(self, sign: str, operands: Sequence[Expression]) -> Value:
        if sign == "?":
            test = truth_of(self._value(operands[0]))
            return test if isinstance(test, Unknown) else self._value(operands[2 - test])
        values = self._values(operands)
        if sign in ("&&", "||", "!"):
            truths = [truth_of(each) for each in values]
            if sign != "!" and (sign == "||") in truths:
                return sign == "||"
            return doubt_of(*truths) or (not truths[0] if sign == "!" else sign == "&&")
        if doubt := doubt_of(*values):
            return Unknown(doubt.reason)
        match sign, values:
            case ("==" | "!=", [left, right]) if None in values or type(left) is type(right):
                return (left == right) == (sign == "==")
            case (_, [int(left), int(right)]) if sign in _COMPARISONS:
                return _COMPARISONS[sign](left, right)
            case ("|", [Items() as left, Items() as right]):
                return library.union([left, right])
        return Unknown(f"cannot follow the operator {sign}")

    def _named(self, name: Name) -> Value:
        scope, word, templates = name
        frame = self._frames[-1]
        if not scope and word in frame.variables:
            return frame.variables[word]
        if templates and word in library.TYPES:
            return library.TYPES[word](self._values(templates))
        if word == "BuildKernelCreateInfo":
            return LONE if templates else LISTED
        if element := library.element(word):
            return element
        if found := self._symbols.find(frame.unit, scope, word):
            return _agreed(word, [self._constant(*each) for each in found])
        return Unknown(f"the definition of {word} was not read", word)

    def _constant(self, unit: Unit, symbol: Symbol) -> Value:
        if symbol.parameters is not None:
            return _closure(unit, symbol)
        key = unit, symbol.line, symbol.name
        if key not in self._constants:
            self._constants[key] = Unknown(f"{symbol.name} is defined by itself")
            self._frames.append(Frame(unit, ChainMap(), len(self._conditions)))
            self._constants[key] = self._value(parser.expression(symbol.code))
            self._frames.pop()
        return copied(self._constants[key], len(self._conditions))

    def _call(self, name: Name, written: Sequence[Expression]) -> Value:
        scope, word, templates = name
        frame, depth = self._frames[-1], len(self._conditions)
        if word in library.FUNCTIONS:
            return library.FUNCTIONS[word](self._values(templates))
        if word.startswith("ORT_OP_KERNEL_ARG_"):
            return self._controlled(word, written)
        if word == "GetOpSchema" and templates and isinstance(templates[0], nodes.Call):
            return Chain(depth, calls=[("Copy", [*map(_word, templates[0].arguments)])])
        arguments = self._values(written)
        if word in CHAINS or (scope, word) == ("KernelDefBuilder", "Create"):
            is_copy = arguments and isinstance(arguments[0], Chain)
            return copied(arguments[0], depth) if is_copy else Chain(depth)
        if word in ("make_unique", "make_shared") and is_registry(name):
            return REGISTRY
        if arguments and (word == "KernelCreateInfo" or word in _IDENTITIES):
            return arguments[0]
        if word == "vector" and all(isinstance(each, Items) for each in arguments):
            return copied(arguments[0], depth) if arguments else Items(depth)
        if word == "ORT_TYPE_LIST":
            return library.union(arguments)
        if word in library.SCHEMA_LISTS:
            return Items(depth, values=[*library.SCHEMA_LISTS[word]])
        found = [] if word in frame.variables else self._symbols.find(frame.unit, scope, word)
        found = [each for each in found if _takes(each[1], len(arguments))]
        if not found:
            return self._apply(self._named(name), arguments, word)
        return self._call_among(found, arguments, self._values(templates))

    def _call_among(
        self, found: Sequence[Found], arguments: Sequence[Value], templates: Sequence[Value]
    ) -> Value:
        keys = {(unit, symbol.line) for unit, symbol in found}
        if keys <= self.skipped:
            return Unknown("it is run by itself")
        self.called |= keys
        word = found[0][1].name
        if len(found) > 1 and any(
            each is REGISTRY or isinstance(each, Mutable) for each in arguments
        ):
            return self._apply(Unknown(f"{word} has several definitions"), arguments)
        return _agreed(word, [self._invoke(_closure(*f), arguments, templates) for f in found])

    def _apply(self, callee: Value, arguments: Sequence[Value], word: str = "") -> Value:
        if isinstance(callee, Closure):
            return self._invoke(callee, arguments)
        if callee is LISTED or callee is LONE:
            return callee
        if callee is SINK and arguments:
            self._register(arguments[0])
            return None
        doubt = Unknown(callee.reason if isinstance(callee, Unknown) else "cannot follow a call")
        # A macro such as ORT_ENFORCE only looks at its arguments, and a table is read already.
        is_harmless = word.startswith("ORT_") or any(
            each is LISTED or holds_entries(each) for each in arguments
        )
        for argument in () if is_harmless else arguments:
            if argument is REGISTRY:
                self._register(doubt)
            elif isinstance(argument, Position):
                argument.items.doubt = doubt
            elif isinstance(argument, Mutable):
                argument.doubt = argument.doubt or doubt
        return doubt

    def _controlled(self, macro: str, written: Sequence[Expression]) -> Value:
        """Returns the types that the type-control macros give an argument of a kernel."""
        words = [str(_word(each)) for each in written]

        def specified(kind: str, key: Sequence[str]) -> list[Value]:
            found = self._symbols.find(self._frames[-1].unit, "", " ".join([kind, *key]))
            return [_agreed(macro, [self._constant(*each) for each in found])] if found else []

        default = specified("DEFAULT", words)
        if not default:
            return Unknown(f"the default types for {', '.join(words)} were not read")
        if "ENABLED" not in macro:
            return default[0]
        allowed = specified("ALLOWED", [*words[1:3], *words[-2:]]) + specified("ALLOWED", [])
        if not allowed:
            return default[0]
        kept = library.intersection([*default, *allowed])
        return library.union([kept, *specified("REQUIRED", words)])

    def _method(self, target: Value, method: str, written: Sequence[Expression]) -> Value:
        if isinstance(target, Chain):
            return self._link(target, method, written)
        arguments = self._values(written)
        adds = target is REGISTRY and method.startswith(("Add", "Register"))
        if (adds or method in REGISTERS) and arguments:
            self._register(arguments[0])
        elif target is REGISTRY:
            return REGISTRY if method in ("get", "Get") else Unknown(f"cannot follow {method}")
        elif method == "has_value":
            return doubt_of(target) or target is not None
        elif method in ("value", "c_str", "data", "get"):
            return target
        elif isinstance(target, Items):
            return self._vector_method(target, method, arguments)
        return self._apply(doubt_of(target), arguments)

    def _link(self, chain: Chain, method: str, written: Sequence[Expression]) -> Value:
        if method == "FillUsing":
            self._apply(self._value(written[0]) if written else None, [chain])
        elif method in _RECORDED or method in _FUNCTION_BODIES:
            arguments = self._values(written) if method in _RECORDED else []
            self._change(chain)
            name = method if method in _RECORDED else "FunctionBody"
            chain.calls.append((name, [copied(each, 0) for each in arguments]))
        return chain

    def _vector_method(self, items: Items, method: str, arguments: Sequence[Value]) -> Value:
        more: list[Value] | Unknown = Unknown(f"cannot follow {method}")
        match method, arguments:
            case ("begin" | "cbegin" | "end" | "cend", []):
                return Position(items, method.endswith("end"))
            case ("size" | "empty", []):
                return items.doubt or (len(items.values) if method == "size" else not items.values)
            case ("reserve", _):
                return None
            case ("push_back" | "emplace_back", [value]):
                more = [value]
            case ("insert", [Position(), Position(source, False), Position(same, True)]):
                more = listed(source) if source is same else more
            case ("insert", [Position(), value]):
                more = listed(value)
        self._change(items)
        if isinstance(more, Unknown):
            items.doubt = items.doubt or more
            return more
        self._spend(len(more))
        items.values += more
        return None


def _closure(unit: Unit, function: Symbol) -> Closure:
    return Closure(
        parser.parameters(function.parameters or ""),
        functools.partial(parser.statements, function.code),
        unit,
        ChainMap(),
        function.templates,
    )


def _takes(function: Symbol, count: int) -> bool:
    return function.parameters is not None and count <= len(parser.parameters(function.parameters))


def _word(expression: Expression) -> Value:
    if isinstance(expression, Name):
        return expression.word
    return expression.value if isinstance(expression, nodes.Literal) else None


def _agreed(word: str, values: Sequence[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    contents = [each.values if isinstance(each, Items) else each for each in values]
    if all(each == contents[0] for each in contents):
        return doubt_of(*values) or values[0]
    return Unknown(f"{word} has several definitions, which open conditions or files choose among")
