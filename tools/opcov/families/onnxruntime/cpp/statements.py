"""The statements of the C++ that `interpreter` runs: calls, variables, branches and loops."""

import abc
import dataclasses
from collections import ChainMap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from opcov.families.onnxruntime.cpp import nodes, parser
from opcov.families.onnxruntime.cpp.nodes import Expression, Name, Statement
from opcov.families.onnxruntime.cpp.outline import OPEN
from opcov.families.onnxruntime.cpp.values import (
    LISTED,
    REGISTRY,
    SINK,
    Chain,
    Closure,
    Items,
    Mutable,
    Unknown,
    Value,
    copied,
    doubt_of,
)
from opcov.families.onnxruntime.linking.symbols import Symbols
from opcov.families.onnxruntime.reading.units import TABLE, Unit
from opcov.plugin import excerpt
from opcov.plugin.c import unmask

# The steps that a tree may take: a fixed number, and more for each character of its code.
BASE_STEPS = 500_000
STEPS_PER_CHARACTER = 4

_TOO_MUCH = Unknown("the code is past the limit of nesting or of steps")
REGISTERS = ("Register", "RegisterOperatorKernel")
CHAINS = ("KernelDefBuilder", "OpSchema")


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
class Frame:
    """One call. `doubt` is set if it may have returned already."""

    unit: Unit
    variables: ChainMap[str, Value]
    depth: int
    line: int = 0
    is_told: bool = False
    result: Value = None
    doubt: Unknown | None = None


class _OutOfStepsError(Exception):
    pass


class Statements(abc.ABC):
    """The state of a run.

    Attributes:
        events: What the last run registered.
    """

    def __init__(self, symbols: Symbols, size: int) -> None:
        self.events: list[Registering] = []
        self._symbols = symbols
        self._steps = BASE_STEPS + STEPS_PER_CHARACTER * size
        self._frames: list[Frame] = []
        self._conditions: list[str] = []

    @abc.abstractmethod
    def _value(self, expression: Expression) -> Value:
        """Evaluates an expression."""

    def _guarded(self, unit: Unit, work: Callable[[], Value]) -> Value:
        self.events, self._conditions = [], []
        self._frames = [Frame(unit, ChainMap(), 0)]
        try:
            return work()
        except (RecursionError, _OutOfStepsError):
            self.events.append(Registering(_TOO_MUCH, (), ()))
            return _TOO_MUCH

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
        frame = Frame(closure.unit, closure.variables.new_child(own), len(self._conditions))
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
        value = value if variable.shared else copied(value, len(self._conditions))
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
            depth = len(self._conditions)
            value = Chain(depth) if type_.word in CHAINS else Items(depth)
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
            case nodes.Evaluation(expression):
                self._value(expression)
            case nodes.Return(value):
                frame.result = self._value(value)
                if len(self._conditions) > frame.depth:
                    frame.doubt = depends_on(self._conditions[-1])
                return True
            case nodes.If():
                return self._branch(statement)
            case nodes.ForEach():
                return self._loop(statement)
            case nodes.Unreadable():
                doubt = self._give_up(statement)
                frame.doubt = doubt if "return" in statement.tokens else frame.doubt
        return False

    def _branch(self, statement: nodes.If) -> bool:
        truth = truth_of(self._value(statement.test))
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
        count = sum(token in REGISTERS for token in code.tokens)
        walks_a_table = count > 0 and any(map(self._is_table, code.tokens))
        for word, value in named.items():
            if isinstance(value, Mutable):
                value.doubt = value.doubt or doubt
            elif value not in (REGISTRY, SINK):
                self._set(word, doubt)
        if count > walks_a_table or (REGISTRY in named.values() and not walks_a_table):
            self._register(doubt)
        return doubt

    def _is_table(self, word: str) -> bool:
        frame = self._frames[-1]
        if word in frame.variables:
            return holds_entries(frame.variables[word])
        return any(found.code == TABLE for _, found in self._symbols.find(frame.unit, "", word))

    def _set(self, word: str, value: Value) -> None:
        for variables in self._frames[-1].variables.maps:
            if word in variables:
                variables[word] = value
                return

    def _change(self, value: Mutable) -> None:
        """A change in an undecided branch may or may not happen."""
        if value.depth < len(self._conditions):
            value.doubt = value.doubt or depends_on(self._conditions[-1])


def is_registry(type_: Name) -> bool:
    """Tells whether a type is that of a registry of kernels, or of a pointer to one."""
    inner = [each for each in type_.templates if isinstance(each, Name)]
    return type_.word in ("KernelRegistry", "IMLOperatorRegistry") or any(map(is_registry, inner))


def is_switch(parameter: nodes.Declaration) -> bool:
    """Tells whether a parameter is a registry or a `bool`, which name no kernel."""
    return is_registry(parameter.type) or parameter.type.word == "bool"


def holds_entries(value: Value) -> bool:
    """Tells whether a value is a table of kernel classes."""
    return isinstance(value, Items) and value.values[:1] == [LISTED]


def truth_of(value: Value) -> bool | Unknown:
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
