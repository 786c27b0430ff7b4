"""Tests as `bazel query --output=streamed_jsonproto` prints them, with their tags and data."""

import dataclasses
import re
from collections.abc import Callable
from typing import Any

from opcov.families.bazel import BACKEND_TAGS, check_suites
from opcov.families.bazel.targets import add_test, with_backends
from opcov.plugin import Facts, Options, Origin, Source, json_text
from opcov.plugin.results import from_bazel, label_path, normal_label

_REMEDY = "Save the output of `bazel query --output=streamed_jsonproto 'tests(//package:suite)'`."

# For each kind of rule that stands for files, the attribute that names them.
_FILES_OF = {"filegroup": ("srcs", "data"), "alias": ("actual",), "genrule": ("outs",)}
_NOT_RULES = ("SOURCE_FILE", "GENERATED_FILE", "PACKAGE_GROUP", "ENVIRONMENT_GROUP")
_LOCATION = re.compile(r"(?<![^/])([^/]+):([0-9]{1,9}):[0-9]+$")


@dataclasses.dataclass(frozen=True)
class _Rule:
    label: str
    written: str
    is_test: bool
    tags: list[str]
    # A test's `data`, or the labels that any other rule stands for.
    files: list[str]
    # Those of them that are there in every configuration.
    always: list[str]
    srcs: list[str]
    # The `name` that the macro which declared it was called with.
    macro: str
    origin: Origin


def recognizes(source: Source, options: Options) -> bool:
    """Tells the output of a query, which can be empty, from other JSON."""
    head = source.head()
    return not head.strip() or bool(re.search(rb'"type"\s*:\s*"(?:RULE|\w+_FILE|\w+_GROUP)"', head))


def read(source: Source, options: Options) -> Facts:
    """Reads each test, and follows its `data` through the other rules in the file."""
    rules = {}
    for line, target in json_text.objects(source, _REMEDY):
        try:
            if target["type"] not in _NOT_RULES:
                rule = _rule(target["rule"], source.label)
                rules[rule.label] = rule
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise source.error(line, "this is not a Bazel target", _REMEDY) from error
    facts = Facts()
    for rule in rules.values():
        if rule.is_test:
            test = add_test(
                facts, rule.written, rule.origin, with_backends(rule.tags, options[BACKEND_TAGS])
            )
            if rule.files:
                always = _data(rule, rules, lambda each: each.always)
                test.data.extend(sorted(always))
                test.selected_data.extend(sorted(_data(rule, rules, lambda r: r.files) - always))
            if len(rule.srcs) == 1:
                test.keys.setdefault("source", rule.srcs[0])
            if check_suites.is_check(test):
                inputs = [src for each in rule.files for src in _sources(each, rules)]
                check_suites.place(test, rule.macro, inputs, options.backend)
    if rules and not facts.tests:
        raise source.error(0, f"none of these rules, such as {min(rules)}, is a test", _REMEDY)
    return facts


def _rule(rule: dict[str, Any], supplier: str) -> _Rule:
    written, kind = rule["name"], rule["ruleClass"]
    label = normal_label(from_bazel(written))
    choices = {attribute["name"]: _choices(attribute) for attribute in rule.get("attribute", [])}

    def values(*names: str, join: Callable[..., set[str]] = set.union) -> list[str]:
        parts = (join(*branches) for name in names for branches in choices.get(name, []))
        return sorted(from_bazel(value) for part in parts for value in part)

    # The location can be absolute, so only its last part is of use.
    origin = Origin(label=supplier)
    if location := _LOCATION.search(rule.get("location", "")):
        origin.file = label_path(f"{label.partition(':')[0]}:{from_bazel(location[1])}")
        origin.line = int(location[2])
    naming_files = _FILES_OF.get(kind, ("data",))
    return _Rule(
        label=label,
        written=written,
        is_test=kind.endswith("_test"),
        tags=[tag.strip() for tag in values("tags")],
        files=list(map(normal_label, values(*naming_files))),
        always=list(map(normal_label, values(*naming_files, join=set.intersection))),
        srcs=list(map(label_path, values("srcs"))),
        macro="".join(values("generator_name")),
        origin=origin,
    )


def _choices(attribute: dict[str, Any]) -> list[list[set[str]]]:
    """Returns the parts that are added up to an attribute, each as the values of its branches."""
    selects = attribute.get("selectorList", {}).get("elements", [{"entries": [attribute]}])
    return [
        [
            set(branch.get("stringListValue") or filter(None, [branch.get("stringValue")]))
            for branch in select["entries"]
        ]
        for select in selects
    ]


def _sources(label: str, rules: dict[str, _Rule]) -> list[str]:
    return rules[label].srcs if label in rules else []


def _data(test: _Rule, rules: dict[str, _Rule], step: Callable[[_Rule], list[str]]) -> set[str]:
    seen, pending = set(), list(step(test))
    while pending:
        label = pending.pop()
        if label not in seen:
            seen.add(label)
            pending.extend(step(rules[label]) if label in rules else ())
    return {label_path(label) for label in seen if label not in rules}
