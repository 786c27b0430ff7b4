"""ONNX's types as its schemas spell them, such as `seq(tensor(float))`, and values of each."""

import functools
from typing import Any, TypeAlias

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Tensor: TypeAlias = Any
# A tensor, a list, a dict, or None for an empty optional. An optional that holds a value is that.
Value: TypeAlias = Any

_SMALL = tuple(range(-9, 10))


@functools.cache
def parts(type_: str) -> tuple[str, str]:
    """Splits `seq(tensor(float))` into `seq` and `tensor(float)`."""
    kind, _, rest = type_.partition("(")
    return kind, rest[:-1]


@functools.cache
def element(type_: str) -> str:
    """Returns the innermost type, which of a map is that of its values."""
    return type_.rstrip(")").rpartition("(")[2].rpartition(",")[2].strip()


def number(name: str) -> int:
    """Returns the number of an element type, as an attribute such as `to` takes it."""
    return int(TensorProto.DataType.Value(name.upper()))


@functools.cache
def dtype(name: str) -> Any:
    """Returns NumPy's type for an element type."""
    return helper.tensor_dtype_to_np_dtype(number(name))


def is_float(name: str) -> bool:
    """Tells whether an element type is one of real floating point numbers."""
    return "float" in name or name == "double"


def spell(declared: onnx.TypeProto) -> str:
    """Spells a model's type as a schema would."""
    if declared.HasField("tensor_type"):
        return f"tensor({TensorProto.DataType.Name(declared.tensor_type.elem_type).lower()})"
    if declared.HasField("sequence_type"):
        return f"seq({spell(declared.sequence_type.elem_type)})"
    if declared.HasField("map_type"):
        key = TensorProto.DataType.Name(declared.map_type.key_type).lower()
        return f"map({key}, {element(spell(declared.map_type.value_type))})"
    return f"optional({spell(declared.optional_type.elem_type)})"


def declare(type_: str, value: Value) -> onnx.TypeProto:
    """Returns a type as a model states it, with the value's shape if that is a tensor."""
    kind, inner = parts(type_)
    if kind == "seq":
        return helper.make_sequence_type_proto(declare(inner, None))
    if kind == "optional":
        return helper.make_optional_type_proto(declare(inner, value))
    if kind == "map":
        held = declare(f"tensor({element(type_)})", None)
        return helper.make_map_type_proto(number(inner.partition(",")[0]), held)
    return _tensor_type(inner, None if value is None else value.shape)


@functools.lru_cache(maxsize=2**10)
def _tensor_type(name: str, shape: tuple[int, ...] | None) -> onnx.TypeProto:
    return helper.make_tensor_type_proto(number(name), shape)


def tensor(numbers: Any, name: str) -> Tensor:
    """Gives real numbers an element type. As strings, 0 is empty and 1, 2, 3 are a, b, c."""
    numbers = np.asarray(numbers)
    if name == "string":
        letters = [chr(96 + int(each)) if 0 < each <= 26 else "" for each in numbers.flat]
        return np.array(letters, object).reshape(numbers.shape)
    if name.startswith("complex"):
        return np.asarray(numbers * (1 + 2j), dtype(name))
    with np.errstate(all="ignore"):
        # The narrow types do not all convert to one another.
        is_plain = numbers.dtype.kind in "biu"
        return (numbers if is_plain else numbers.astype(np.float64)).astype(dtype(name))


def real(value: Tensor) -> Tensor:
    """Undoes `tensor`."""
    if value.dtype == object:
        codes = [ord(each) - 96 if each else 0 for each in value.flat]
        return np.array(codes, np.float64).reshape(value.shape)
    return np.asarray(value.real if value.dtype.kind == "c" else value, np.float64)


def holds(name: str, numbers: Any) -> Tensor:
    """Tells of each of some numbers whether an element type has it exactly."""
    numbers = np.asarray(numbers, np.float64)
    back = real(tensor(numbers, name))
    return (back == numbers) | (np.isnan(back) & np.isnan(numbers))


@functools.cache
def palette(*names: str) -> Tensor:
    """Returns the small whole numbers, in order, that some element types all have."""
    return np.array([each for each in _SMALL if all(holds(name, each) for name in names)])


def sample(type_: str, shift: int = 0, shape: tuple[int, ...] = (2, 3)) -> Value:
    """Returns a value whose neighbouring elements differ. Another `shift` gives another value."""
    kind, inner = parts(type_)
    if kind == "seq":
        return [sample(inner, shift + index, shape) for index in range(3)]
    if kind == "optional":
        return sample(inner, shift, shape)
    choices = palette(inner)
    step = 5 if len(choices) % 5 else 3
    at = step * np.arange(np.prod(shape, dtype=int)) + shift
    # A type of two values would otherwise repeat after two shifts.
    at[: shift // len(choices)] += 1
    return tensor(choices[at % len(choices)].reshape(shape), inner)


def parse(data: bytes, declared: onnx.TypeProto) -> Value:
    """Reads a file of ONNX's test layout."""
    if declared.HasField("sequence_type"):
        return numpy_helper.to_list(onnx.SequenceProto.FromString(data))
    if declared.HasField("optional_type"):
        return numpy_helper.to_optional(onnx.OptionalProto.FromString(data))
    # A view of the message's bytes would be read-only, which no user's array is.
    return numpy_helper.to_array(TensorProto.FromString(data)).copy()


def serialize(name: str, type_: str, value: Value) -> bytes:
    """Writes a file of that layout."""
    write = {
        "tensor": numpy_helper.from_array,
        "seq": numpy_helper.from_list,
        "optional": numpy_helper.from_optional,
        "map": numpy_helper.from_dict,
    }[parts(type_)[0]]
    return bytes(write(value, name).SerializeToString())
