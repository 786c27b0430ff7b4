"""The command line, installed by pip and run outside the checkout."""

import importlib.util
import os
import zipfile

import pytest

from tests.adoption.consumer import PYTHON, run
from tests.e2e.workspace import source_root


@pytest.fixture(scope="module")
def wheel(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("git", "clone", release.repository, folder / "clone")
    run(PYTHON, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ".", cwd=folder / "clone")
    return next(folder.glob("opcov-*-py3-none-any.whl"))


def test_the_wheel_holds_the_whole_package_and_nothing_else(release, wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = run("git", "ls-files", "opcov", cwd=release.repository / "tools").splitlines()
    assert packed == {name for name in sources if not name.endswith("BUILD.bazel")}


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_installed_command_writes_reports(release, wheel, way, tmp_path):
    if not importlib.util.find_spec("ensurepip") and not os.environ.get("CI"):
        pytest.skip("This Python cannot make a virtual environment.")
    run(PYTHON, "-m", "venv", tmp_path / "venv")
    package = {"wheel": wheel, "git": f"git+{release.repository.as_uri()}"}[way]
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", package)

    (tmp_path / "ops.txt").write_text("Add\nConv\n")
    (tmp_path / "kernels.cc").write_text("KERNEL(Add);\n")
    report = [tmp_path / "venv/bin/opcov", "report", "--declared=ops.txt"]
    report += ["--kernels=cpu=kernels.cc", "--macro=KERNEL(op)"]
    markdown = run(*report, cwd=tmp_path)
    assert markdown.startswith("# Operator coverage\n")
    assert "**50.0%** (1 of 2)" in markdown
    html = run(*report, "--format=html", cwd=tmp_path)
    assert '"Conv"' in html
    for name in ("style.css", "main.js"):
        lines = (source_root() / "tools/opcov/render/html/assets" / name).read_text("utf-8")
        assert max(lines.splitlines(), key=len).strip() in html
