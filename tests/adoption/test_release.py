"""The release archive, and what the Bazel Central Registry is told of it."""

import hashlib
import json
import re
import tarfile

from tests.adoption.consumer import run
from tests.e2e.workspace import source_root


def read(name):
    return (source_root() / name).read_text("utf-8")


def version_in(name):
    return re.search(r'version = "(.+?)"', read(name))[1]


def test_another_clone_gives_the_same_archive(release, tmp_path):
    run("git", "clone", release.repository, tmp_path / "clone")
    run(tmp_path / "clone/tools/dev/release", "out", cwd=tmp_path, env={"TZ": "Asia/Tokyo"})
    again = (tmp_path / "out" / release.archive.name).read_bytes()
    assert hashlib.sha256(again).hexdigest() == release.sha256


def test_the_archive_is_what_the_registry_expects(release):
    template = read(".bcr/source.template.json").replace("{VERSION}", version_in("MODULE.bazel"))
    source = json.loads(template)
    assert source["url"].endswith("/" + release.archive.name)
    with tarfile.open(release.archive) as archive:
        names = {name.removeprefix(source["strip_prefix"] + "/") for name in archive.getnames()}
    assert {"LICENSE", "MODULE.bazel", "rules/defs.bzl"} <= names
    assert not {"examples", "tests", "tools/dev", "tools/offline"} & names
    assert json.loads(read(".bcr/metadata.template.json"))["versions"] == []


def test_there_is_one_version():
    files = ("MODULE.bazel", "pyproject.toml", "tests/consumers/bzlmod/MODULE.bazel")
    assert len(set(map(version_in, files))) == 1
