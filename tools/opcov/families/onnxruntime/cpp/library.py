"""The templates and functions that are the language of ONNX Runtime's type lists."""

import functools
import re
from collections.abc import Callable, Sequence

from opcov.families.onnxruntime import type_names
from opcov.families.onnxruntime.cpp.values import (
    ElementType,
    Items,
    Unknown,
    Value,
    doubt_of,
    listed,
    name_of,
)

_Template = Callable[[Sequence[Value]], Value]

# Not `Float16` or `Int8`, which are members of enums.
_CPP_TYPE = re.compile(
    r"\w+_t|float|double|bool|string|int|(?:ML|B)Float16|(?:Float|U?Int)\d[Ex]\w+"
)
_NO_LIST = Unknown("a list of types has another form than is known")


@functools.lru_cache(maxsize=2**12)
def element(word: str) -> ElementType | None:
    """Returns the element type that a C++ name stands for, if any."""
    name = _CPP_TYPE.fullmatch(word) and type_names.element(word)
    return ElementType(name) if name else None


def _spell(form: str, types: Sequence[Value]) -> Value:
    names = [form.format(each.name) for each in types if isinstance(each, ElementType)]
    return Items(values=[*names]) if len(names) == len(types) else doubt_of(*types) or _NO_LIST


def _one(form: str) -> _Template:
    def spell(types: Sequence[Value]) -> Value:
        found = _spell(form, types)
        return found.values[0] if isinstance(found, Items) and len(types) == 1 else found

    return spell


def _of_list(form: str) -> _Template:
    def spell(lists: Sequence[Value]) -> Value:
        types = union(lists)
        return _spell(form, types.values) if isinstance(types, Items) else types

    return spell


def _optional(types: Sequence[Value]) -> Value:
    forms = {"Tensor": "optional(tensor({}))", "TensorSeq": "optional(seq(tensor({})))"}
    form = forms.get(name_of(types[0])) if types else None
    return _one(form)(types[1:]) if form else _NO_LIST


def _container(types: Sequence[Value]) -> Value:
    """`GetType` of an element type is no tensor's type, and no kernel's constraint."""
    is_container = len(types) == 1 and isinstance(types[0], ElementType) and "(" in types[0].name
    return _one("{}")(types) if is_container else doubt_of(*types) or _NO_LIST


def _holder(form: str) -> _Template:
    """Makes a container's type. The last of its arguments is a tensor, unless it is a container."""

    def spell(types: Sequence[Value]) -> Value:
        names = [each.name for each in types if isinstance(each, ElementType)]
        if not len(names) == len(types) == form.count("{}"):
            return doubt_of(*types) or _NO_LIST
        *keys, held = names
        return ElementType(form.format(*keys, held if "(" in held else f"tensor({held})"))

    return spell


def union(lists: Sequence[Value]) -> Items | Unknown:
    """Returns the types that are in any of some lists, each once."""
    values: list[Value] = []
    for each in map(listed, lists):
        if isinstance(each, Unknown):
            return each
        values += each
    if not all(isinstance(each, ElementType | str) for each in values):
        return doubt_of(*values) or _NO_LIST
    return Items(values=[*dict.fromkeys(values)])


def _filter(*, keep_shared: bool) -> _Template:
    def apply(lists: Sequence[Value]) -> Value:
        first, *others = (union([each]) for each in lists or [_NO_LIST])
        if isinstance(first, Unknown):
            return first
        for other in others:
            if isinstance(other, Unknown):
                return other
            first.values = [each for each in first.values if (each in other.values) == keep_shared]
        return first

    return apply


intersection = _filter(keep_shared=True)

# Each gives a type, or a list of them, from its template arguments.
TYPES: dict[str, _Template] = {
    "map": _holder("map({},{})"),
    "vector": _holder("seq({})"),
    **dict.fromkeys("TypeList mp_list mp_push_back mp_push_front mp_append".split(), union),
    **dict.fromkeys("mp_unique mp_set_union mp_set_push_back TypeSetUnion".split(), union),
    **dict.fromkeys(("mp_remove", "mp_set_difference"), _filter(keep_shared=False)),
    "mp_set_intersection": intersection,
}

# Each is called with no arguments but those of its template.
FUNCTIONS: dict[str, _Template] = {
    "GetTensorType": _one("tensor({})"),
    "GetSparseTensorType": _one("sparse_tensor({})"),
    "GetSequenceTensorType": _one("seq(tensor({}))"),
    "GetOptionalType": _optional,
    "GetType": _container,
    "BuildKernelDefConstraints": _of_list("tensor({})"),
    "BuildKernelDefSparseConstraints": _of_list("sparse_tensor({})"),
    "BuildKernelDefConstraintsFromTypeList": _of_list("tensor({})"),
    "BuildKernelDefSparseConstraintsFromTypeList": _of_list("sparse_tensor({})"),
    "GetTensorTypesFromTypeList": _of_list("tensor({})"),
    "GetSequenceTensorTypesFromTypeList": _of_list("seq(tensor({}))"),
    "GetOptionalTensorTypesFromTypeList": _of_list("optional(tensor({}))"),
    "GetOptionalSequenceTensorTypesFromTypeList": _of_list("optional(seq(tensor({})))"),
}

_NUMERIC = "uint8 uint16 uint32 uint64 int8 int16 int32 int64 float16 float double"
_ALL = f"{_NUMERIC} string bool complex64 complex128"
_FLOAT8 = "float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz"

# ONNX's own lists, which its `OpSchema` has and ONNX Runtime's tree does not. They never change.
SCHEMA_LISTS = {
    name: [form.format(each) for each in types.split()]
    for name, form, types in (
        ("all_numeric_types", "tensor({})", _NUMERIC),
        ("all_numeric_types_ir4", "tensor({})", f"{_NUMERIC} bfloat16"),
        ("all_numeric_types_with_bfloat", "tensor({})", f"{_NUMERIC} bfloat16"),
        ("all_tensor_types", "tensor({})", _ALL),
        ("all_tensor_types_ir4", "tensor({})", f"{_ALL} bfloat16"),
        ("all_tensor_types_with_bfloat", "tensor({})", f"{_ALL} bfloat16"),
        ("all_tensor_types_ir9", "tensor({})", f"{_ALL} bfloat16 {_FLOAT8}"),
        ("all_tensor_sequence_types", "seq(tensor({}))", _ALL),
    )
}
