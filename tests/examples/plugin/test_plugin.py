"""The example plug-in, under Bazel, from the project file and from flags."""

from tests.support import cells, data, opcov

__all__ = ["opcov"]

FILES = {path.name: path for path in data("FILES")}
FLAGS = "--plugin", FILES["isa_format.py"], "--kernels", FILES["toy.isa"]
WITH_PREVIEWS = {
    ("Add", "cpu"): "registered",
    ("Add", "npu"): "registered",
    ("Conv", "cpu"): "registered",
    ("Conv", "npu"): "registered",
    ("Sort", "cpu"): "missing",
    ("Sort", "npu"): "missing",
}


def states(found):
    return {key: cell["state"] for key, cell in found.items()}


def test_with_its_option(opcov):
    assert states(cells(data("CSV")[0].read_text("utf-8"))) == WITH_PREVIEWS
    assert states(opcov.cells("--project", FILES["opcov.toml"])) == WITH_PREVIEWS
    assert states(opcov.cells(*FLAGS, "--option=preview=true")) == WITH_PREVIEWS


def test_without_it(opcov):
    assert states(opcov.cells(*FLAGS)) == WITH_PREVIEWS | {("Conv", "npu"): "missing"}


def test_it_is_short_and_imports_only_the_public_module():
    lines = FILES["isa_format.py"].read_text("utf-8").splitlines()
    assert len(lines) < 40
    assert [line.split()[1] for line in lines if " import " in line] == ["opcov.plugin"]
