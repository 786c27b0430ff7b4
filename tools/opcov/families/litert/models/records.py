"""LiteRT models, as records of the ops they use."""

import collections
import pathlib

from opcov.families.litert import LITERT
from opcov.families.litert.models import model, opcodes
from opcov.plugin import Facts, Op, Options, Source


def recognizes(source: Source, options: Options) -> bool:
    """A file that is named as a model is taken for one, so that a damaged one is reported."""
    return source.name.lower().endswith(".tflite") or model.has_identifier(source)


def read(source: Source, options: Options) -> Facts:
    """Reads the ops of every subgraph, each at its own version."""
    loaded, path = model.load(source), pathlib.PurePosixPath(source.name)
    users = collections.defaultdict(list)
    for node in loaded.nodes:
        users[node.opcode].append(node)
    facts = Facts(conventions=[LITERT])
    name = (path.stem == "model" and path.parent.name) or path.stem
    record = facts.records.add(name=name, origin=source.origin())
    for opcode, nodes in sorted(users.items()):
        record.uses.add(
            op=Op(name=opcode.custom_name or opcodes.name_of(opcode.number)),
            opset=opcode.version,
            types=sorted(
                {type_ for node in nodes for type_ in node.inputs + node.outputs if type_}
            ),
            custom=bool(opcode.custom_name),
            nested=loaded.entries.isdisjoint(node.subgraph for node in nodes),
        )
    return facts
