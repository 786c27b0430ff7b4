"""The checked-in list is true of the real backends."""

import os
from pathlib import Path

import pytest

from tests.onnx_backends.backends import NAMES
from tests.onnx_backends.environment import PINNED
from tests.onnx_backends.expectations import LISTS, UPDATE_COMMAND, parse, render, render_manifest
from tests.onnx_backends.locate import all_models
from tests.onnx_backends.survey import survey
from tests.onnx_backends.verdict import Status, Verdict

_TEXT = Path(__file__).with_name("expected_failures.bzl").read_text(encoding="utf-8")
_LISTS = parse(_TEXT)
_STALE = f"expected_failures.bzl is stale. Refresh it: {UPDATE_COMMAND}"


@pytest.fixture(scope="module")
def models() -> dict[str, Path]:
    return all_models(os.environ["ONNX_NODE_MODEL"])


def test_the_probes_are_pinned_as_the_tests_are() -> None:
    assert parse(Path(__file__).with_name("pinned.bzl").read_text())["PINNED"] == PINNED


def test_the_file_is_as_generated() -> None:
    assert render(_LISTS) == _TEXT, _STALE
    manifest = Path(__file__).with_name("expected_failures.csv").read_text(encoding="utf-8")
    assert render_manifest(_LISTS) == manifest, _STALE
    assert all(sorted(_LISTS[name]) == sorted(NAMES) for name in LISTS), _STALE


@pytest.mark.parametrize("backend", NAMES)
def test_every_name_is_a_case_and_is_listed_once(backend: str, models: dict[str, Path]) -> None:
    names = [case for name in LISTS for case in _LISTS[name][backend]]
    assert set(names) - set(models) == set(), _STALE
    assert len(names) == len(set(names)), _STALE


@pytest.mark.parametrize("backend", NAMES)
def test_listed_cases_still_end_as_listed(backend: str, models: dict[str, Path]) -> None:
    listed = dict.fromkeys(_LISTS["EXPECTED_FAILURES"][backend], Status.FAILED)
    listed |= dict.fromkeys(_LISTS["UNTESTABLE"][backend], Status.UNTESTABLE)
    verdicts = survey(backend, {case: models[case] for case in listed}, PINNED)
    changed: dict[str, Verdict] = {
        case: verdicts[case] for case, status in listed.items() if verdicts[case].status != status
    }
    assert changed == {}, _STALE
