"""The kernels that a provider registers outside its tables of classes."""

import bisect
import collections
import functools
import itertools
import operator
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.families.onnx import DEFAULT_DOMAIN, UNREAD_EXTENSIONS_TRAIT
from opcov.families.onnxruntime import directml
from opcov.families.onnxruntime.cpp import parser
from opcov.families.onnxruntime.cpp.interpreter import (
    Interpreter,
    Registering,
    depends_on,
    is_registry,
    is_switch,
)
from opcov.families.onnxruntime.cpp.values import (
    LISTED,
    LONE,
    REGISTRY,
    Chain,
    Items,
    Value,
    domain_in,
    doubt_of,
    name_of,
)
from opcov.families.onnxruntime.linking.definitions import constraints_of, set_types
from opcov.families.onnxruntime.reading.kernels import backend_of
from opcov.families.onnxruntime.units import Conditions, Symbol, Unit
from opcov.plugin import Facts, Omission, Op, Registration, versions
from opcov.plugin.c import CodeError

# A function is run for each value of this many `bool` parameters. Any more are not known.
MAX_SWITCHES = 4

_REMEDY = (
    "Give the file that defines what it calls, or list its kernels in a kernel table. If your "
    "build leaves it out, say so with --preset or --undefine."
)
_OF_OTHER_DOMAINS = re.compile(
    r"definition of Register\w*(?:Contrib|Training|Nhwc)\w* was not read"
)
_line_of = operator.attrgetter("origin.line")


class _Problem(NamedTuple):
    unit: Unit
    line: int
    reason: str


class _Lone(NamedTuple):
    """The statement that registers an entry which is in no table."""

    unit: Unit
    line: int


# A kernel is its `Registration`, serialized, so that those of several runs can be compared.
_Outcome = bytes | _Problem | _Lone


def read(
    units: Sequence[Unit], interpreter: Interpreter, facts: Facts
) -> tuple[list[Registration], list[Omission]]:
    """Returns the kernels, and the places that register in a way which cannot be read.

    An entry in `facts` that is registered only in some sessions gets those conditions.
    """
    found: list[Registration] = []
    problems: set[_Problem] = set()
    entries = functools.cache(functools.partial(_entries_by_file, facts))
    # In a report of ONNX's domains alone, it does not matter that contrib kernels were not given.
    other_domains = functools.cache(functools.partial(_has_other_domains, facts))
    for outcome, conditions in _outcomes(units, interpreter):
        if isinstance(outcome, bytes):
            found.append(Registration())
            _add_conditions(found[-1], conditions)
            found[-1].MergeFromString(outcome)
        elif isinstance(outcome, _Lone):
            if conditions:
                _restrict(entries()[outcome.unit.file], outcome.line, conditions)
        elif not _OF_OTHER_DOMAINS.search(outcome.reason) or other_domains():
            problems.add(outcome)
        else:
            for backend in outcome.unit.providers:
                facts.traits.add(backend=backend, name=UNREAD_EXTENSIONS_TRAIT, value="true")
    return found, [
        Omission(
            problem=f"cannot tell what this registers: {reason}",
            remedy=_REMEDY,
            origin=unit.origin(line),
            hides_registrations=True,
        )
        for unit, line, reason in sorted(problems, key=lambda each: each.reason)
    ]


def _has_other_domains(facts: Facts) -> bool:
    domains = {each.op.domain for each in facts.declarations if not each.with_kernels}
    domains.update(each.op.domain for each in facts.registrations)
    return any(domain and not domain.startswith(DEFAULT_DOMAIN) for domain in domains)


def _entries_by_file(facts: Facts) -> dict[str, list[Registration]]:
    """Returns each file's, in the order of their lines."""
    found = collections.defaultdict(list)
    for each in sorted(facts.registrations, key=_line_of):
        if each.kind == each.KERNEL:
            found[each.origin.file].append(each)
    return found


def _restrict(entries: Sequence[Registration], line: int, conditions: Conditions) -> None:
    """Gives conditions to the first entry from a line on."""
    if (at := bisect.bisect_left(entries, line, key=_line_of)) < len(entries):
        _add_conditions(entries[at], conditions)


def _add_conditions(registration: Registration, conditions: Conditions) -> None:
    for text, conditional, branch in conditions:
        registration.conditions.add(text=text, conditional=conditional, branch=int(branch))


