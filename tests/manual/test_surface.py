"""Whatever a release offered, every later one offers. The files in `releases` never change."""

import pytest

from tests.e2e.workspace import source_root
from tests.manual import surface

ROOT = source_root()
RELEASES = sorted(ROOT.glob("tests/manual/releases/*.txt"))


def required(lines):
    """Returns the attributes and flags that a user must give."""
    named = {line.partition(": ")[0] for line in lines if line.startswith(("starlark", "flag"))}
    optional = {line.partition(" is optional")[0] for line in lines if " is optional" in line}
    return {name for name in named - optional if " is " not in name and " takes " not in name}


def owner(name):
    return name.rpartition("." if name.startswith("starlark") else " ")[0]


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def pinned(request):
    return set(request.param.read_text("utf-8").splitlines())


def test_nothing_is_gone_or_changed(pinned):
    assert sorted(pinned - set(surface.lines(ROOT))) == []


def test_nothing_new_is_required(pinned):
    old = required(pinned)
    new = required(surface.lines(ROOT)) - old
    assert sorted(name for name in new if owner(name) in set(map(owner, old)) - {""}) == []
