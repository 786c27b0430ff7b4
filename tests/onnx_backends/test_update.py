"""The update command, on made-up verdicts."""

import platform
from pathlib import Path

import pytest

from tests.onnx_backends import update_expected_failures as update
from tests.onnx_backends.environment import PINNED
from tests.onnx_backends.expectations import parse
from tests.onnx_backends.verdict import Status, Verdict

_PASS = Verdict(Status.PASSED)
_FAIL = Verdict(Status.FAILED, 'no "kernel"')


@pytest.fixture
def target(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("BUILD_WORKSPACE_DIRECTORY", str(tmp_path))
    monkeypatch.setattr(update, "all_models", lambda _: {"test_a": Path()})
    path = tmp_path / "tests/onnx_backends/expected_failures.bzl"
    path.parent.mkdir(parents=True)
    path.write_text("old")
    return path


def _update(monkeypatch: pytest.MonkeyPatch, pinned: Verdict, variant: Verdict) -> None:
    def survey(backend: str, models: object, environment: object) -> dict[str, Verdict]:
        on_opencv = pinned if environment == PINNED else variant
        return {"test_a": on_opencv if backend == "opencv" else _PASS}

    monkeypatch.setattr(update, "survey", survey)
    update.main(["model.onnx"])


@pytest.mark.parametrize(
    ("pinned", "variant", "lists"),
    [
        (_PASS, _PASS, []),
        (_FAIL, _FAIL, ["EXPECTED_FAILURES"]),
        (_FAIL, _PASS, ["CPU_DEPENDENT"]),
        (_PASS, _FAIL, ["CPU_DEPENDENT"]),
        (_PASS, Verdict(Status.PASSED, borderline=True), ["CPU_DEPENDENT"]),
        (Verdict(Status.UNTESTABLE), Verdict(Status.UNTESTABLE), ["UNTESTABLE"]),
    ],
)
def test_lists(
    target: Path,
    monkeypatch: pytest.MonkeyPatch,
    pinned: Verdict,
    variant: Verdict,
    lists: list[str],
) -> None:
    _update(monkeypatch, pinned, variant)
    written = parse(target.read_text())
    assert [name for name in written if "test_a" in written[name]["opencv"]] == lists
    assert not any(by_backend["reference"] for by_backend in written.values())


def test_another_platform_is_refused(target: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    with pytest.raises(SystemExit, match="Linux x86-64"):
        _update(monkeypatch, _PASS, _PASS)
    assert target.read_text() == "old"
