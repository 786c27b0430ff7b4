"""Which probes a schema has: one for each combination of types, and one for each setting."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx.defs import OpSchema

from opcov.families.onnx.probing import node_tests, retyping, values
from opcov.families.onnx.probing.example import Example, allowed, defaults, schemas
from opcov.families.onnx.probing.own_examples import EXAMPLES
from opcov.families.onnx.probing.porting import ported
from opcov.families.onnx.probing.recipes import RECIPES
from opcov.families.onnx.probing.retyping import Types, distance, types_of

# Of a longer value, a probe's name has only the start.
_LONGEST_VALUE = 40
# These only follow from the types or the shapes.
_NO_SETTINGS = *retyping.STEERING, "hidden_size", "num_heads", "q_num_heads", "kv_num_heads"
# These round twice, so the last digit can differ.
_REQUANTIZING = "QLinearConv", "QLinearMatMul", "DynamicQuantizeLinear"
# To these, strings or truth values mean something else than numbers do.
_BY_KIND = "TfIdfVectorizer", "OneHotEncoder", "CategoryMapper", "Attention"
_NO_NUMBERS = "tensor(string)", "tensor(bool)"


class Planned(NamedTuple):
    """A probe that is yet to be made.

    Attributes:
        setting: The attributes that set it apart from its schema's plainest, as in `layout=1`.
        make: Returns the example, unless it cannot have those types.
        control: Returns a like example in the usual types.
    """

    types: Types
    setting: str
    make: Callable[[], Example | None]
    control: Callable[[], Example | None]


class _Seed(NamedTuple):
    """An example as it was written, and as it is for the schema at hand."""

    written: Example
    schema: OpSchema
    ported: Example
    types: Types


def planned(schema: OpSchema) -> list[Planned]:
    """Returns a schema's probes, in a fixed order. No two have the same types and setting."""
    seeds = sorted(_seeds(schema), key=lambda seed: _intricacy(seed, schema))
    if recipe := RECIPES.get(schema.name):
        usual = {each: _nearest("tensor(float)", own) for each, own in allowed(schema).items()}
        control = functools.partial(recipe, usual, schema.since_version)
        found = [
            Planned(types, "", functools.partial(recipe, types, schema.since_version), control)
            for types in _combinations(schema, list(allowed(schema)))
        ]
        plain = example.attributes if (example := control()) else {}
    else:
        plain = seeds[0].ported.attributes if seeds else {}
        found = [_from(seed, schema, types, plain) for seed, types in _by_types(seeds, schema)]
    settings = {""}
    for seed in seeds:
        types = {each: _nearest(own, allowed(schema)[each]) for each, own in seed.types.items()}
        varied = _from(seed, schema, types, plain)
        if varied.setting not in settings and _distance(seed, types, schema) < math.inf:
            settings.add(varied.setting)
            found.append(varied)
    return list({(*each.types.items(), each.setting): each for each in reversed(found)}.values())[
        ::-1
    ]


@functools.lru_cache(maxsize=4)
def _written(op: tuple[str, str]) -> list[Example]:
    tests = (_settled(each, op[1]) for each in node_tests.examples(op))
    return [*EXAMPLES.get(op[1], ()), *filter(None, tests)]


def _settled(example: Example, op: str) -> Example | None:
    """Returns a node test if its answer depends neither on chance nor on the machine."""
    feeds = [each.value for each in example.feeds().values()]
    if op == "Bernoulli" or (op == "Dropout" and len(feeds) == 3 and feeds[1] and feeds[2]):
        return None
    if op == "ImageDecoder" and feeds[0].tobytes().startswith(b"\xff\xd8"):
        return None  # Decoders of JPEG round in their own ways.
    if example.attributes.get("coordinate_transformation_mode") == b"align_corners":
        scales = example.feeds().get("x2")
        if scales and np.any(scales.value * feeds[0].shape % 1):
            return None  # The text and the test disagree on whether a length is rounded first.
    if op == "ConvInteger" and len(feeds) > 3 and feeds[3].size > 1:
        return None  # A refusal of its zero point for each channel would be laid to its `pads`.
    if op == "StringNormalizer":
        is_ascii = all(each.isascii() for each in feeds[0].flat)
        in_c = dataclasses.replace(example, attributes={**example.attributes, "locale": b"C"})
        return in_c if is_ascii else None
    if op in _REQUANTIZING:
        loose = [each and each._replace(slack=1.0) for each in example.outputs]
        return dataclasses.replace(example, outputs=loose)
    return example


def _seeds(schema: OpSchema) -> list[_Seed]:
    op, version = (schema.domain, schema.name), schema.since_version
    found = []
    for written in _written(op):
        own = schemas()[op].get(written.version, schema)
        # What an op with a recipe does with odd values differs from one version to the next.
        if own is not schema and schema.name in RECIPES:
            continue
        # Ours are written for an old version just where the op has changed since.
        is_outdated = own.since_version < version and written in EXAMPLES.get(schema.name, ())
        if not is_outdated and (example := ported(written, own, schema)):
            found.append(_Seed(written, own, example, types_of(example, schema)))
    return found


