"""The backends by name."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tests.onnx_backends.judge import Backend

NAMES = ("onnxruntime", "opencv", "reference")

# By backend and op: the absolute tolerance that the backend's own tests allow, where ONNX's is too
# tight for sums of many terms. onnxruntime has them in onnx_backend_test_series_overrides.jsonc.
OWN_TOLERANCES = {"onnxruntime": {"DFT": 1e-3, "STFT": 1e-4}}


def load_backend(name: str) -> "Backend":
    """Imports this backend's library and no other's."""
    run: Backend = importlib.import_module(f"tests.onnx_backends.backend_{name}").run
    return run
