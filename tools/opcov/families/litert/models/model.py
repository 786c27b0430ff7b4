"""The opcodes and the nodes of a `.tflite` model. Its weights stay on the disk."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.families.litert.models import opcodes, unusual, usual_types
from opcov.plugin import Source
from opcov.plugin.check import Types
from opcov.plugin.flatbuffer import CorruptError, FlatTable, root_of

MAX_ITEMS = 1_000_000
MAX_NAME_BYTES = 1000
SCHEMA_VERSION = 3

_REMEDY = "Check that the file is whole, and not a pointer of Git LFS. Or convert the model again."
_SHOWN_BYTES = 120
# No kernel takes nearly as many.
_MOST_AXES = 32
_QUANTIZABLE = ("int2", "int4", "uint4", "int8", "uint8", "int16")

# The fields that are read, by their places in the tables of schema.fbs.
_MODEL_VERSION, _MODEL_OPCODES, _MODEL_SUBGRAPHS, _MODEL_BUFFERS, _MODEL_SIGNATURES = 0, 1, 2, 4, 7
_OPCODE_SMALL_NUMBER, _OPCODE_CUSTOM_NAME, _OPCODE_VERSION, _OPCODE_NUMBER = range(4)
_SUBGRAPH_TENSORS, _SUBGRAPH_NODES = 0, 3
_NODE_OPCODE, _NODE_INPUTS, _NODE_OUTPUTS, _NODE_OPTIONS = 0, 1, 2, 4
_SQUEEZE_AXES = 0
_TENSOR_SHAPE, _TENSOR_TYPE, _TENSOR_BUFFER, _TENSOR_NAME, _TENSOR_QUANTIZATION = range(5)
_TENSOR_SPARSITY = 6
# A union takes two places.
_QUANTIZATION_SCALES, _QUANTIZATION_ZEROS = 2, 3
_QUANTIZATION_DETAILS_KIND, _QUANTIZATION_AXIS = 4, 6
_BUFFER_DATA, _BUFFER_OFFSET, _BUFFER_SIZE = range(3)
_SIGNATURE_SUBGRAPH = 4


class Opcode(NamedTuple):
    """An op at one version. A custom op has a name in place of a number of its own."""

    number: int
    custom_name: str
    version: int


class NodeContext(NamedTuple):
    """What matters of a node besides its op and its types.

    Attributes:
        signature: Its types, with how they are quantized, as `usual_types` spells them.
        flaw: Why no runtime takes it, if that is so.
        in_place: One of its inputs is also an output.
        unusual: What it has that a kernel may not take, if anything.
        unusual_on_micro: The same for tflite-micro.
    """

    signature: str
    flaw: str
    in_place: bool
    unusual: str
    unusual_on_micro: str


class Node(NamedTuple):
    """An operator, with the index of its subgraph, its place there, and its first output's name."""

    opcode: Opcode
    inputs: Types
    outputs: Types
    context: NodeContext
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
        tensor_types: Those of all its tensors, whether or not a node uses them.
        has_appended_weights: A tensor's content is stored after the FlatBuffer.
    """

    version: int
    opcodes: list[Opcode]
    nodes: list[Node]
    entries: set[int]
    misquantized: str
    tensor_types: set[str]
    has_appended_weights: bool


def has_identifier(source: Source) -> bool:
    """Tells whether a file starts as a model does."""
    return source.head()[4:8] == b"TFL3"


def load(source: Source) -> ModelFile:
    """Reads a model of any size."""
    if not has_identifier(source):
        raise source.error(0, "this is not a LiteRT model: it lacks TFL3 at byte 4", _REMEDY)
    try:
        with root_of(source) as root:
            return _model(source, root)
    except OSError as error:
        problem = f"cannot read the file: {error.strerror}"
        raise source.error(0, problem, "Check the path.") from error
    except CorruptError as error:
        raise source.error(0, f"the model is corrupt or cut short: {error}", _REMEDY) from error


def _model(source: Source, root: FlatTable) -> ModelFile:
    lists = _MODEL_OPCODES, _MODEL_SUBGRAPHS, _MODEL_BUFFERS, _MODEL_SIGNATURES
    _limit(source, sum(len(root.extent(field, 4)) for field in lists), "opcodes and buffers")
    subgraphs = list(root.tables(_MODEL_SUBGRAPHS))
    if not subgraphs:
        raise source.error(0, "the model has no subgraph", _REMEDY)
    for field, what in ((_SUBGRAPH_NODES, "nodes"), (_SUBGRAPH_TENSORS, "tensors")):
        _limit(source, sum(len(each.extent(field, 4)) for each in subgraphs), what)
    appended, filled = set(), set()
    for number, weights in enumerate(root.tables(_MODEL_BUFFERS)):
        if weights.extent(_BUFFER_DATA, 1):
            filled.add(number)
        # A large model keeps its weights after the FlatBuffer. Offsets 0 and 1 stand for none.
        if (offset := weights.number(_BUFFER_OFFSET, "Uint64")) > 1:
            root.buffer.check(offset, weights.number(_BUFFER_SIZE, "Uint64"))
            appended.add(number)
    tensors = [list(each.tables(_SUBGRAPH_TENSORS)) for each in subgraphs]
    codes = [_opcode(each) for each in root.tables(_MODEL_OPCODES)]
    signed = (each.number(_SIGNATURE_SUBGRAPH, "Uint32") for each in root.tables(_MODEL_SIGNATURES))
    nodes: list[Node] = []
    for index, subgraph in enumerate(subgraphs):
        nodes += _nodes(subgraph, index, tensors[index], codes, filled)
    return ModelFile(
        root.number(_MODEL_VERSION, "Uint32"),
        codes,
        nodes,
        {0, *signed},
        next(_misquantized(tensors), ""),
        {_type(each) for own in tensors for each in own},
        any(each.number(_TENSOR_BUFFER, "Uint32") in appended for own in tensors for each in own),
    )


def _limit(source: Source, count: int, what: str) -> None:
    if count > MAX_ITEMS:
        problem = f"the model has more than the limit of {MAX_ITEMS:,} {what}"
        raise source.error(0, problem, "Split it.")


def _opcode(table: FlatTable) -> Opcode:
    # An old model sets only the small field, which stops at 127 in a new one.
    number = max(table.number(_OPCODE_SMALL_NUMBER, "Int8"), table.number(_OPCODE_NUMBER, "Int32"))
    name, version = "", table.number(_OPCODE_VERSION, "Int32", 1)
    if number == opcodes.CUSTOM:
        length = len(table.extent(_OPCODE_CUSTOM_NAME, 1))
        if not 0 < length <= MAX_NAME_BYTES:
            raise CorruptError(f"a custom op has no name, or one of over {MAX_NAME_BYTES} bytes")
        name = opcodes.custom_op(table.text(_OPCODE_CUSTOM_NAME))
    if version < 0:
        raise CorruptError(f"an op has the version {version}")
    return Opcode(number, name, version)


def _misquantized(tensors_by_subgraph: Sequence[Sequence[FlatTable]]) -> Iterator[str]:
    for index, tensors in enumerate(tensors_by_subgraph):
        for place, tensor in enumerate(tensors):
            scheme = tensor.table(_TENSOR_QUANTIZATION)
            if not scheme or not (axis := scheme.number(_QUANTIZATION_AXIS, "Int32")):
                continue
            rank = len(tensor.extent(_TENSOR_SHAPE, 4))
            is_affine = not scheme.number(_QUANTIZATION_DETAILS_KIND, "Uint8")
            has_scales = is_affine and scheme.extent(_QUANTIZATION_SCALES, 4)
            if has_scales and (axis < 0 or 0 < rank <= axis):
                which = f"tensor {place} of subgraph {index}"
                yield f"{which} has rank {rank}, and is quantized along axis {axis}"


def _type(tensor: FlatTable) -> str:
    number = tensor.number(_TENSOR_TYPE, "Int8")
    return opcodes.TENSOR_TYPES[number] if 0 <= number < len(opcodes.TENSOR_TYPES) else ""


def _form(tensor: FlatTable) -> str:
    """Returns a tensor's type, with how it is stored: `qint8`, `blockwise-int4`, `sparse-float`."""
    type_, scheme = _type(tensor), tensor.table(_TENSOR_QUANTIZATION)
    if tensor.table(_TENSOR_SPARSITY):
        return f"sparse-{type_}"
    if scheme and scheme.number(_QUANTIZATION_DETAILS_KIND, "Uint8"):
        return f"blockwise-{type_}"
    if scheme and scheme.extent(_QUANTIZATION_SCALES, 4) and type_ in _QUANTIZABLE:
        return f"q{type_}"
    return type_