def _outcomes(
    units: Sequence[Unit], interpreter: Interpreter
) -> Iterator[tuple[_Outcome, Conditions]]:
    for unit in units:
        for line, code, conditions in unit.rows:
            builder = directml.of_row(interpreter.evaluate(unit, code), unit)
            yield _kernel(builder, unit, line), conditions
    # Only the files with tables are known to be a provider's. The framework registers too.
    roots = [(unit, each) for unit in units if unit.providers for each in unit.symbols]
    roots = [(unit, each) for unit, each in roots if each.registers == "kernels"]
    interpreter.skipped = {(unit, each.line) for unit, each in roots if _is_plain(each)}
    # A function that must be told what to register is run by itself only if no other called it.
    for unit, function in sorted(roots, key=lambda root: not _is_plain(root[1])):
        is_done = not _is_plain(function) and (unit, function.line) in interpreter.called
        if not is_done and function.line not in unit.dead:
            yield from _run(unit, function, interpreter)


def _is_plain(function: Symbol) -> bool:
    parameters = parser.parameters(function.parameters or "")
    return not function.templates and all(map(is_switch, parameters))


def _run(
    unit: Unit, function: Symbol, interpreter: Interpreter
) -> Iterator[tuple[_Outcome, Conditions]]:
    """Runs a function with each value of its switches, which are options of a session."""
    parameters = parser.parameters(function.parameters or "")
    switches = [each.word for each in parameters if each.type.word == "bool"][:MAX_SWITCHES]
    seen: dict[_Outcome, list[tuple[bool, ...]]] = collections.defaultdict(list)
    for values in itertools.product((False, True), repeat=len(switches)):
        given: dict[str, Value] = dict(zip(switches, values, strict=True))
        arguments = [
            REGISTRY if is_registry(each.type) else given.get(each.word, depends_on(each.word))
            for each in parameters
        ]
        interpreter.run(unit, function, arguments)
        for event in interpreter.events:
            if event.value is not LISTED:
                seen[_outcome(event, unit, function.line)].append(values)
    for outcome, cases in seen.items():
        conditions = [
            (f"{'' if cases[0][index] else '!'}{name}", function.line + index, cases[0][index])
            for index, name in enumerate(switches)
            if len({case[index] for case in cases}) == 1
        ]
        yield outcome, conditions


def _outcome(event: Registering, unit: Unit, line: int) -> _Outcome:
    """A kernel's line is that of the innermost function which chooses what to register."""
    frames = [(own, at) for own, at, is_told in event.frames if at and not is_told]
    builder = event.value
    if builder is LONE:
        return _Lone(*event.frames[-1][:2])
    if isinstance(builder, Items):
        is_description = "name" in builder.fields
        builder = directml.of_description(builder) if is_description else [*builder.values, None][0]
    where, at = frames[-1] if frames else (unit, line)
    found = _kernel(builder, where, at, event.conditions)
    if isinstance(found, bytes):
        return found
    outermost = event.frames[0][1] if event.frames else 0
    return _Problem(unit, outermost or line, found.reason)


def _kernel(builder: Value, unit: Unit, line: int, tests: Sequence[str] = ()) -> bytes | _Problem:
    def problem(*values: Value) -> _Problem:
        doubt = doubt_of(*values, builder)
        return _Problem(unit, line, doubt.reason if doubt else "it is no kernel's definition")

    if not isinstance(builder, Chain):
        return problem()
    name, since = builder.argument("SetName"), builder.last("SinceVersion")
    domain = domain_in(builder.argument("SetDomain", ""), unit)
    provider = builder.argument("Provider")
    numbers = [each for each in since if type(each) is int and 0 <= each <= versions.OPEN]
    if not (name and isinstance(name, str) and domain and since) or numbers != since:
        return problem(name, *since)
    span = numbers[0], numbers[1] if len(numbers) > 1 else versions.OPEN
    if span[0] > span[1]:
        return _Problem(unit, line, f"the version range {span[0]}-{span[1]} ends before it starts")
    try:
        backend = unit.backend or backend_of(name_of(provider))
    except CodeError as error:
        return _Problem(unit, line, error.problem)
    kernel = Registration(
        op=Op(domain=domain, name=name),
        backend=backend,
        versions=versions.to_range(span),
        matching=Registration.BY_SCHEMA,
        origin=unit.origin(line),
        cannot_end=provider is directml.PROVIDER,
    )
    for text in tests:
        # The two branches of a test are told by its text, since the test's line is not kept.
        test = text[2:-1] if text.startswith("!(") else text
        number = zlib.crc32(test.encode(errors="replace"))
        kernel.conditions.add(text=text, conditional=number, branch=int(test != text))
    set_types(kernel, constraints_of(builder), unit, line)
    return kernel.SerializeToString()