def _intricacy(seed: _Seed, schema: OpSchema) -> tuple[Any, ...]:
    """The plainest example shows what the op does, and asks for as little else as it can."""
    example = seed.ported
    feeds = [np.asarray(each.value) for each in example.feeds().values() if each.type[0] == "t"]
    result = next(iter(example.results().values())).value
    first = feeds[0] if feeds else np.ones((2, 2))
    is_idle = isinstance(result, np.ndarray) and np.array_equal(first, result)
    return (
        any(not each.size and each.ndim != 1 for each in feeds),
        is_idle,
        first.size < 4,
        getattr(result, "size", 2) < 2,
        sum(value != defaults(schema).get(name) for name, value in example.attributes.items()),
        first.ndim < 2,
        len(example.inputs) + len(example.outputs),
        sum(each.size for each in feeds),
    )


def _by_types(seeds: Sequence[_Seed], schema: OpSchema) -> Iterator[tuple[_Seed, Types]]:
    """Yields each combination of the constraints that some example uses, after its best start."""
    groups: dict[tuple[str, ...], dict[tuple[str, ...], _Seed]] = {}
    for seed in seeds:
        open_ = tuple(each for each in seed.types if len(allowed(schema)[each]) > 1)
        groups.setdefault(open_, {}).setdefault(tuple(seed.types.values()), seed)
    for constraints, own in groups.items():
        for types in _combinations(schema, constraints):
            seed = min(own.values(), key=lambda each: _distance(each, types, schema))
            if _distance(seed, types, schema) < math.inf and _prose_allows(schema.name, types):
                fixed = {each: allowed(schema)[each][0] for each in seed.types}
                yield seed, fixed | types


def _combinations(schema: OpSchema, constraints: Sequence[str]) -> Iterator[dict[str, str]]:
    for chosen in itertools.product(*(allowed(schema)[each] for each in constraints)):
        yield dict(zip(constraints, chosen, strict=True))


def _distance(seed: _Seed, types: Types, schema: OpSchema) -> float:
    pairs = [(seed.types[each], type_) for each, type_ in types.items()]
    if schema.name in _BY_KIND and any(a != b and b in _NO_NUMBERS for a, b in pairs):
        return math.inf
    return sum(distance(*pair) for pair in pairs)


def _nearest(own: str, choices: Sequence[str]) -> str:
    usual = ("float", "int64", "int32", "uint8")
    return min(choices, key=lambda each: (distance(own, each), values.element(each) not in usual))


def _prose_allows(op: str, types: Types) -> bool:
    """The constraints allow these, and the text forbids them or gives them no meaning."""
    if op == "Attention":
        return types.get("U", "tensor(bool)") in ("tensor(bool)", types["T1"])
    if op == "GridSample" and values.element(types["T1"]) in ("string", "bool"):
        return False
    if op == "Unique":
        return "complex" not in types["T"]
    return not (op == "NonZero" and "string" in types["T"])


def _from(seed: _Seed, schema: OpSchema, types: Types, plain: Mapping[str, Any]) -> Planned:
    def make(types: Types = types) -> Example | None:
        # The reference is asked at the example's own version, where it is known to be right.
        wanted = _for_own_schema(seed, schema, types)
        example = retyping.retyped(seed.written, seed.schema, wanted)
        return example and ported(example, seed.schema, schema)

    usual = {each: _nearest(own, allowed(schema)[each]) for each, own in seed.types.items()}
    setting = _setting(seed.ported.attributes, defaults(schema) | dict(plain))
    return Planned(types, setting, make, functools.partial(make, usual))


def _for_own_schema(seed: _Seed, schema: OpSchema, types: Types) -> Types:
    """One constraint of an old schema can be several of a new one, and by other names."""
    if seed.schema is schema:
        return types
    now = {id(port): constraint for constraint, port in seed.ported.constrained(schema)}
    return {
        own: types[now[id(port)]]
        for own, port in seed.written.constrained(seed.schema)
        if now.get(id(port)) in types
    }


def _setting(attributes: Mapping[str, Any], plain: Mapping[str, Any]) -> str:
    return " ".join(
        f"{name}={_spell(value)[:_LONGEST_VALUE]}"
        for name, value in sorted(attributes.items())
        if name not in _NO_SETTINGS and value != plain.get(name) and _spell(value)
    )


def _spell(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_spell, value))
    if isinstance(value, onnx.GraphProto | onnx.TensorProto | onnx.TypeProto):
        return ""
    if isinstance(value, bytes):
        return "".join(value.decode().split()) or "space"
    return f"{value:g}" if isinstance(value, float) else str(value)
