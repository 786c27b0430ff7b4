"""`opcov probe onnx`: on backends with planted faults, and on onnxruntime."""

import csv
import os
import pathlib
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from opcov.families.onnx.probing import plan, probe, session
from opcov.families.onnx.probing.backends import reference
from opcov.families.onnx.probing.example import schemas

# A backend that is right about these ops at every version, until FAULT is filled in.
BACKEND = """
import os, time
import numpy as np

OPS = {"Add": np.add, "Neg": np.negative, "Relu": lambda x: np.maximum(x, x - x)}

class Prepared:
    def __init__(self, model):
        self.op, self.opset = model.graph.node[0].op_type, model.opset_import[0].version
        if self.op not in OPS:
            raise NotImplementedError(f"no {self.op}")

    def run(self, inputs):
        y, at = OPS[self.op](*inputs), (self.op, self.opset, inputs[0].dtype.name)
        FAULT
        return [y]

prepare = Prepared
"""


def opcov(*words, code=0):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "opcov", *words]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert ended.returncode == code, ended.stderr
    return ended.stdout + ended.stderr


def probed(backend, *ops):
    flags = [f"--op={op}" for op in ops]
    opcov("probe", "onnx", f"--backend={backend}", *flags, "--timeout=3", "--output=p.csv")
    with pathlib.Path("p.csv").open(newline="") as file:
        return {row["name"]: (row["outcome"], row["reason"]) for row in csv.DictReader(file)}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("fault", "failed", "reason"),
    [
        ("pass", [], ""),
        (
            "y = y + y.dtype.type(1) if at[::2] == ('Neg', 'int16') else y",
            ["Neg-6 T=int16", "Neg-12 T=int16", "Neg-13 T=int16"],
            "wrong answer: wrong values",
        ),
        (
            "y = inputs[0] if at[:2] == ('Relu', 1) else y",
            ["Relu-1 T=double", "Relu-1 T=float", "Relu-1 T=float16"],
            "wrong answer: wrong values",
        ),
        ("at == ('Add', 14, 'uint8') and os.abort()", ["Add-14 T=uint8"], "crash: Aborted"),
        ("at == ('Neg', 1, 'float16') and time.sleep(99)", ["Neg-1 T=float16"], "hang: no answer"),
    ],
)
def test_just_the_planted_faults_fail(tmp_path, fault, failed, reason):
    (tmp_path / "mine.py").write_text(BACKEND.replace("FAULT", fault))
    ended = probed("mine.py", "Add", "Neg", "Relu", "Abs")
    others = {name: end for name, end in ended.items() if end[0] != "passed"}
    lacked = {name: others.pop(name) for name in ended if name.startswith("Abs")}
    assert set(lacked.values()) == {("refused", "at load: NotImplementedError: no Abs")}
    assert list(others) == failed
    assert all(end[0] == "failed" and end[1].startswith(reason) for end in others.values())
    # Add-14 allows four floats and eight integers.
    assert sum(name.startswith("Add-14") for name in ended) == 12


@pytest.mark.parametrize(
    ("text", "message"),
    [("import no_such_runtime", "no_such_runtime"), ("x = 1", "it has no `prepare`")],
)
def test_what_is_no_backend(tmp_path, text, message):
    (tmp_path / "mine.py").write_text(text)
    assert message in opcov("probe", "onnx", "--backend=mine.py", "--output=p.csv", code=2)
    assert not (tmp_path / "p.csv").exists()


LOOSE = """
class Lazy:
    def __array__(self, *args, **kwargs):
        raise TypeError("no kernel")

OPS = {
    "Abs": lambda x: Lazy(),
    "Neg": lambda x: (-x).tolist(),
    "Size": lambda x: x.size,
    "StringConcat": lambda a, b: np.vectorize(str.encode, otypes=[object])(a + b),
}
"""


def test_answers_that_are_no_plain_arrays(tmp_path):
    (tmp_path / "mine.py").write_text(BACKEND.replace("FAULT", "pass") + LOOSE)
    ended = probed("mine.py", "Abs", "Neg", "Size", "StringConcat")
    assert {(name.partition("-")[0], *end) for name, end in ended.items()} == {
        ("Abs", "refused", "at run: TypeError: no kernel"),
        *((op, "passed", "") for op in ("Neg", "Size", "StringConcat")),
    }


def test_an_unknown_provider():
    assert "CPU" in opcov("probe", "onnx", "--backend=onnxruntime:abacus", code=2)


def test_an_answer_with_one_witness_accuses_nobody(tmp_path):
    # The reference has no MaxRoiPool, and this backend is wrong in every type.
    wrong = "OPS['MaxRoiPool'] = lambda x, rois: x[..., :2, :2]"
    (tmp_path / "mine.py").write_text(BACKEND.replace("FAULT", "pass") + wrong)
    assert {outcome for outcome, _ in probed("mine.py", "MaxRoiPool").values()} == {"unjudged"}


def test_onnx_s_own_wrapper_of_onnxruntime_needs_no_glue():
    assert probed("onnxruntime.backend", "Abs")["Abs-13 T=float"] == ("passed", "")


def test_a_probe_is_written_out_for_a_bug_report(tmp_path):
    opcov("probe", "onnx", "--export=Gather-13 T=string Tind=int64", "--output-dir=bug")
    onnx.checker.check_model(onnx.load("bug/model.onnx"), full_check=True)
    data, indices, gathered = (
        numpy_helper.to_array(onnx.load_tensor(f"bug/test_data_set_0/{name}.pb"))
        for name in ("input_0", "input_1", "output_0")
    )
    assert data.dtype == object and np.array_equal(data[indices], gathered)
    assert "no probe 'Gather-14'" in opcov(
        "probe", "onnx", "--export=Gather-14", "--output-dir=x", code=2
    )


@pytest.mark.parametrize(
    "name",
    [
        "GRU-14 T=double T1=int32",
        "ai.onnx.ml:DictVectorizer-1 T1=map(int64,tensor(float)) T2=float",
    ],
)
def test_a_probe_is_found_by_its_name_on_the_page(name):
    opcov("probe", "onnx", f"--export={name}", "--output-dir=bug")
    assert f"{onnx.load('bug/model.onnx').graph.node[0].op_type}-" in name


def test_nearly_every_schema_has_a_probe_that_can_be_written_out():
    without, names = [], set()
    for schema, opset in session._probed():
        plans = plan.planned(schema)
        own = [probe.heading(schema, opset, each).name for each in plans]
        assert len(set(own) - names) == len(own)
        names.update(own)
        made = (probe.made(reference.run, schema, opset, each) for each in plans)
        if first := next(filter(None, made), None):
            assert onnx.ModelProto.FromString(first.files()["model.onnx"]).graph.name == schema.name
        else:
            without.append(schema.name)
    assert without == ["Gradient"]
    assert sum(map(len, schemas().values())) > 600
