"""`op_probes`, with a plug-in's probes and backends that are sources of the workspace."""

import collections
import shutil

import pytest

FILES = {
    "BUILD": "probes.BUILD.txt",
    "toy_probes.py": "toy_probes.py",
    **dict.fromkeys(["cpu.py", "dsp's.py", "gpu.py"], "toy_backend.py"),
}
REPORT = "//probed:coverage_csv"
# The kernel of Sub has its operands the wrong way round, and the DSP aborts on Mul.
BUILT = {
    "Add cpu": "passing",
    "Mul cpu": "passing",
    "Sub cpu": "failing",
    "Add dsp": "passing",
    "Mul dsp": "failing",
    "Sub dsp": "unknown",
}
ON_THE_GPU = {"Add gpu": "passing", "Mul gpu": "passing", "Sub gpu": "failing"}


@pytest.fixture
def ws(server):
    server.copy_fixtures("probed", FILES)
    return server


def test_a_change_to_one_backend_reruns_only_its_probes(ws):
    def probed():
        spawns = [each for each in ws.spawns(REPORT) if each["mnemonic"] == "OpcovProbe"]
        assert all(each["runner"].endswith("-sandbox") for each in spawns)
        return collections.Counter(each["targetLabel"].partition(":")[2] for each in spawns)

    assert probed() == {"cpu": 2, "dsp": 2}
    assert ws.states("bazel-bin/probed/coverage.csv") == BUILT
    assert ws.read("bazel-bin/probed/dsp.csv").splitlines()[1:] == [
        "Add T=int32,dsp,,Add,,T=int32,passed,",
        "Mul T=int32,dsp,,Mul,,T=int32,failed,crash: Aborted",
    ]
    assert ws.spawns(REPORT) == []

    # The tables come out the same, so nothing reads them again.
    ws.write("probed/dsp's.py", ws.read("probed/dsp's.py") + "# A remark.\n")
    assert [each["mnemonic"] for each in ws.spawns(REPORT)] == ["OpcovProbe"] * 2

    ws.write("probed/cpu.py", ws.read("probed/cpu.py").replace("(x, y)", "(y, x)"))
    assert probed() == {"cpu": 2}
    assert ws.states("bazel-bin/probed/coverage.csv") == BUILT | {"Sub cpu": "passing"}


def test_observe_runs_the_probes_that_need_a_device(ws):
    observe = "run", "//probed:coverage_observe", "--", "--output-dir=probed/seen"
    ws.ok(*observe)
    assert ws.states("probed/seen/coverage.csv") == BUILT | ON_THE_GPU
    shutil.copytree(ws.root / "probed/seen/results", ws.root / "probed/saved")

    output = ws.ok(*observe, "--", "--test_tag_filters=-requires-gpu")
    assert "//probed:gpu_test did not run here" in output
    assert ws.states("probed/seen/coverage.csv") == BUILT

    ws.write("probed/gpu.py", "import no_such_driver")
    assert "//probed:gpu_test failed" in ws.fails(*observe)

    # What the machine with the device saved serves a build anywhere.
    build = ws.read("probed/BUILD").replace('"op_probes"', '"op_probes", "op_results"')
    saved = 'op_results(name = "saved", srcs = glob(["saved/**"]))'
    ws.write("probed/BUILD", build.replace('":gpu"]', '":gpu", ":saved"]') + saved)
    ws.ok("build", REPORT)
    assert ws.states("bazel-bin/probed/coverage.csv") == BUILT | ON_THE_GPU


def test_a_backend_that_cannot_be_imported_stops_the_build(ws):
    ws.write("probed/cpu.py", "import no_such_runtime")
    assert "No module named 'no_such_runtime'" in ws.fails("build", REPORT)


def test_a_probe_is_written_out(ws):
    ws.ok("run", "//probed:cpu_export", "--", "Sub T=int32", "--output-dir=probed/bug")
    assert ws.read("probed/bug/name.txt") == "Sub T=int32"