def _tensor(tensor: FlatTable, filled: set[int]) -> unusual.Tensor:
    scale = 0.0, 0
    if scheme := tensor.table(_TENSOR_QUANTIZATION):
        scale = scheme.first(_QUANTIZATION_SCALES, "f"), scheme.first(_QUANTIZATION_ZEROS, "q")
    shape = tensor.integers(_TENSOR_SHAPE)[:_MOST_AXES]
    is_constant = tensor.number(_TENSOR_BUFFER, "Uint32") in filled
    return unusual.Tensor(_form(tensor), shape, scale, is_constant)


def _bad_squeeze(options: FlatTable | None, shape: Sequence[int]) -> str:
    for axis in options.integers(_SQUEEZE_AXES) if options else ():
        if not (-len(shape) <= axis < len(shape) and shape[axis] == 1):
            return f"it removes axis {axis}, and its input has no such axis of size 1"
    return ""


def _nodes(
    subgraph: FlatTable,
    index: int,
    tensors: Sequence[FlatTable],
    codes: Sequence[Opcode],
    filled: set[int],
) -> Iterator[Node]:
    types: dict[int, str | None] = {-1: None, **dict(enumerate(map(_type, tensors)))}
    read = [_tensor(each, filled) for each in tensors]
    forms: dict[int, str | None] = {-1: None, **{at: each.form for at, each in enumerate(read)}}
    for place, node in enumerate(subgraph.tables(_SUBGRAPH_NODES)):
        code = node.number(_NODE_OPCODE, "Uint32")
        inputs, outputs = node.integers(_NODE_INPUTS), node.integers(_NODE_OUTPUTS)
        if code >= len(codes) or not all(at in types for at in inputs + outputs):
            what = "an opcode" if code >= len(codes) else "a tensor"
            raise CorruptError(f"node {place} of subgraph {index} has {what} that the model lacks")
        first = next((tensors[at] for at in outputs if at >= 0), None)
        op = opcodes.name_of(codes[code].number)
        has = usual_types.spell(op, [forms[at] for at in inputs], [forms[at] for at in outputs])
        given, made = ([read[at] for at in side if at >= 0] for side in (inputs, outputs))
        options = node.table(_NODE_OPTIONS)
        flaw = _bad_squeeze(options, given[0].shape) if op == "SQUEEZE" and given else ""
        odd = next(unusual.on_both(op, given, made, options), "")
        in_place = not set(inputs).isdisjoint(at for at in outputs if at >= 0)
        yield Node(
            codes[code],
            tuple(types[at] for at in inputs),
            tuple(types[at] for at in outputs),
            NodeContext(has, flaw, in_place, odd, next(unusual.on_micro(op, given, made), odd)),
            index,
            place,
            first.text(_TENSOR_NAME, _SHOWN_BYTES) if first else "",
        )
