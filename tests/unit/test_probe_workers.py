"""What a backend does to its process costs one probe. The probes here are a plug-in's."""

import csv
import io
import os
import pathlib
import signal
import subprocess
import sys
import time

import pytest

TOY = """
import functools, os, pathlib, signal, subprocess, sys, time
from opcov.plugin import Family, probes

def refuse():
    raise probes.RefusedError(probes.one_line("no kernel at 0x7f12 in /src/a.cc:3\\nmore"))

def fill():
    held = b"x" * 200_000_000
    time.sleep(60)

def linger():
    child = subprocess.Popen(["sleep", "60"])
    pathlib.Path(f"{os.getpid()} {child.pid}.pids").touch()
    time.sleep(60)

damaged = []
ACTS = {
    "abort": os.abort,
    "exit": lambda: os._exit(3),
    "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "hang": lambda: time.sleep(60),
    "fill": fill,
    "refuse": refuse,
    "wrong": lambda: 41,
    "noisy": lambda: print("noise") or os.write(2, b"noise") and 42,
    "damage": lambda: damaged.append(1) or 42,
    "victim": lambda: os.abort() if damaged else 42,
    "linger": linger,
}

class Probe:
    def __init__(self, op, number, act):
        self.heading = probes.ProbeHeading(f"{op}-{number}", "", op, "", "float", [act])
        self.run = ACTS.get(act, lambda: 42)

    def judge(self, answer):
        return probes.ProbeEnding(*["passed"] if answer == 42 else ["failed", "wrong answer"])

class Session:
    def __init__(self, target):
        self.acts = target.module(target.text).ACTS

    def batches(self):
        return [probes.Batch([op], op) for op in ("Add", "Mul", "Sub")]

    def probes(self, batch):
        acts = ["fine", *(self.acts if batch.key == "Mul" else []), "fine"]
        return [functools.partial(Probe, batch.key, *each) for each in enumerate(acts)]

FAMILY = Family(probers={"toy": probes.Prober("backend", ["act"], Session)})
"""
COMMAND = "probe", "toy", "--plugin=toy.py", "--backend=mine.py"


def plant(opcov, *acts):
    opcov.write("toy.py", TOY)
    opcov.write("mine.py", f"ACTS = {acts!r}")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("act", "outcome", "reason"),
    [
        ("abort", "failed", "crash: Aborted"),
        ("exit", "failed", "crash: the process exited with code 3"),
        ("killed", "failed", "out of memory: the system killed the process"),
        ("hang", "failed", "hang: no answer in 1 s"),
        ("fill", "failed", "out of memory: it took over 50 MB"),
        ("refuse", "refused", "no kernel at in"),
        ("wrong", "failed", "wrong answer"),
    ],
)
def test_a_fault_costs_one_probe(opcov, act, outcome, reason):
    plant(opcov, act)
    found = rows(opcov.ok(*COMMAND, f"--timeout={1 if act == 'hang' else 50}", "--memory=50"))
    assert len(found) == 7
    others = [(r["name"], r["outcome"], r["reason"]) for r in found if r["outcome"] != "passed"]
    assert others == [("Mul-1", outcome, reason)]


def test_a_probe_is_not_blamed_for_the_damage_of_an_earlier_one(opcov):
    plant(opcov, "damage", "victim")
    assert {row["outcome"] for row in rows(opcov.ok(*COMMAND))} == {"passed"}


def test_the_table_is_the_same_for_any_number_of_workers_and_shards(opcov):
    plant(opcov, "noisy", "abort", "wrong")
    whole = opcov.ok(*COMMAND, "--jobs=1")
    assert opcov.ok(*COMMAND, "--jobs=3") == whole
    parts = [row for n in range(1, 5) for row in rows(opcov.ok(*COMMAND, f"--shard={n}/4"))]
    assert sorted(parts, key=lambda row: row["name"]) == rows(whole)


def test_ops_are_chosen_and_the_backend_is_named(opcov):
    plant(opcov)
    found = rows(opcov.ok(*COMMAND[:-1], "--backend=npu=mine.py", "--op=sub"))
    assert [(row["backend"], row["name"]) for row in found] == [("npu", "Sub-0"), ("npu", "Sub-1")]
    assert "there is no op" in opcov.error(*COMMAND, "--op=Mull")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import no_such_runtime", "No module named 'no_such_runtime'"),
        ("import os; os.abort()", "it stopped before any probe (crash: Aborted)"),
    ],
)
def test_a_backend_that_cannot_be_imported_is_one_error(opcov, text, message):
    plant(opcov)
    opcov.write("mine.py", text)
    assert message in opcov.error(*COMMAND, "--output=out.csv")
    assert not os.path.exists("out.csv")


def is_running(pid):
    try:
        return ") Z " not in pathlib.Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 50
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process_and_no_file(opcov, stop):
    plant(opcov, "linger")
    process = subprocess.Popen(
        [sys.executable, "-m", "opcov", *COMMAND, "--output=out.csv"],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: any(pathlib.Path().glob("*.pids")))
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode
    (marker,) = pathlib.Path().glob("*.pids")
    wait_for(lambda: not any(map(is_running, marker.stem.split())))
    assert not list(pathlib.Path().glob("*out.csv*"))
