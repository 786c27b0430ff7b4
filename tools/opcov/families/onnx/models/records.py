"""ONNX models, as records of the ops they use."""

import collections
import posixpath
import re

from opcov.families.onnx.models import walker
from opcov.plugin import Facts, OpKey, Options, Source

_START = re.compile(rb"\x08[\x01-\x1f][\x12\x1a\x22\x28\x32\x3a]")


def recognizes(source: Source, options: Options) -> bool:
    """A model has no signature but its IR version, so its name is taken on trust."""
    return source.name.lower().endswith(".onnx") or bool(_START.match(source.head()))


def read(source: Source, options: Options) -> Facts:
    """Reads the ops of the main graph, of its subgraphs and of the local functions it calls."""
    ops: dict[tuple[str, str], OpKey] = {}
    found: dict[tuple[OpKey, int, bool], dict[str, None]] = collections.defaultdict(dict)
    for scope, _, node in walker.walk(source):
        written = node.domain, node.op_type
        op = ops.get(written) or ops.setdefault(written, walker.op_of(source, node))
        types = found[op, scope.opsets.get(op[0], 0), scope.graph_depth > 0]
        # Their order is kept, since an op's data comes before its indices.
        types.update(dict.fromkeys(map(scope.types.__getitem__, node.input[:] + node.output[:])))
    facts = Facts()
    record = facts.records.add(name=_name(source), origin=source.origin())
    for (op, opset, nested), types in sorted(found.items()):
        use = record.uses.add(opset=opset, types=filter(None, types), nested=nested)
        use.op.domain, use.op.name = op
    return facts


def _name(source: Source) -> str:
    """ONNX's test data calls every file model.onnx, and names the case by its folder."""
    *folders, file = source.name.rsplit("/", 2)
    stem = posixpath.splitext(file)[0]
    return (stem == "model" and folders and folders[-1]) or stem
