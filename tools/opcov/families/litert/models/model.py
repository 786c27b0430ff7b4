"""The opcodes and the nodes of a `.tflite` model. Its weights stay on the disk."""

import mmap
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.families.litert.models import opcodes
from opcov.families.litert.models.flatbuffer import CorruptError, FlatBuffer, FlatTable
from opcov.plugin import Source, library

MAX_ITEMS = 1_000_000
MAX_NAME_BYTES = 1000
SCHEMA_VERSION = 3

_REMEDY = "Check that the file is whole, and not a pointer of Git LFS. Or convert the model again."
_SHOWN_BYTES = 120

# The fields that are read, by their places in the tables of schema.fbs.
_MODEL_VERSION, _MODEL_OPCODES, _MODEL_SUBGRAPHS, _MODEL_BUFFERS, _MODEL_SIGNATURES = 0, 1, 2, 4, 7
_OPCODE_SMALL_NUMBER, _OPCODE_CUSTOM_NAME, _OPCODE_VERSION, _OPCODE_NUMBER = range(4)
_SUBGRAPH_TENSORS, _SUBGRAPH_NODES = 0, 3
_NODE_OPCODE, _NODE_INPUTS, _NODE_OUTPUTS = range(3)
_TENSOR_SHAPE, _TENSOR_TYPE, _TENSOR_NAME, _TENSOR_QUANTIZATION = 0, 1, 3, 4
# A union takes two places.
_QUANTIZATION_SCALES, _QUANTIZATION_DETAILS_KIND, _QUANTIZATION_AXIS = 2, 4, 6
_BUFFER_DATA, _BUFFER_OFFSET, _BUFFER_SIZE = range(3)
_SIGNATURE_SUBGRAPH = 4


class Opcode(NamedTuple):
    """An op at one version. A custom op has a name in place of a number of its own."""

    number: int
    custom_name: str
    version: int


class Node(NamedTuple):
    """An operator of a subgraph.

    Attributes:
        opcode: Its op.
        inputs: The type of each: empty if it is not known, and None if the input is left out.
        outputs: Likewise.
        subgraph: The index of its subgraph.
        place: Its index there.
        output_name: The name of its first output.
    """

    opcode: Opcode
    inputs: tuple[str | None, ...]
    outputs: tuple[str | None, ...]
    subgraph: int
    place: int
    output_name: str


class ModelFile(NamedTuple):
    """What is read of a model.

    Attributes:
        version: That of the schema.
        opcodes: All that it lists, whether or not a node uses them.
        nodes: Those of all its subgraphs.
        entries: The subgraphs that a program can run: the first, and that of each signature.
        misquantized: The first tensor that is quantized along an axis which it lacks, if any is.
    """

    version: int
    opcodes: list[Opcode]
    nodes: list[Node]
    entries: set[int]
    misquantized: str


def has_identifier(source: Source) -> bool:
    """Tells whether a file starts as a model does."""
    return source.head()[4:8] == b"TFL3"


