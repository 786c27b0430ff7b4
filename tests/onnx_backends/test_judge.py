"""Verdicts on cases of our own, from fake backends."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from opcov.plugin import InputError
from opcov.plugin.probes import RefusedError, UntestableError
from tests.onnx_backends.judge import judge as judge_all
from tests.onnx_backends.verdict import Status

_X = np.array([1000, 2000], "float32")


def _write(folder: Path, nodes: list[str], want: Any, **inputs: Any) -> Path:
    """Writes a case whose one output is `y`."""

    def save(kind: str, values: dict[str, Any]) -> list[onnx.ValueInfoProto]:
        infos = []
        for index, (name, value) in enumerate(values.items()):
            tensor = numpy_helper.from_array(np.asarray(value))
            onnx.save_tensor(tensor, str(folder / f"test_data_set_0/{kind}_{index}.pb"))
            infos.append(helper.make_tensor_value_info(name, tensor.data_type, tensor.dims))
        return infos

    (folder / "test_data_set_0").mkdir()
    parsed = [onnx.parser.parse_node(node) for node in nodes]
    graph = helper.make_graph(parsed, "g", save("input", inputs), save("output", {"y": want}))
    onnx.save(helper.make_model(graph), folder / "model.onnx")
    return folder / "model.onnx"


def judge(backend, model):
    return judge_all(backend, {"case": model}, {})["case"]


def _returning(value):
    return lambda model, inputs: [value]


@pytest.fixture
def model(tmp_path: Path) -> Path:
    return _write(tmp_path, ["y = Identity(x)"], _X, x=_X)


@pytest.mark.parametrize(
    ("error", "status", "borderline"),
    [
        (0, Status.PASSED, False),
        (0.1, Status.PASSED, False),
        (0.9, Status.PASSED, True),
        (1.1, Status.FAILED, True),
        (10, Status.FAILED, False),
    ],
)
def test_tolerance(model: Path, error: float, status: Status, borderline: bool) -> None:
    verdict = judge(lambda _, inputs: [np.asarray(inputs["x"]) + np.float32(error)], model)
    assert (verdict.status, verdict.borderline) == (status, borderline)


def test_a_case_can_set_its_tolerance(model: Path) -> None:
    model.with_name("data.json").write_text('{"atol": 20}')
    assert judge(_returning(_X + 10), model).status == Status.PASSED


def test_every_data_set_counts(model: Path) -> None:
    second = model.with_name("test_data_set_1")
    second.mkdir()
    for name in ("input_0.pb", "output_0.pb"):
        onnx.save_tensor(numpy_helper.from_array(-_X), str(second / name))
    assert judge(_returning(_X), model).status == Status.FAILED


def test_missing_data_is_a_harness_error(model: Path) -> None:
    model.with_name("test_data_set_0").rename(model.with_name("other"))
    with pytest.raises(InputError, match="no test_data_set"):
        judge(_returning(_X), model)


@pytest.mark.parametrize(
    ("error", "status", "reason"),
    [
        (RefusedError("no kernel"), Status.FAILED, "no kernel"),
        (UntestableError("no sequences"), Status.UNTESTABLE, "no sequences"),
    ],
)
def test_exceptions(model: Path, error: Exception, status: Status, reason: str) -> None:
    def backend(*_: object) -> list[object]:
        raise error

    verdict = judge(backend, model)
    assert (verdict.status, verdict.reason) == (status, reason)


@pytest.mark.parametrize(
    ("nodes", "inputs", "status"),
    [
        (["y = Bernoulli(x)"], {}, Status.PASSED),
        (["r = RandomUniformLike(x)", "y = Add(r, x)"], {}, Status.PASSED),
        (["r = RandomUniformLike(x)", "y = Abs(x)"], {}, Status.FAILED),
        (["y = Dropout(x)"], {}, Status.FAILED),
        (["y = Dropout(x, r, t)"], {"r": 0.5, "t": True}, Status.PASSED),
        (["y = Dropout(x, , t)"], {"t": True}, Status.PASSED),
        (["y = Dropout(x, r, t)"], {"r": 0.0, "t": True}, Status.FAILED),
        (["y = Dropout(x, r, t)"], {"r": 0.5, "t": False}, Status.FAILED),
    ],
)
def test_only_random_values_go_unchecked(
    tmp_path: Path, nodes: list[str], inputs: dict[str, Any], status: Status
) -> None:
    model = _write(tmp_path, nodes, _X, x=_X, **inputs)
    assert judge(_returning(-_X), model).status == status
    assert judge(_returning(_X[:1]), model).reason == "wrong shape, (1,) for (2,)"


@pytest.mark.parametrize(
    ("source", "got", "status"),
    [
        (np.array([127.5, 128]), [127, 0], Status.PASSED),
        (np.array([127.5, 128]), [0, -128], Status.FAILED),
        (np.array([127, 128]), [127, 0], Status.FAILED),
    ],
)
def test_only_a_float_out_of_range_casts_to_anything(
    tmp_path: Path, source: Any, got: list[int], status: Status
) -> None:
    model = _write(tmp_path, ["y = Cast<to = 3>(x)"], np.array([127, -128], "int8"), x=source)
    assert judge(_returning(np.array(got, "int8")), model).status == status
