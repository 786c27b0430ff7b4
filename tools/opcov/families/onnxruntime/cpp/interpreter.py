"""Runs the C++ that builds type lists, kernels and schemas.

Whatever it cannot follow gives `Unknown`, and puts in doubt all that such code could have changed.
"""

import dataclasses
import functools
import operator
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from opcov.families.onnxruntime.cpp import library, nodes, parser
from opcov.families.onnxruntime.cpp.nodes import Expression, Name, Statement
from opcov.families.onnxruntime.cpp.symbols import Found, Symbols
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
from opcov.families.onnxruntime.units import OPEN, TABLE, Symbol, Unit
from opcov.plugin import excerpt
from opcov.plugin.c import unmask

# The steps that a tree may take: a fixed number, and more for each character of its code.
BASE_STEPS = 500_000
STEPS_PER_CHARACTER = 4

_TOO_MUCH = Unknown("the code is past the limit of nesting or of steps")
_REGISTERS = ("Register", "RegisterOperatorKernel")
_CHAINS = ("KernelDefBuilder", "OpSchema")
_RECORDED = frozenset(
    "SetName SetDomain SinceVersion Provider TypeConstraint Input Output Deprecate".split()
)
_FUNCTION_BODIES = ("FunctionBody", "SetContextDependentFunctionBodyBuilder")
_IDENTITIES = frozenset("move static_cast narrow string make_optional".split())
_ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
}


class Registering(NamedTuple):
    """A kernel or a schema is registered.

    Attributes:
        value: What is registered.
        conditions: The undecided tests that lead there.
        frames: The file and the line of each call that leads there, the outermost first, and
            whether that function is given anything to tell it what to register.
    """

    value: Value
    conditions: tuple[str, ...]
    frames: tuple[tuple[Unit, int, bool], ...]


@dataclasses.dataclass
class _Frame:
    """One call, made `depth` undecided tests deep. `doubt` is set if it may have returned."""

    unit: Unit
    variables: ChainMap[str, Value]
    depth: int
    line: int = 0
    is_told: bool = False
    result: Value = None
    doubt: Unknown | None = None


class _OutOfStepsError(Exception):
    pass


