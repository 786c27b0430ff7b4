"""The schemas that ONNX Runtime's sources define."""

import collections
import re
from collections.abc import Iterator, Sequence

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnxruntime.cpp.interpreter import Interpreter
from opcov.families.onnxruntime.cpp.values import (
    SINK,
    Chain,
    Unknown,
    Value,
    domain_in,
    doubt_of,
    name_of,
)
from opcov.families.onnxruntime.linking.definitions import constraints_of
from opcov.families.onnxruntime.units import Unit
from opcov.plugin import OPEN, Declaration, Facts, Omission, OpKey, Origin, Parameter, Schema
from opcov.plugin.c import arguments_at, split_arguments

_SETS = {"Onnx": DEFAULT_DOMAIN, "Microsoft": "com.microsoft"}
_NAME = re.compile(r"\w+")
_REMEDY = "Give the whole tree, or the schemas of `opcov dump onnxruntime`."

_Found = tuple[OpKey, Schema, Origin]


def read(
    units: Sequence[Unit], interpreter: Interpreter, facts: Facts
) -> tuple[list[Declaration], list[Omission]]:
    """Returns the declarations, given those so far, and the schemas that cannot be read."""
    found: list[_Found] = []
    omissions = []
    for unit in units:
        for line, code in unit.schemas:
            if line in unit.dead:
                continue
            name, expression = _as_chain(code)
            made = _schema(name, interpreter.evaluate(unit, expression), unit)
            if isinstance(made, Unknown):
                omission = Omission(unit="declaration", remedy=_REMEDY, origin=unit.origin(line))
                omission.problem = f"cannot read the schema of {name}: {made.reason}"
                omissions.append(omission)
            else:
                found.append((*made, unit.origin(line)))
    known = {(OpKey.of(d.op), each.since): each for d in facts.declarations for each in d.schemas}
    known |= {(op, schema.since): schema for op, schema, _ in found}
    found += _copies(units, interpreter, known)

    by_op = collections.defaultdict(list)
    for op, schema, origin in found:
        by_op[op].append((schema, origin))
    for own in by_op.values():
        own.sort(key=lambda each: each[0].since)
    return [
        Declaration(
            op=op.message(),
            schemas=[schema for schema, _ in own],
            origin=own[0][1],
            with_kernels=units[0].role == "kernels",
        )
        for op, own in by_op.items()
    ], omissions


def _as_chain(code: str) -> tuple[str, str]:
    """Returns the op that a macro's call defines, and the expression that the call stands for."""
    macro = code.partition("(")[0].strip()
    arguments, end = arguments_at(code, code.index("("))
    name, *rest = split_arguments(arguments or "")
    if macro.endswith("_EX") and len(rest) > 4:
        return name, f"({','.join(rest[4:])}).SetDomain({rest[1]}).SinceVersion({rest[2]})"
    if macro.endswith("SET_SCHEMA") and len(rest) > 1:
        domain = (
            "kMSDomain" if "_MS_" in macro else "kMLDomain" if "_ML_" in macro else "kOnnxDomain"
        )
        return name, f"({','.join(rest[1:])}).SetDomain({domain}).SinceVersion({rest[0]})"
    return name, f"{rest[0]}(OpSchema()){code[end:]}" if rest else f"OpSchema(){code[end:]}"


def _schema(name: str, chain: Value, unit: Unit) -> tuple[OpKey, Schema] | Unknown:
    """A schema that is put together in an unknown way still has its version, if it states that."""
    if not isinstance(chain, Chain):
        return doubt_of(chain) or Unknown("it is no OpSchema")
    since = chain.argument("SinceVersion", 1)
    domain = domain_in(chain.argument("SetDomain", ""), unit)
    if chain.doubt and not chain.last("SetDomain"):
        return chain.doubt
    if not (domain and type(since) is int and 0 <= since <= OPEN and _NAME.fullmatch(name)):
        return doubt_of(since) or Unknown("its name, domain or version is not known")
    methods = {method for method, _ in chain.calls}
    schema = Schema(
        since=since, deprecated="Deprecate" in methods, function="FunctionBody" in methods
    )
    inputs, outputs = (_parameters(chain, method) for method in ("Input", "Output"))
    if not chain.doubt and inputs is not None and outputs is not None:
        schema.inputs.extend(inputs)
        schema.outputs.extend(outputs)
        constraints = constraints_of(chain)
        for constraint, types in () if isinstance(constraints, Unknown) else constraints:
            schema.type_constraints.add(constraint=constraint, types=types)
    return OpKey(domain, name), schema


def _parameters(chain: Chain, method: str) -> list[Parameter] | None:
    found = {}
    for arguments in (arguments for name, arguments in chain.calls if name == method):
        match arguments:
            case [int(index), str(name), _, str(type_), *rest]:
                option = name_of(rest[0]) if rest else ""
                found[index] = Parameter(
                    name=name,
                    type=type_,
                    optional=option == "Optional",
                    variadic=option == "Variadic",
                    heterogeneous=rest[1:2] == [0],
                )
            case _:
                return None
    return [found[index] for index in sorted(found)]


def _copies(
    units: Sequence[Unit], interpreter: Interpreter, known: dict[tuple[OpKey, int], Schema]
) -> Iterator[_Found]:
    """Yields the schemas that are those of another domain, as the NHWC ones are."""
    for unit in units:
        for function in (each for each in unit.symbols if each.registers == "schemas"):
            interpreter.run(unit, function, [SINK])
            for chain in (event.value for event in interpreter.events):
                if not isinstance(chain, Chain):
                    continue
                match chain.last("Copy"), chain.last("SetDomain"):
                    case [str(set_), int(since), str(name)], [domain] if (
                        type(since) is int and 0 <= since <= OPEN
                    ):
                        original = OpKey(_SETS.get(set_, set_), name), since
                        schema = Schema(since=since)
                        schema.MergeFrom(known.get(original, schema))
                        schema.ClearField("expansions")
                        schema.function = False
                        op = OpKey(domain_in(domain, unit), name)
                        yield op, schema, unit.origin(function.line)
