"""Supplies the locale that ONNX Runtime's StringNormalizer opens and many machines lack."""

import contextlib
import locale
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import onnx

_NAME = "en_US.UTF-8"


@contextlib.contextmanager
def english_locale(model: onnx.ModelProto) -> Iterator[None]:
    """Lets C.UTF-8, which changes case in the same way, answer to en_US.UTF-8."""
    if all(node.op_type != "StringNormalizer" for node in model.graph.node):
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        if stand_in := next(Path("/usr/lib/locale").glob("C.*"), None):
            Path(folder, _NAME).symlink_to(stand_in)
            os.environ["LOCPATH"] = folder
        try:
            locale.setlocale(locale.LC_CTYPE, _NAME)
        except locale.Error as error:
            raise OSError(f"StringNormalizer needs a locale: install {_NAME} or C.UTF-8") from error
        yield