class Interpreter:
    """Runs code from any file of a tree.

    Attributes:
        events: What the last run registered.
        called: The functions that any run has called.
        skipped: Functions that calls pass over, since the linker runs each of them itself.
    """

    def __init__(self, symbols: Symbols, size: int) -> None:
        self.events: list[Registering] = []
        self.called: set[tuple[Unit, int]] = set()
        self.skipped: set[tuple[Unit, int]] = set()
        self._symbols = symbols
        self._steps = BASE_STEPS + STEPS_PER_CHARACTER * size
        self._frames: list[_Frame] = []
        # The undecided tests that the running code is under.
        self._conditions: list[str] = []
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

    @property
    def _depth(self) -> int:
        return len(self._conditions)

    def _guarded(self, unit: Unit, work: Callable[[], Value]) -> Value:
        self.events, self._conditions = [], []
        self._frames = [_Frame(unit, ChainMap(), 0)]
        try:
            return work()
        except (RecursionError, _OutOfStepsError):
            self.events.append(Registering(_TOO_MUCH, (), ()))
            return _TOO_MUCH

    def _undecided(self) -> Unknown:
        return depends_on(self._conditions[-1])

    def _spend(self, steps: int = 1) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise _OutOfStepsError

    def _register(self, value: Value) -> None:
        frames = tuple((frame.unit, frame.line, frame.is_told) for frame in self._frames[1:])
        self.events.append(Registering(copied(value, 0), tuple(self._conditions), frames))

    def _invoke(
        self, closure: Closure, arguments: Sequence[Value], templates: Sequence[Value] = ()
    ) -> Value:
        own = dict(zip(closure.templates, templates, strict=False))
        frame = _Frame(closure.unit, closure.variables.new_child(own), self._depth)
        frame.is_told = bool(templates) or not all(map(is_switch, closure.parameters))
        self._frames.append(frame)
        for index, parameter in enumerate(closure.parameters):
            if index < len(arguments):
                own[parameter.word] = self._bound(parameter, arguments[index])
            else:
                self._declare(parameter)
        self._execute(closure.body())
        self._frames.pop()
        return frame.doubt or frame.result

    def _bound(self, variable: nodes.Declaration, value: Value) -> Value:
        """Gives the members of a struct in braces their names."""
        self._spend(len(value.values) if isinstance(value, Items) else 1)
        value = value if variable.shared else copied(value, self._depth)
        if not isinstance(value, Items):
            return value
        type_, structs = variable.type, list[Value]([value])
        if len(type_.templates) == 1 and isinstance(type_.templates[0], Name):
            type_, structs = type_.templates[0], value.values
        for _, symbol in self._symbols.find(self._frames[-1].unit, "", f"struct {type_.word}")[:1]:
            for struct in structs:
                if isinstance(struct, Items):
                    members = zip(symbol.code.split(), struct.values, strict=False)
                    struct.fields = {**dict(members), **struct.fields}
        return value

    def _declare(self, variable: nodes.Declaration) -> None:
        type_ = variable.type
        value = self._value(variable.value) if variable.value else None
        if is_registry(type_):
            value = REGISTRY
        elif not variable.value:
            value = Chain(self._depth) if type_.word in _CHAINS else Items(self._depth)
        self._frames[-1].variables[variable.word] = self._bound(variable, value)

    def _execute(self, statement: Statement) -> bool:
        """Runs a statement, and tells whether it has returned."""
        self._spend()
        frame = self._frames[-1]
        match statement:
            case nodes.Located(inner, line):
                frame.line = line or frame.line
                return self._execute(inner)
            case nodes.Block(statements):
                frame.variables = frame.variables.new_child()
                returned = any(map(self._execute, statements))
                frame.variables = frame.variables.parents
                return returned
            case nodes.Declaration():
                self._declare(statement)
            case nodes.Return(value):
                frame.result = self._value(value)
                if self._depth > frame.depth:
                    frame.doubt = self._undecided()
                return True
            case nodes.If():
                return self._branch(statement)
            case nodes.ForEach():
                return self._loop(statement)
            case nodes.Unreadable():
                doubt = self._give_up(statement)
                frame.doubt = doubt if "return" in statement.tokens else frame.doubt
            case _:
                self._value(statement)
        return False

    def _branch(self, statement: nodes.If) -> bool:
        truth = _truth_of(self._value(statement.test))
        if not isinstance(truth, Unknown):
            return self._execute(statement.then if truth else statement.otherwise)
        text = _open_condition([statement.text]) or statement.text
        returned = []
        for condition, branch in ((text, statement.then), (f"!({text})", statement.otherwise)):
            self._conditions.append(condition)
            returned.append(self._execute(branch))
            self._conditions.pop()
        return all(returned)

    def _loop(self, loop: nodes.ForEach) -> bool:
        items, frame = self._value(loop.items), self._frames[-1]
        if not isinstance(items, Items) or items.doubt:
            return self._execute(loop.whole)
        if {"break", "continue"} & {*loop.whole.tokens} and any(
            each is not LISTED for each in items.values
        ):
            return self._execute(loop.whole)
        for item in [*items.values]:
            frame.variables[loop.variable.word] = self._bound(loop.variable, item)
            if self._execute(loop.body):
                return True
        return False

    def _give_up(self, code: nodes.Unreadable) -> Unknown:
        """Puts in doubt all that some code names, and whatever it may register."""
        self._spend(len(code.tokens))
        condition = _open_condition(code.tokens)
        doubt = Unknown(f"cannot follow {excerpt(parser.spell(code.tokens[:40]))}")
        doubt = depends_on(condition) if condition else doubt
        variables = self._frames[-1].variables
        named = {word: variables[word] for word in code.tokens if word in variables}
        count = sum(token in _REGISTERS for token in code.tokens)
        walks_a_table = count > 0 and any(map(self._is_table, code.tokens))
        for word, value in named.items():
            if isinstance(value, Mutable):
                value.doubt = value.doubt or doubt
            elif value not in (REGISTRY, SINK):
                self._set(word, doubt)
        # A loop over a table has one call of `Register`, for entries that are read already.
        if count > 1 or (not walks_a_table and (count or REGISTRY in named.values())):
            self._register(doubt)
        return doubt

    def _is_table(self, word: str) -> bool:
        frame = self._frames[-1]
        if word in frame.variables:
            return _holds_entries(frame.variables[word])
        return any(found.code == TABLE for _, found in self._symbols.find(frame.unit, "", word))

    def _set(self, word: str, value: Value) -> None:
        for variables in self._frames[-1].variables.maps:
            if word in variables:
                variables[word] = value
                return

    def _change(self, value: Mutable) -> None:
        """A change in an undecided branch may or may not happen."""
        if value.depth < self._depth:
            value.doubt = value.doubt or self._undecided()

    def _values(self, expressions: Iterable[Expression]) -> list[Value]:
        return [self._value(each) for each in expressions]

    def _value(self, expression: Expression) -> Value:
        self._spend()
        match expression:
            case nodes.Call(nodes.MemberAccess(target, method), arguments):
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
                return Items(self._depth, values=values)
            case nodes.MemberAccess(target, word):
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
        value = copied(value, self._depth)
        if isinstance(target, Name):
            old = self._frames[-1].variables.get(target.word)
            if isinstance(old, Mutable):
                old.doubt = Unknown(f"{target.word} is given another value")
            if old is not REGISTRY:
                self._set(target.word, self._undecided() if self._conditions else value)
        elif isinstance(target, nodes.MemberAccess) and isinstance(
            owner := self._value(target.target), Items
        ):
            undecided = owner.depth < self._depth
            owner.fields[target.word] = self._undecided() if undecided else value
        return value

    def _operate(self, sign: str, operands: Sequence[Expression]) -> Value:
        if sign == "?":
            test = _truth_of(self._value(operands[0]))
            return test if isinstance(test, Unknown) else self._value(operands[1 if test else 2])
        values = self._values(operands)
        if sign in ("&&", "||", "!"):
            truths = [_truth_of(each) for each in values]
            if sign == "!":
                return doubt_of(*truths) or not truths[0]
            decisive = sign == "||"
            return decisive if decisive in truths else doubt_of(*truths) or not decisive
        if doubt := doubt_of(*values):
            return Unknown(doubt.reason)
        match sign, values:
            case ("==" | "!=", [left, right]) if None in values or type(left) is type(right):
                return (left == right) == (sign == "==")
            case (_, [int(left), int(right)]) if sign in _ON_NUMBERS:
                return _ON_NUMBERS[sign](left, right)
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
            self._frames.append(_Frame(unit, ChainMap(), self._depth))
            self._constants[key] = self._value(parser.expression(symbol.code))
            self._frames.pop()
        return copied(self._constants[key], self._depth)

    def _call(self, name: Name, written: Sequence[Expression]) -> Value:
        scope, word, templates = name
        frame, depth = self._frames[-1], self._depth
        if word in library.FUNCTIONS:
            return library.FUNCTIONS[word](self._values(templates))
        if word.startswith("ORT_OP_KERNEL_ARG_"):
            return self._controlled(word, written)
        if word == "GetOpSchema" and templates and isinstance(templates[0], nodes.Call):
            return Chain(depth, calls=[("Copy", [*map(_word, templates[0].arguments)])])
        arguments = self._values(written)
        if word in _CHAINS or (scope, word) == ("KernelDefBuilder", "Create"):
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
            each is LISTED or _holds_entries(each) for each in arguments
        )
        if is_harmless:
            return doubt
        for argument in arguments:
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
        if (adds or method in _REGISTERS) and arguments:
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


def is_registry(type_: Name) -> bool:
    """Tells whether a type is that of a registry of kernels, or of a pointer to one."""
    inner = [each for each in type_.templates if isinstance(each, Name)]
    return type_.word in ("KernelRegistry", "IMLOperatorRegistry") or any(map(is_registry, inner))


def is_switch(parameter: nodes.Declaration) -> bool:
    """Tells whether a parameter is a registry or a `bool`, which name no kernel."""
    return is_registry(parameter.type) or parameter.type.word == "bool"


def _holds_entries(value: Value) -> bool:
    """Tells whether a value is a table of kernel classes."""
    return isinstance(value, Items) and value.values[:1] == [LISTED]


def _truth_of(value: Value) -> bool | Unknown:
    """Returns what a value is as a test."""
    doubt = doubt_of(value)
    return Unknown(doubt.reason) if doubt else value is not None and value != 0


def depends_on(condition: str) -> Unknown:
    """Returns a value that an undecided test chooses."""
    return Unknown(f"it depends on {condition}")


def _open_condition(tokens: Sequence[str]) -> str:
    """Returns the first `#if` condition that cuts some code."""
    text = "".join(tokens)
    return unmask(text.partition(f'{OPEN}("')[2]).partition('")')[0]
