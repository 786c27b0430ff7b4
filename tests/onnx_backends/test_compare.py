"""What counts as the same output."""

from typing import Any

import numpy as np
import pytest
from onnx import TensorProto, helper

from opcov.families.onnx.probing.compare import Tolerance, differences
from opcov.families.onnx.probing.example import Port
from opcov.families.onnx.probing.values import Tensor

_BFLOAT16 = helper.tensor_dtype_to_np_dtype(TensorProto.BFLOAT16)
_FLOAT8 = helper.tensor_dtype_to_np_dtype(TensorProto.FLOAT8E4M3FN)
_INT4 = helper.tensor_dtype_to_np_dtype(TensorProto.INT4)


def _t(*values: object, dtype: Any = "float32") -> Tensor:
    return np.array(values, dtype)


def _reasons(got: list[Any], want: Any) -> list[str]:
    found = differences(got, {"y": Port("", want)}, Tolerance())
    return [each.reason.partition(",")[0] for each in found if each.error > 1]


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (_t(1000.9), _t(1000)),
        (_t(9e-8), _t(0)),
        (_t(np.nan, np.inf, -np.inf), _t(np.nan, np.inf, -np.inf)),
        (_t(np.nan, 448, dtype=_FLOAT8), _t(np.nan, 448, dtype=_FLOAT8)),
        (np.float32(2), np.array(2, "float32")),
        (_t(), _t()),
        (_t("é", dtype="U1"), _t("é", dtype=object)),
        ([_t(1), _t(2, 3)], [_t(1), _t(2, 3)]),
        (None, None),
    ],
)
def test_same(got: Any, want: Any) -> None:
    assert _reasons([got], want) == []


@pytest.mark.parametrize(
    ("got", "want", "reason"),
    [
        (_t(1001.1), _t(1000), "values"),
        (_t(2e-7), _t(0), "values"),
        (_t(np.nan), _t(1), "values"),
        (_t(1), _t(np.nan), "values"),
        (_t(3e38), _t(np.inf), "values"),
        (_t(-np.inf), _t(np.inf), "values"),
        (_t(2**62 + 1, dtype="int64"), _t(2**62, dtype="int64"), "values"),
        (_t(1.0078125, dtype=_BFLOAT16), _t(1, dtype=_BFLOAT16), "values"),
        (_t(-8, dtype=_INT4), _t(7, dtype=_INT4), "values"),
        (_t("a", dtype=object), _t("b", dtype=object), "strings"),
        ([_t(1), _t(3)], [_t(1), _t(2)], "values"),
        (_t(1, dtype="float64"), _t(1), "element type"),
        (_t(1, dtype="uint8"), _t(True, dtype=bool), "element type"),
        (_t(1), np.array(1, "float32"), "shape"),
        (_t().reshape(0, 2), _t(), "shape"),
        ([_t(1)], [_t(1), _t(2)], "sequence length"),
        ([_t(1)], _t(1), "kind of value"),
        (None, _t(), "kind of value"),
        ([], None, "kind of value"),
    ],
)
def test_different(got: Any, want: Any, reason: str) -> None:
    assert _reasons([got], want) == [f"wrong {reason}"]


@pytest.mark.parametrize("count", [0, 2])
def test_number_of_outputs(count: int) -> None:
    assert _reasons([_t(1)] * count, _t(1)) == ["wrong number of outputs"]
