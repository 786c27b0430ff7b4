"""Reads the config file of an ONNX Runtime reduced build."""

import dataclasses
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from opcov.families.onnx import DEFAULT_DOMAIN, ONNX
from opcov.families.onnxruntime.reducing.type_rules import REDUCIBLE, Position
from opcov.families.onnxruntime.type_names import element
from opcov.plugin import OpKey, Source, excerpt, parse_version, spell_op

# A line asks for each of its ops at each of its opsets, which a short line can make huge.
MAX_NEEDS = 1_000_000

_GLOBAL_TYPES = "!globally_allowed_types"
_ALL_OPS = "!no_ops_specified_means_all_ops_are_required"
_OP = re.compile(r"[\s,]*([^\s,{};]+)\s*")
_SEPARATOR = re.compile(r"\s*(?:,|\Z)")
_REMEDY = (
    'Write lines such as ai.onnx;12,13;Add,Cast{"inputs": {"0": ["float"]}}, '
    f"{_GLOBAL_TYPES};float,int8_t or {_ALL_OPS}."
)


class OpTypes(NamedTuple):
    """The types that an op is needed for. With neither field, it is needed for all.

    Attributes:
        at: The element types of some of its inputs and outputs.
        combinations: Its `custom` types, each in the order of a kernel's name.
    """

    at: Mapping[Position, frozenset[str]] = {}
    combinations: frozenset[tuple[str, ...]] = frozenset()


class Need(NamedTuple):
    """One op at one opset, and the line of the config that asks for it."""

    op: OpKey
    opset: int
    line: int
    types: OpTypes


@dataclasses.dataclass
class BuildConfig:
    """What a reduced build needs.

    Attributes:
        needs: The required ops.
        all_ops: It names no op, and says that all are then required.
        allowed_types: The globally allowed element types, if it limits them.
    """

    needs: list[Need] = dataclasses.field(default_factory=list)
    all_ops: bool = False
    allowed_types: frozenset[str] | None = None

    def types_by_op(self) -> dict[OpKey, OpTypes]:
        """Adds up the lines' types. A value that some line does not limit is not limited."""
        found: dict[OpKey, OpTypes] = {}
        for op, _, _, new in self.needs:
            if op in REDUCIBLE:
                at, whole = found.get(op, new)
                found[op] = OpTypes(
                    {each: at[each] | new.at[each] for each in at.keys() & new.at.keys()},
                    whole | new.combinations if whole and new.combinations else frozenset(),
                )
        return found


def read(source: Source, *, types: bool = True) -> BuildConfig:
    """Reads a config, with its `types` or without. Its lines add up."""
    config = BuildConfig()
    for line, text in enumerate(source.text().split("\n"), 1):
        try:
            _add(config, text.partition("#")[0].strip(), line)
        except ValueError as error:
            raise source.error(line, str(error), _REMEDY) from error
    if not types:
        config.allowed_types = None
        config.needs = [need._replace(types=OpTypes()) for need in config.needs]
    typed = [need for need in config.needs if any(need.types)]
    if typed and config.allowed_types is not None:
        raise source.error(
            typed[0].line,
            f"{spell_op(typed[0].op, ONNX)} has its own types, and there is {_GLOBAL_TYPES} too",
            "Use one or the other, as ONNX Runtime's build requires.",
        )
    for op, line in {need.op: need.line for need in typed if need.op not in REDUCIBLE}.items():
        source.warn(
            line,
            f"{spell_op(op, ONNX)} keeps all its types, as it does in ONNX Runtime's reducer",
            "Remove its types.",
        )
    if not config.needs and not config.all_ops:
        source.warn(0, "the config asks for no op", f"List some, or add the line {_ALL_OPS}.")
    config.all_ops &= not config.needs
    return config


def _add(config: BuildConfig, text: str, line: int) -> None:
    first, *rest = (part.strip() for part in text.rstrip("; \t").split(";"))
    if first.lower() == _ALL_OPS and not rest:
        config.all_ops = True
    elif first.lower() == _GLOBAL_TYPES and len(rest) == 1:
        listed = _elements([name for name in rest[0].split(",") if name.strip()])
        config.allowed_types = frozenset(listed).union(config.allowed_types or ())
    elif first.startswith("!"):
        raise ValueError(f"cannot read the directive {excerpt(text)}")
    elif len(rest) == 2:
        domain = DEFAULT_DOMAIN if first.lower() in ("", DEFAULT_DOMAIN) else first
        opsets = dict.fromkeys(map(parse_version, rest[0].split(",")))
        ops = list(_ops(rest[1]))
        if len(config.needs) + len(ops) * len(opsets) > MAX_NEEDS:
            raise ValueError(f"the config is past the limit of {MAX_NEEDS:,} pairs of op and opset")
        for name, details in ops:
            wanted = _types(name, details)
            config.needs += (Need(OpKey(domain, name), opset, line, wanted) for opset in opsets)
    elif first or rest:
        raise ValueError(f"{excerpt(text)} is not of the form domain;opsets;ops")


def _ops(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    text, at = text.rstrip(", \t"), 0
    while at < len(text):
        name = _OP.match(text, at)
        if not name:
            raise ValueError(f"{excerpt(text[at:])} does not start with an op's name")
        details: dict[str, Any] = {}
        at = name.end()
        if text.startswith("{", at):
            try:
                details, at = json.JSONDecoder().raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                raise ValueError(f"the types of {name[1]} are not valid JSON") from error
        if not _SEPARATOR.match(text, at):
            raise ValueError(f"a comma is missing after {name[1]}")
        yield name[1], details


def _types(op: str, details: dict[str, Any]) -> OpTypes:
    by_position: dict[Position, frozenset[str]] = {}
    combinations: frozenset[tuple[str, ...]] = frozenset()
    for key, value in details.items():
        if key == "custom" and isinstance(value, list):
            combinations = frozenset(map(_elements, value))
        elif key in ("inputs", "outputs") and isinstance(value, dict):
            for index, listed in value.items():
                if not index.isdecimal():
                    raise ValueError(f"{excerpt(index)} in the {key} of {op} is not an index")
                by_position[key, int(index)] = frozenset(_elements(listed))
        else:
            raise ValueError(
                f"cannot read {excerpt(key)} in the types of {op}, "
                "which takes a map for inputs or outputs, and a list for custom"
            )
    return OpTypes(by_position, combinations)


def _elements(listed: object) -> tuple[str, ...]:
    if not isinstance(listed, list) or not listed:
        raise ValueError(f"{excerpt(json.dumps(listed))} is not a list of types")
    found = []
    for written in map(str, listed):
        if not (name := element(written)):
            raise ValueError(f"{excerpt(written.strip())} is not an element type")
        found.append(name)
    return tuple(found)
