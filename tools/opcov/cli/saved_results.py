"""Copies a run's results out of Bazel's output tree, to be read anywhere and at any time."""

import json
import os
import pathlib
import shutil

from opcov.cli import output
from opcov.families.bazel import build_events
from opcov.inputs.description import source_for
from opcov.model.errors import InputError
from opcov.syntax.labels import label_path

_LAST_EVENT = '{"id": {"buildFinished": {}}, "lastMessage": true}'


def save(events: pathlib.Path, folder: pathlib.Path, asked: set[str]) -> None:
    """Replaces a folder by the verdicts, as `events.json`, and each test's XML, in `testlogs`.

    A test that Bazel was asked for and says nothing of, as under a tag filter, is saved as skipped.
    """
    source = source_for(events)
    tests = build_events.tests(source)
    try:
        shutil.rmtree(folder / "testlogs", ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        for label, test in tests.items():
            logs = [a.xml for a in test.last_attempts() if os.path.isfile(a.xml)]
            for number, log in enumerate(logs, 1):
                copy = folder / "testlogs" / label_path(label)
                copy /= f"run_{number}_of_{len(logs)}" if len(logs) > 1 else ""
                copy.mkdir(parents=True)
                shutil.copyfile(log, copy / "test.xml")
    except OSError as error:
        raise InputError(
            str(folder), f"cannot save the results: {error}", "Choose another --output-dir."
        ) from error
    skipped = (
        {"id": {"targetCompleted": {"label": label}}, "aborted": {"reason": "SKIPPED"}}
        for label in asked - tests.keys()
    )
    kept = sorted(map(json.dumps, (*build_events.essentials(source), *skipped)))
    output.write_lines([*kept, _LAST_EVENT], folder / "events.json")