def load(source: Source) -> ModelFile:
    """Reads a model of any size."""
    if not has_identifier(source):
        raise source.error(0, "this is not a LiteRT model: it lacks TFL3 at byte 4", _REMEDY)
    flatbuffers = library("flatbuffers", "flatbuffers", str(source.path))
    try:
        if not os.path.isfile(source.path):
            return _model(source, FlatBuffer(flatbuffers, source.data()))
        with (
            source.path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            return _model(source, FlatBuffer(flatbuffers, data))
    except OSError as error:
        problem = f"cannot read the file: {error.strerror}"
        raise source.error(0, problem, "Check the path.") from error
    except CorruptError as error:
        raise source.error(0, f"the model is corrupt or cut short: {error}", _REMEDY) from error


def _model(source: Source, buffer: FlatBuffer) -> ModelFile:
    root = buffer.root()
    lists = _MODEL_OPCODES, _MODEL_SUBGRAPHS, _MODEL_BUFFERS, _MODEL_SIGNATURES
    _limit(source, sum(len(root.extent(field, 4)) for field in lists), "opcodes and buffers")
    subgraphs = list(root.tables(_MODEL_SUBGRAPHS))
    if not subgraphs:
        raise source.error(0, "the model has no subgraph", _REMEDY)
    for field, what in ((_SUBGRAPH_NODES, "nodes"), (_SUBGRAPH_TENSORS, "tensors")):
        _limit(source, sum(len(each.extent(field, 4)) for each in subgraphs), what)
    for weights in root.tables(_MODEL_BUFFERS):
        weights.extent(_BUFFER_DATA, 1)
        # A large model keeps its weights after the FlatBuffer. Offsets 0 and 1 stand for none.
        if (offset := weights.number(_BUFFER_OFFSET, "Uint64")) > 1:
            buffer.check(offset, weights.number(_BUFFER_SIZE, "Uint64"))
    codes = [_opcode(each) for each in root.tables(_MODEL_OPCODES)]
    signed = (each.number(_SIGNATURE_SUBGRAPH, "Uint32") for each in root.tables(_MODEL_SIGNATURES))
    return ModelFile(
        root.number(_MODEL_VERSION, "Uint32"),
        codes,
        [node for index, each in enumerate(subgraphs) for node in _nodes(each, index, codes)],
        {0, *signed},
        next(_misquantized(subgraphs), ""),
    )


def _limit(source: Source, count: int, what: str) -> None:
    if count > MAX_ITEMS:
        raise source.error(
            0, f"the model has more than the limit of {MAX_ITEMS:,} {what}", "Split it."
        )


def _opcode(table: FlatTable) -> Opcode:
    # An old model sets only the small field, which stops at 127 in a new one.
    number = max(table.number(_OPCODE_SMALL_NUMBER, "Int8"), table.number(_OPCODE_NUMBER, "Int32"))
    name, version = "", table.number(_OPCODE_VERSION, "Int32", 1)
    if number == opcodes.CUSTOM:
        length = len(table.extent(_OPCODE_CUSTOM_NAME, 1))
        if not 0 < length <= MAX_NAME_BYTES:
            raise CorruptError(f"a custom op has no name, or one of over {MAX_NAME_BYTES} bytes")
        name = table.text(_OPCODE_CUSTOM_NAME, length)
    if version < 0:
        raise CorruptError(f"an op has the version {version}")
    return Opcode(number, name, version)


def _misquantized(subgraphs: Sequence[FlatTable]) -> Iterator[str]:
    for index, subgraph in enumerate(subgraphs):
        for place, tensor in enumerate(subgraph.tables(_SUBGRAPH_TENSORS)):
            scheme = tensor.table(_TENSOR_QUANTIZATION)
            if not scheme or not (axis := scheme.number(_QUANTIZATION_AXIS, "Int32")):
                continue
            rank = len(tensor.extent(_TENSOR_SHAPE, 4))
            is_affine = not scheme.number(_QUANTIZATION_DETAILS_KIND, "Uint8")
            if (
                is_affine
                and scheme.extent(_QUANTIZATION_SCALES, 4)
                and (axis < 0 or 0 < rank <= axis)
            ):
                which = f"tensor {place} of subgraph {index}"
                yield f"{which} has rank {rank}, and is quantized along axis {axis}"


def _nodes(subgraph: FlatTable, index: int, codes: Sequence[Opcode]) -> Iterator[Node]:
    tensors = list(subgraph.tables(_SUBGRAPH_TENSORS))
    known = dict(enumerate(opcodes.TENSOR_TYPES))
    types: dict[int, str | None] = {
        at: known.get(tensor.number(_TENSOR_TYPE, "Int8"), "") for at, tensor in enumerate(tensors)
    }
    types[-1] = None
    for place, node in enumerate(subgraph.tables(_SUBGRAPH_NODES)):
        code = node.number(_NODE_OPCODE, "Uint32")
        inputs, outputs = node.integers(_NODE_INPUTS), node.integers(_NODE_OUTPUTS)
        if code >= len(codes) or not all(at in types for at in inputs + outputs):
            what = "an opcode" if code >= len(codes) else "a tensor"
            raise CorruptError(f"node {place} of subgraph {index} has {what} that the model lacks")
        first = next((tensors[at] for at in outputs if at >= 0), None)
        yield Node(
            codes[code],
            tuple(types[at] for at in inputs),
            tuple(types[at] for at in outputs),
            index,
            place,
            first.text(_TENSOR_NAME, _SHOWN_BYTES) if first else "",
        )
