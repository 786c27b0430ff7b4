"""Compares the verdicts on ONNX's node models with whether onnxruntime creates a session."""

import collections
import os
import re

import pytest

from tests.onnx_backends.locate import all_models, locate

VERDICTS = ("will run", "will not run", "cannot tell")
# onnxruntime says this when it found every kernel, and one of them refused to be set up.
KERNEL_REFUSED = "Exception during initialization"


def session_error(model):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime as ort

    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        ort.InferenceSession(model, options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no common base.
        return str(error)
    return ""


def read_verdicts(variable):
    [output] = locate([os.environ[variable]])
    return dict(re.findall(r"(\w+)/model\.onnx on onnxruntime: (.*)", output.read_text()))


@pytest.fixture(scope="module")
def cases():
    """Each model's name, our verdict and onnxruntime's error."""
    verdicts = read_verdicts("VERDICTS")
    models = all_models(os.environ["ONNX_NODE_MODEL"])
    assert len(models) == 1765
    assert verdicts.keys() == models.keys()
    return [(name, verdicts[name], session_error(path)) for name, path in models.items()]


def test_it_never_says_will_run_where_a_kernel_is_missing(cases):
    refused = {name: error for name, verdict, error in cases if verdict == "will run" and error}
    assert [name for name, error in refused.items() if KERNEL_REFUSED not in error] == []


def test_it_never_blocks_a_model_that_loads(cases):
    assert [name for name, verdict, error in cases if verdict == "will not run" and not error] == []


def test_with_no_schema_dump_it_is_less_sure_and_no_more_wrong(cases):
    untyped = read_verdicts("UNTYPED_VERDICTS")
    verdicts = [(name, untyped[name], error) for name, _, error in cases]
    test_it_never_says_will_run_where_a_kernel_is_missing(verdicts)
    test_it_never_blocks_a_model_that_loads(verdicts)
    assert set(untyped.values()) == set(VERDICTS)


def test_95_per_cent_are_right_and_definite(cases, capsys):
    counts = collections.Counter((verdict, not error) for _, verdict, error in cases)
    with capsys.disabled():
        print("\n| Verdict | Creates a session | Refuses |\n|---|--:|--:|")
        for verdict in VERDICTS:
            print(f"| {verdict} | {counts[verdict, True]:,} | {counts[verdict, False]:,} |")
    assert counts["will run", True] + counts["will not run", False] >= 0.95 * len(cases)
