"""Tests as `bazel query --output=streamed_jsonproto` prints them, with their tags and data."""

import dataclasses
import re
from typing import Any

from opcov.model.labels import label_path, normal_label
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, Origin
from opcov.readers.options import ReadOptions
from opcov.syntax import json_text

_REMEDY = "Save the output of `bazel query --output=streamed_jsonproto 'tests(//package:suite)'`."

# For each kind of rule that stands for files, the attribute that names them.
_FILES_OF = {"filegroup": ("srcs", "data"), "alias": ("actual",), "genrule": ("outs",)}
_NOT_RULES = ("SOURCE_FILE", "GENERATED_FILE", "PACKAGE_GROUP", "ENVIRONMENT_GROUP")
_LOCATION = re.compile(r"(?<![^/])([^/]+):([0-9]{1,9}):[0-9]+$")


@dataclasses.dataclass(frozen=True)
class _Rule:
    label: str
    is_test: bool
    tags: list[str]
    # A test's `data`, or the labels that any other rule stands for.
    files: list[str]
    srcs: list[str]
    origin: Origin


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads each test, and follows its `data` through the other rules in the file."""
    rules = {}
    for line, target in json_text.lines(source, _REMEDY):
        try:
            if target["type"] not in _NOT_RULES:
                rule = _rule(target["rule"], source.label)
                rules[rule.label] = rule
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise source.error(line, "this is not a Bazel target", _REMEDY) from error
    facts = Facts()
    for rule in rules.values():
        if rule.is_test:
            test = options.test(rule.label, rule.origin, rule.tags)
            test.data.extend(_data(rule, rules))
            if len(rule.srcs) == 1:
                test.keys.setdefault("source", rule.srcs[0])
            facts.tests.append(test)
    return facts


def _rule(rule: dict[str, Any], supplier: str) -> _Rule:
    label, kind = normal_label(rule["name"]), rule["ruleClass"]
    values = {
        attribute["name"]: attribute.get("stringListValue")
        or list(filter(None, [attribute.get("stringValue")]))
        for attribute in rule.get("attribute", [])
    }
    # The location can be absolute, so only its last part is of use.
    origin = Origin(label=supplier)
    if location := _LOCATION.search(rule.get("location", "")):
        origin.file = label_path(f"{label.partition(':')[0]}:{location[1]}")
        origin.line = int(location[2])
    files = [file for name in _FILES_OF.get(kind, ("data",)) for file in values.get(name, [])]
    return _Rule(
        label=label,
        is_test=kind.endswith("_test"),
        tags=[tag.strip() for tag in values.get("tags", [])],
        files=list(map(normal_label, files)),
        srcs=[label_path(src) for src in values.get("srcs", [])],
        origin=origin,
    )


def _data(test: _Rule, rules: dict[str, _Rule]) -> list[str]:
    seen, pending = set(), list(test.files)
    while pending:
        label = pending.pop()
        if label not in seen:
            seen.add(label)
            pending.extend(rules[label].files if label in rules else ())
    return sorted(label_path(label) for label in seen if label not in rules)
