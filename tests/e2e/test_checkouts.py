"""The real report, built in other checkouts: the same bytes, and shared through a remote cache."""

import os
import shutil
import socket
import subprocess
import time

import pytest

from tests.e2e.workspace import checkout, workspace
from tests.support import data

TARGETS = [f"//docs:coverage{suffix}" for suffix in ("", "_json", "_csv", "_html")]

NGINX = """
daemon off;
master_process off;
pid {folder}/pid;
events {{}}
http {{
  access_log off;
  {temporary}
  server {{
    listen 127.0.0.1:{port};
    root {folder}/store;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 0;
  }}
}}
"""


@pytest.fixture
def cache(tmp_path):
    """Yields nginx, serving WebDAV on loopback, and the flag that makes it Bazel's cache."""
    nginx = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    if not nginx and not os.environ.get("CI"):
        pytest.skip("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kinds = "client_body proxy fastcgi uwsgi scgi".split()
    temporary = " ".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
    config = tmp_path / "nginx.conf"
    config.write_text(NGINX.format(folder=tmp_path, port=port, temporary=temporary))
    with subprocess.Popen([nginx, "-e", tmp_path / "nginx.log", "-c", config]) as server:
        while server.poll() is None and not (tmp_path / "pid").exists():
            time.sleep(0.05)
        yield server, f"--remote_cache=http://127.0.0.1:{port}"
        server.terminate()


def assert_same_reports(ws):
    for ours in data("REPORTS"):
        theirs = (ws.root / "bazel-bin/docs" / ours.name).read_bytes()
        assert theirs == ours.read_bytes(), ours.name


def test_bazel_7_with_workspace_gives_the_same_bytes_in_a_sandbox(tmp_path):
    with workspace(checkout(tmp_path / "old"), "7.7.1") as ws:
        spawns = ws.spawns(*TARGETS)
        assert_same_reports(ws)
        assert {spawn["runner"].endswith("-sandbox") for spawn in spawns} == {True}
        assert ws.spawns(*TARGETS) == []


def test_a_second_checkout_gets_every_action_from_the_cache(tmp_path, cache):
    server, remote = cache
    with workspace(checkout(tmp_path / "first")) as first:
        ran = first.spawns(remote, *TARGETS)
        assert not any(spawn.get("cacheHit") for spawn in ran)

    with workspace(checkout(tmp_path / "deeper" / "second checkout")) as second:
        for download in ("--remote_download_minimal", "--remote_download_toplevel"):
            second.ok("clean")
            hits = [spawn.get("cacheHit") for spawn in second.spawns(remote, download, *TARGETS)]
            assert hits == [True] * len(ran)
        assert_same_reports(second)

        server.terminate()
        server.wait()
        second.ok("clean")
        second.ok("build", remote, "--remote_retries=0", *TARGETS)
        assert_same_reports(second)
