"""Reads the ops that ONNX's `operator_sets*.h` headers declare."""

import re
from collections.abc import Iterator

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.plugin import (
    DOMAIN,
    DOMAIN_CONSTANTS,
    UNDEFINES,
    Facts,
    OpKey,
    Options,
    Schema,
    Source,
    definitions,
    excerpt,
    parse_version,
)
from opcov.plugin.c import Code, LiveCode, Preprocessor, split_arguments, unmask

_DECLARATION = re.compile(
    r"\bclass\s+(?:\w+\s+)?(ONNX_\w*)(?<=OPERATOR_SET_SCHEMA_CLASS_NAME)\b\s*(?:\(([^()]*)\))?"
)
_PREVIEW = "OnnxPreview"

# The arguments that each macro fills in before those that are written.
_MACROS = {
    "ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME": [],
    "ONNX_PREVIEW_OPERATOR_SET_SCHEMA_CLASS_NAME": [_PREVIEW],
}
_DOMAINS = {
    "Onnx": DEFAULT_DOMAIN,
    "OnnxML": "ai.onnx.ml",
    "OnnxTraining": "ai.onnx.training",
    _PREVIEW: "ai.onnx.preview",
    "Microsoft": "com.microsoft",
}
# The preview header holds two domains, and does not say that these ops are of the other one.
_PREVIEW_TRAINING = {"Adagrad", "Adam", "Gradient", "Momentum"}
# Nor do the headers say that these schemas retire their ops, and so need no kernel.
_DEPRECATED = {
    ("Upsample", 10),
    ("Scatter", 11),
    ("GroupNormalization", 18),
    ("TreeEnsembleClassifier", 5),
    ("TreeEnsembleRegressor", 5),
}


def recognizes(source: Source, options: Options) -> bool:
    """Tells the headers in a folder that declare an op, outside a `#define`, from the rest."""
    return b"SCHEMA_CLASS_NAME" in source.data() and any(_schemas(Code(source), options))


def read(source: Source, options: Options) -> Facts:
    """Returns one declaration for each op, in the order of their first lines."""
    domains = {**_DOMAINS, **options[DOMAIN_CONSTANTS]}
    found: dict[OpKey, tuple[int, set[int]]] = {}
    for line, operator_set, since, name in _schemas(Code(source), options):
        if operator_set not in domains:
            domains[operator_set] = options[DOMAIN] or operator_set
            if not options[DOMAIN]:
                source.warn(
                    line,
                    f"the domain of {excerpt(operator_set)} is not known, and is kept as written",
                    "Give it with --domain.",
                )
        op = OpKey(domains[operator_set], name)
        if operator_set == _PREVIEW and name in _PREVIEW_TRAINING:
            op = OpKey(f"{op.domain}.training", name)
        found.setdefault(op, (line, set()))[1].add(since)
    if not found:
        raise source.error(
            0,
            "the header declares no op",
            "Leave it out, or give one such as operator_sets.h, with lines like "
            "`class ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Onnx, 6, Abs);`.",
        )
    facts = Facts()
    for op, (line, versions) in found.items():
        facts.declarations.add(
            op=op.message(),
            schemas=[
                Schema(since=since, deprecated=(op.name, since) in _DEPRECATED)
                for since in sorted(versions)
            ],
            origin=source.origin(line),
        )
    return facts


def _schemas(code: Code, options: Options) -> Iterator[tuple[int, str, int, str]]:
    """Yields the line, operator set, version and op of each class that may be compiled."""
    live = LiveCode(Preprocessor(code, definitions(options), options[UNDEFINES]))
    text = live.text
    wrappers = {s.macro.name for s in live.spans if s.macro and _DECLARATION.search(s.macro.body)}
    for word in re.finditer(r"\w+", text) if wrappers else ():
        if word[0] in wrappers:
            raise code.error(
                word.start(),
                f"{word[0]} declares a schema, and a header's wrappers are not expanded",
                "Write the declaration out, or give a schema dump.",
            )
    for match in _DECLARATION.finditer(text):
        line = code.line(match.start())
        arguments = [*_MACROS.get(match[1], ()), *split_arguments(match[2] or "")]
        try:
            if match[1] not in _MACROS:
                raise ValueError(f"{excerpt(match[1])} is not a known schema class macro")
            if len(arguments) != 3 or not all(map(str.isidentifier, arguments[::2])):
                raise ValueError(f"cannot read the arguments {excerpt(unmask(match[2] or ''))}")
            since = parse_version(unmask(arguments[1]))
        except ValueError as error:
            raise code.source.error(
                line,
                str(error),
                "Write ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(set, version, op) "
                "or ONNX_PREVIEW_OPERATOR_SET_SCHEMA_CLASS_NAME(version, op).",
            ) from error
        yield line, arguments[0], since, arguments[2]
