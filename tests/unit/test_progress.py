"""The status line. Each run reads a named pipe, so it lasts for as long as the test wants."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time

import pytest

from opcov.cli import progress

ERASE = b"\x1b[K"


class Terminal:
    def __init__(self):
        self.screen, self.device = pty.openpty()
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", 24, 40, 0, 0))

    def read(self, until=b""):
        """Returns what has been written, after waiting for some text."""
        shown = b""
        while select.select([self.screen], [], [], 0 if until in shown else 60)[0]:
            shown += os.read(self.screen, 4096)
        assert until in shown
        return shown


@pytest.fixture
def terminal():
    terminal = Terminal()
    yield terminal
    os.close(terminal.screen)
    os.close(terminal.device)


@pytest.fixture
def start(tmp_path):
    started = []

    def start(flag, name, stderr, term="xterm"):
        os.mkfifo(tmp_path / name)
        process = subprocess.Popen(
            [sys.executable, "-m", "opcov", "report", "--format=csv", flag, name],
            cwd=tmp_path,
            env={"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "TERM": term},
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()


def test_a_long_run_shows_a_line_and_erases_it(start, terminal, tmp_path):
    process = start("--kernels", "k.csv", terminal.device)
    shown = terminal.read(until=b" s] Reading k.csv\r")
    (tmp_path / "k.csv").write_text("op,backend\nAdd,cpu\n")
    out, _ = process.communicate()
    shown += terminal.read()
    assert b"Add,cpu,registered" in out
    assert ERASE not in out
    assert b"\n" not in shown
    assert shown.endswith(ERASE + b"\r")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("error.csv", "backend\ncpu\n"),
        (
            "warning.cc",
            "Table table[] = {BuildKernelCreateInfo<ONNX_OPERATOR_KERNEL_CLASS_NAME("
            "kCpuExecutionProvider, kOddDomain, 1, Add)>};",
        ),
    ],
)
def test_a_message_starts_on_an_erased_line(start, terminal, tmp_path, name, content):
    process = start("--kernels", name, terminal.device)
    shown = terminal.read(until=b"Reading")
    (tmp_path / name).write_text(content)
    process.communicate()
    before, place, _ = (shown + terminal.read()).partition(f"{name}:".encode())
    assert place
    assert before.removesuffix(b"WARNING: ").endswith(ERASE + b"\r")


def test_the_line_fits_the_terminal_and_a_name_stays_text(start, terminal):
    start("--kernels", "a\n\x1b[2J" + "x" * 100 + ".csv", terminal.device)
    line = terminal.read(until=b"x\r").removeprefix(ERASE).partition(b"\r")[0]
    assert b"Reading a??[2Jxx" in line
    assert len(line) == 39


@pytest.mark.parametrize("on_terminal", [False, True], ids=["pipe", "dumb terminal"])
def test_a_long_run_is_quiet_elsewhere(start, terminal, tmp_path, on_terminal):
    where = (terminal.device, "dumb") if on_terminal else (subprocess.PIPE, "xterm")
    process = start("--kernels", "k.csv", *where)
    with (tmp_path / "k.csv").open("w") as table:
        time.sleep(2 * progress._DELAY)
        table.write("op,backend\nAdd,cpu\n")
    out, err = process.communicate()
    assert b"Add,cpu,registered" in out
    assert not err
    assert not terminal.read()


def test_a_short_run_shows_nothing_and_does_not_wait(terminal, monkeypatch):
    monkeypatch.setattr(progress, "_DELAY", 3600)
    monkeypatch.setenv("TERM", "xterm")
    with open(terminal.device, "w", closefd=False) as stderr:
        monkeypatch.setattr(sys, "stderr", stderr)
        with progress.Status("Reading"):
            pass
    assert not terminal.read()
