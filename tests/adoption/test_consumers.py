"""The rules, from another repository: by git_override on Bazel 9, and by archive on Bazel 7."""

import json
import re
import shutil
from itertools import filterfalse

import pytest

from tests.adoption.consumer import PYTHON, run
from tests.e2e.workspace import WORLDS, source_root
from tests.support import cells

in_both_worlds = pytest.mark.parametrize("consumer", WORLDS, indirect=True)

NO_HOST_PYTHON = "--repo_env=OPCOV_PYTHON=/no/such/python"
NO_INDEX = ["--repo_env=PIP_NO_INDEX=1", "--repo_env=PIP_FIND_LINKS="]
# What Bazel brings into any workspace that resolves a toolchain.
BAZELS_OWN = re.compile(
    "bazel_skylib|bazel_tools|host_platform|internal_platforms_do_not_use|local_config_.+"
    "|local_jdk|remote_?jdk.+|rules_java_builtin"
)
OUR_REPOSITORIES = {"opcov_python", "opcov_wheels"}
GATES = [f"//runtime:coverage_{gate}_test" for gate in ("fresh", "ratchet", "minimum")]


@pytest.fixture
def bazel(consumer):
    consumer.copy()
    return consumer.bazel


def check_report(bazel, *flags):
    bazel.ok("build", *flags, "//runtime:coverage_csv")
    found = cells(bazel.read("bazel-bin/runtime/coverage.csv"))
    assert {cell: row["state"] for cell, row in found.items()} == {
        ("Add", "cpu"): "passing",
        ("Add", "gpu"): "passing",
        ("Conv", "cpu"): "passing",
        ("Conv", "gpu"): "failing",
        ("DebugPrint", "cpu"): "waived",
        ("DebugPrint", "gpu"): "waived",
        ("Relu", "cpu"): "registered",
        ("Relu", "gpu"): "missing",
    }


def use_own_python(consumer, wheels):
    """Uses the variant that names an interpreter, in a stand-in for rules_python's repository."""
    bazel = consumer.bazel
    shutil.copytree(wheels, bazel.root / "third_party/wheels")
    bazel.write("third_party/BUILD.bazel", "")
    bazel.write(
        "host.bzl",
        "def _impl(rctx):\n"
        "    rctx.file('BUILD.bazel')\n"
        f"    rctx.symlink({json.dumps(str(PYTHON))}, 'python')\n"
        "host = repository_rule(_impl)\n",
    )
    load = "load('//:host.bzl', 'host')"
    if consumer.has_modules:
        load = "host = use_repo_rule('//:host.bzl', 'host')"
    common = consumer.snippet().replace("opcov_repositories()\n", "")
    consumer.set_up(
        f"{common}{load}\nhost(name = 'python_3_12_host')\n{consumer.snippet('own_python.')}"
    )


@in_both_worlds
def test_a_registered_toolchain_replaces_the_default(consumer, bazel, wheels):
    package = bazel.root / "toolchain"
    (package / "cpython/bin").mkdir(parents=True)
    (package / "cpython/bin/python3").symlink_to(PYTHON)
    install = ["install", "--no-index", "--target", package / "site", *wheels.iterdir()]
    run(PYTHON, "-m", "pip", *install)
    consumer.set_up('register_toolchains("//toolchain")\n' + consumer.snippet())
    check_report(bazel, NO_HOST_PYTHON, *NO_INDEX)


@in_both_worlds
def test_the_report_and_its_gates(bazel):
    check_report(bazel)
    failure = bazel.fails("test", "--test_output=errors", *GATES)
    for update in ("//runtime:coverage_update", "//runtime:coverage_baseline_update"):
        assert f"bazel run {update}" in failure
        bazel.ok("run", update)
    bazel.ok("test", "//runtime:all")
    assert bazel.read("runtime/operators.md") == bazel.read("bazel-bin/runtime/coverage.md")

    bazel.write(
        "runtime/kernels.cc", bazel.read("runtime/kernels.cc").replace("cpu, Relu", "gpu, Relu")
    )
    failure = bazel.fails("test", "--test_output=errors", *GATES)
    assert "runtime/operators.md is stale." in failure
    assert "Coverage fell below runtime/baseline.json." in failure
    assert "3 fail locally" in failure


