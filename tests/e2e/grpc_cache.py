"""A real remote cache on loopback: BuildGrid, which speaks gRPC."""

import contextlib
import os
import pathlib
import socket
import subprocess
import sys
import time

import pytest

from tests.e2e.workspace import source_root, user_environment

_CONFIG = """
server:
  - !channel {{address: "127.0.0.1:{port}", insecure-mode: true}}
authorization: {{method: none}}
storages:
  - !lru-storage &storage {{size: 1G}}
caches:
  - !lru-action-cache &actions {{storage: *storage, max-cached-refs: 100000}}
instances:
  - name: ""
    services:
      - !action-cache {{cache: *actions}}
      - !cas {{storage: *storage}}
      - !bytestream {{storage: *storage}}
"""


@contextlib.contextmanager
def grpc_cache(folder):
    """Yields the server's process, and the flag that makes it Bazel's cache."""
    if sys.version_info < (3, 11) and not os.environ.get("CI"):
        pytest.skip("BuildGrid needs Python 3.11")
    python, environment = pathlib.Path(sys.executable).resolve(), user_environment()
    lock = source_root() / "tools/requirements/grpc_cache.txt"
    install = ["install", "--quiet", "--no-compile", "--no-deps", "--target", folder, "-r", lock]
    subprocess.run([python, "-m", "pip", *install], env=environment, check=True)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "config.yml").write_text(_CONFIG.format(port=port))
    command = [python, "-S", "-c", "from buildgrid.server.app import cli; cli()"]
    command += ["server", "start", "config.yml"]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            while not _is_listening(port):
                assert server.poll() is None, "BuildGrid did not start"
                time.sleep(0.1)
            yield server, f"--remote_cache=grpc://127.0.0.1:{port}"
        finally:
            server.terminate()


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
