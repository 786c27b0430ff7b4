"""The backends by name."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tests.onnx_backends.judge import Backend

NAMES = ("onnxruntime", "opencv", "reference")


def load_backend(name: str) -> "Backend":
    """Imports this backend's library and no other's."""
    run: Backend = importlib.import_module(f"tests.onnx_backends.backend_{name}").run
    return run
