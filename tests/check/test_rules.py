"""The outputs of the rules, and the tests that must fail."""

import re
import subprocess

import pytest

from tests.support import data


def run(variable):
    return subprocess.run(data(variable), capture_output=True, text=True, check=False)


def test_a_blocked_model_fails_and_is_named_without_the_sandbox():
    ended = run("BLOCKED")
    assert ended.returncode == 1, ended.stderr
    assert ended.stdout.startswith(
        "onnx/backend/test/data/node/test_max_int16/model.onnx on onnxruntime: will not run\n"
        "  blocked: Max at opset 13: type combination: it has T=int16"
    )


def test_an_unknown_verdict_fails_by_default():
    assert run("UNKNOWN").returncode == 3


def test_a_model_whose_weights_are_not_given_will_not_run():
    ended = run("ABSENT_WEIGHTS")
    assert (ended.returncode, "'external.bin', which is not there" in ended.stdout) == (1, True)


@pytest.mark.parametrize(
    ("variable", "dropped", "overridden"),
    [("EXTENDED", "double, Abs", True), ("ALL_TYPES", "Transpose", False)],
)
def test_the_options_of_a_reduced_build(variable, dropped, overridden):
    kernels, overrides = (path.read_text() for path in sorted(data(variable)))
    [comment] = [line for line in kernels.splitlines() if "//" in line]
    assert dropped in comment
    assert ("(kOnnxDomain, Abs, Input, 0, float);" in overrides) == overridden


def test_the_config_holds_what_a_function_expands_to():
    [config] = data("CONFIG")
    assert config.read_text().splitlines()[1:] == ["ai.onnx;13;Abs", "ai.onnx;25;Cast,CastLike"]


def test_the_page_is_built_whatever_the_verdicts():
    [page] = data("PAGE")
    verdicts = re.findall(r'(test_\w+)/model.onnx","column":0,"state":"([a-z-]+)', page.read_text())
    assert verdicts == [("test_flexattention", "cannot-tell"), ("test_abs", "will-run")]
