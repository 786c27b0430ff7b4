"""Whether the files that hold a model's weights are there. None of them is opened."""

import collections
import os
import pathlib
from collections.abc import Iterable, Iterator

from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.plugin import excerpt
from opcov.plugin.check import Verdict, refused

_EXTERNAL = 1


def is_external(tensor: onnx.Tensor) -> bool:
    """Tells whether a tensor's data is in another file."""
    return tensor.data_location == _EXTERNAL


def judge(model: pathlib.Path, tensors: Iterable[onnx.Tensor], *, look: bool) -> Iterator[Verdict]:
    """Yields a verdict for each file that is amiss. Without `look`, only names are judged."""
    sizes: dict[str, int] = collections.defaultdict(int)
    for tensor in tensors:
        entries = {each.key: each.value for each in tensor.external_data}
        location = os.fsdecode(entries.get("location", ""))
        end = _number(entries.get("offset", "")) + _number(entries.get("length", ""))
        sizes[location] = max(sizes[location], end)
    for location, size in sorted(sizes.items()):
        if problem := _misnamed(location) or (look and _unusable(model, location, size)):
            yield refused(f"it has weights in {excerpt(location, 200)}, {problem}")


def _number(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 else 0


def _misnamed(location: str) -> str:
    if not location or "\0" in location:
        return "which is no file's name"
    path = pathlib.Path(os.path.normpath(location))
    if path.is_absolute() or os.pardir in path.parts:
        return "which is outside the model's folder"
    return ""


def _unusable(model: pathlib.Path, location: str, size: int) -> str:
    path = _real(model.parent / location)
    # In the cache of a model hub, the model and its weights are both links into one other folder.
    if not any(map(path.is_relative_to, (_real(model.parent), _real(model).parent))):
        return "which links to outside the model's folder"
    if not os.path.isfile(path):
        return "which is not there"
    if (found := path.stat().st_size) < size:
        return f"which has {found:,} bytes and needs {size:,}"
    return ""


def _real(path: pathlib.Path) -> pathlib.Path:
    return pathlib.Path(os.path.realpath(path))
