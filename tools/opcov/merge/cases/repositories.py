"""Joins results to tests whose list has another name for their repository."""

import re
from collections.abc import Sequence

from absl import logging

from opcov.model.errors import InputError, place
from opcov.proto.facts_pb2 import Result, Test
from opcov.syntax import labels

_REMEDY = "To leave no doubt, save the list from `bazel query --consistent_labels`."


def rename_repositories(tests: Sequence[Test], results: Sequence[Result]) -> None:
    """Renames the results of `@my_runtime//t:x` to `@rt//t:x`, if that is what the lists mean."""
    if not any(result.label for result in results):
        return
    apparent = {test.label: test for test in tests if re.match("@(?!@)", test.bazel_label)}
    # `observe` saves a test that Bazel did not mention by the list's own name.
    told = [r for r in results if r.label and not (r.unavailable and r.label in apparent)]
    # XML that only its path names can have the colon elsewhere.
    by_id = {each.id: each.label for each in sorted(told, key=lambda r: r.HasField("outcome"))}
    found = labels.namesakes({test.label for test in tests}, by_id.values())
    renamed: dict[str, str] = {}
    repos: dict[tuple[str, str], Test] = {}
    for label in sorted(found.keys() & apparent.keys()):
        first, *others = found[label]
        key = labels.test_fields(first)["id"]
        if others or key in renamed:
            problem = f"nothing says whether {label} is the {first} of the results"
            raise InputError(place(apparent[label].origin), problem, _REMEDY)
        renamed[key] = label
        repos.setdefault((label.partition("//")[0], first.partition("//")[0]), apparent[label])
    for (listed, reported), test in repos.items():
        problem = f"{listed} is taken for {reported or 'the main repository'} of the results"
        logging.warning("%s", InputError(place(test.origin), problem, _REMEDY))
    for result in results:
        if result.id in renamed:
            result.MergeFrom(Result(**labels.test_fields(renamed[result.id])))
