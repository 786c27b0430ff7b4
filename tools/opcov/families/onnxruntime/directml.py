"""DirectML's own table, and the kernels that it describes field by field."""

import re
from collections.abc import Iterator

from opcov.families.onnxruntime import type_names
from opcov.families.onnxruntime.cpp import library
from opcov.families.onnxruntime.cpp.values import Chain, Items, Unknown, Value, doubt_of, name_of
from opcov.families.onnxruntime.reading.outline import Outline
from opcov.families.onnxruntime.units import Symbol, Unit
from opcov.plugin.c import mask, split_arguments

PROVIDER = Unknown("", "kDmlExecutionProvider")

_TABLE = re.compile(r"\bOperatorRegistrationInformation\s+(\w+)\s*\[\s*\]\s*=\s*\{")
_ARRAY = re.compile(r"array\s*<[^<>;]*>\s*(\w+)\s*(?:=|(?=\{))([^;]{0,10000});")
_ENUM = re.compile(r"enum\s+class\s+(SupportedTensorDataTypes)\b[^{};]*\{([^{}]*)\}")
_FLAG = re.compile(
    r"::\s*(\w+)[\s)]*\w+\.push_back\s*\(\s*(Tensor|Sequence)EdgeDesc\s*<[\s:]*([\w:]+)"
)
_SINCE = re.compile(r"\bnamespace\s+(\w+)|\b(sc_sinceVer_\w+)\s*=\s*(\d+)")
_FORMS = {
    "Tensor": "tensor({})",
    "Sequence": "seq(tensor({}))",
    "SequenceTensor": "seq(tensor({}))",
}
# The fields of a row that give the name, the version, the domain, the constraints and their types.
_COLUMNS = (0, 1, 2, 6, 7)


def fill(unit: Unit, outline: Outline) -> None:
    """Adds to a unit the constants and the rows that its file has."""
    text, line = outline.text, outline.code.line
    scope = ""
    for found in _SINCE.finditer(text) if "sc_sinceVer_" in text else ():
        if found[1]:
            scope = found[1]
        else:
            unit.symbols.append(Symbol(f"{scope}::{found[2]}", 0, found[3]))
    if "OperatorRegistrationInformation" not in text or not (table := _TABLE.search(text)):
        return
    unit.providers = unit.providers or [unit.backend or "dml"]
    unit.symbols.append(Symbol(table[1], line(table.start()), "{}"))
    unit.symbols += [Symbol(each[1], line(each.start()), each[2]) for each in _ARRAY.finditer(text)]
    for enum in _ENUM.finditer(text):
        unit.symbols += _members(enum, line(enum.start()))
    for flag, kind, written in _FLAG.findall(text):
        word = written.rpartition(":")[2]
        element = library.element(word) or library.element(word.removeprefix("ML"))
        unit.flags[flag] = _FORMS[kind].format(element.name if element else word)
    closed, at = outline.closed, table.end()
    while (at := text.find("{", at, closed.get(table.end(), 0)) + 1) and at in closed:
        code = outline.part(range(at, closed[at]))
        if len(fields := split_arguments(code)) > max(_COLUMNS):
            code = ",".join(fields[column] for column in _COLUMNS)
        conditions = [branch[:3] for branch in outline.span_at(at).context.branches]
        unit.rows.append((line(at), f"{{{code}}}", conditions))
        at = closed[at]


def _members(enum: re.Match[str], line: int) -> Iterator[Symbol]:
    """Each is a list of the names of the flags that it has."""
    members = [each.partition("=")[::2] for each in enum[2].split(",") if "=" in each]
    bits = {
        name.strip(): '"' + mask(f'{name.strip()}"') for name, value in members if "<<" in value
    }
    for name, value in members:
        own = [bits[name.strip()]] if "<<" in value else bits.values() if "-" in value else ()
        yield Symbol(f"{enum[1]}::{name.strip()}", line, f"{{{','.join(own)}}}" if own else value)


def of_row(row: Value, unit: Unit) -> Value:
    """Returns the builder that a row stands for."""
    if not isinstance(row, Items) or len(row.values) != len(_COLUMNS):
        return doubt_of(row) or Unknown("the row has another form than is known")
    name, since, domain, labels, lists = row.values
    chain = _builder(name, domain, since)
    if not (isinstance(labels, Items) and isinstance(lists, Items)) or doubt_of(labels, lists):
        chain.doubt = doubt_of(labels, lists) or Unknown("the row has no lists of types")
        return chain
    for label, flags in zip(labels.values, lists.values, strict=False):
        if isinstance(flags, Items) and not doubt_of(flags, *flags.values):
            flags = Items(values=[unit.flags[f] for f in map(str, flags.values) if f in unit.flags])
            flags.doubt = None if unit.flags else Unknown("no flag's type was read")
        chain.calls.append(("TypeConstraint", [label, flags]))
    return chain


def of_description(description: Items) -> Chain:
    """Returns the builder that an `MLOperatorKernelDescription` stands for."""
    field = description.fields.get
    chain = _builder(field("name"), field("domain"), field("minimumOperatorSetVersion"))
    constraints = field("typeConstraints", Items())
    chain.doubt = doubt_of(description, constraints)
    for constraint in constraints.values if isinstance(constraints, Items) else ():
        fields = constraint.fields if isinstance(constraint, Items) else {}
        edges = fields.get("allowedTypes")
        if isinstance(edges, Items):
            edges = Items(doubt=doubt_of(constraint, edges), values=[*map(_edge, edges.values)])
        chain.calls.append(("TypeConstraint", [fields.get("typeLabel"), edges]))
    return chain


def _builder(name: Value, domain: Value, since: Value) -> Chain:
    given = {"SetName": name, "SetDomain": domain, "SinceVersion": since, "Provider": PROVIDER}
    return Chain(calls=[(method, [argument]) for method, argument in given.items()])


def _edge(edge: Value) -> Value:
    names = [*map(name_of, edge.values)] if isinstance(edge, Items) else []
    if len(names) == 2 and names[0] in _FORMS and (element := type_names.element(names[1])):
        return _FORMS[names[0]].format(element)
    return Unknown("an edge has another form than is known")