@in_both_worlds
def test_nothing_of_our_development_leaks(consumer, bazel):
    presubmit = (source_root() / ".bcr/presubmit.yml").read_text("utf-8")
    bazel.ok("build", "//runtime:all", *re.findall(r'"(@rules_opcov//.+)"', presubmit))
    stand_ins = {folder.name for folder in (bazel.root / "tools/offline").iterdir()}
    fetched = set(consumer.fetched()) - stand_ins - {"python_3_12_host"}
    assert set(filterfalse(BAZELS_OWN.fullmatch, fetched)) == OUR_REPOSITORIES | {"rules_opcov"}
    if consumer.has_modules:
        # The stand-ins would hide a dependency on one of them, which this shows.
        mapping = bazel.ok("mod", "dump_repo_mapping", "rules_opcov+")
        visible = json.loads(re.search(r"^\{.*", mapping, re.MULTILINE)[0])
        assert set(visible) == {"bazel_tools", "opcov_python", "rules_opcov"}
    else:
        ours = 'attr(generator_function, "opcov_repositories", //external:*)'
        assert (
            set(re.findall("^//external:(.+)", bazel.ok("query", ours), re.M)) == OUR_REPOSITORIES
        )


@in_both_worlds
def test_own_interpreter_and_wheels_with_no_index(consumer, bazel, wheels):
    use_own_python(consumer, wheels)
    check_report(bazel, NO_HOST_PYTHON, *NO_INDEX)
    fetched = consumer.fetched()
    linked = (fetched["opcov_python"] / "python").readlink()
    assert linked.parent.name == fetched["python_3_12_host"].name

    wheel = next((bazel.root / "third_party/wheels").glob("absl_py*"))
    wheel.write_bytes(wheel.read_bytes() + b"\0")
    failure = bazel.fails("build", NO_HOST_PYTHON, *NO_INDEX, "//runtime:coverage")
    assert "DO NOT MATCH THE HASHES" in failure
    assert "//third_party:wheels must hold the locked wheels" in failure

    shutil.rmtree(wheel.parent)
    failure = bazel.fails("build", NO_HOST_PYTHON, *NO_INDEX, "//runtime:coverage")
    assert "//third_party:wheels, which is not a folder" in failure
    assert "pip download" in failure


@in_both_worlds
def test_an_interpreter_that_is_none_is_named(consumer, bazel, wheels):
    use_own_python(consumer, wheels)
    bazel.write(consumer.setup_file, bazel.read(consumer.setup_file).replace(":python", ":typo"))
    failure = bazel.fails("build", "//runtime:coverage")
    assert "python_3_12_host//:typo is not one" in failure
    assert "`interpreter` must name a file" in failure


@pytest.mark.parametrize("consumer", ["9.0.0"], indirect=True)
def test_vendored_under_any_pip_settings_and_then_built_with_no_index(bazel, tmp_path):
    settings = ["USER=1", "REQUIRE_VIRTUALENV=true", f"PREFIX={tmp_path}", f"ROOT={tmp_path}"]
    flags = ["--vendor_dir=vendor", *(f"--repo_env=PIP_{each}" for each in settings)]
    bazel.ok("clean", "--expunge")
    bazel.ok("vendor", *flags, "//runtime:coverage_csv")
    assert list(bazel.root.glob("vendor/*opcov_wheels/wheels/protobuf-*.whl"))
    assert not list(tmp_path.iterdir())

    # With this requirement, any download fails, even from a folder that pip.conf names.
    offline = [*NO_INDEX, "--repo_env=PIP_REQUIREMENT=/no/such/file"]
    bazel.ok("clean", "--expunge")
    check_report(bazel, *flags, *offline, f"--repo_env=OPCOV_PYTHON={PYTHON}")


@pytest.mark.parametrize("consumer", ["9.0.0"], indirect=True)
def test_a_second_tag_is_refused(consumer, bazel):
    extension = consumer.snippet("own_python.").partition("\n")[0]
    consumer.set_up(f"{consumer.snippet()}{extension}\nopcov.python()\nopcov.python()\n")
    assert "has 2 `opcov.python` tags" in bazel.fails("build", "//runtime:coverage")
