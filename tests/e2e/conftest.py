import os

import pytest

from tests.e2e.workspace import checkout, workspace
from tests.support import opcov

__all__ = ["opcov"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A copy of the checkout, whose Bazel server the tests share."""
    root = checkout(tmp_path_factory.mktemp("rules") / "ws")
    with workspace(root, os.environ["BAZEL_UNDER_TEST"]) as scratch:
        scratch.serve_observe()
        yield scratch
