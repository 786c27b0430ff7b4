"""Copies a run's results out of Bazel's output tree, to be read anywhere and at any time."""

import json
import os
import pathlib
import re
import tempfile
from collections.abc import Sequence

from opcov.families.bazel import build_events
from opcov.families.bazel.linked_xml import LinkedXml, XmlFile
from opcov.inputs.description import source_for
from opcov.model import writing
from opcov.model.errors import InputError
from opcov.model.masker import Masker
from opcov.model.masking import masked
from opcov.observe import probe_tables
from opcov.observe.masked_xml import masked_xml
from opcov.syntax.labels import label_path, namesakes

EVENTS, LOGS = "events.json", "testlogs"
ELSEWHERE = "Choose another --output-dir."

# Bazel's own events start with one that is called `started`.
_OUR_EVENTS = rb'\{"id": \{"targetConfigured": '
_OUR_XML = re.compile(r"(?:test|attempt_[0-9]+)\.xml")
_LAST_EVENT = {"id": {"buildFinished": {}}, "lastMessage": True}


def refuse_foreign(folder: pathlib.Path) -> None:
    """Refuses a folder in which `save` would replace what it did not write."""
    events, logs = folder / EVENTS, folder / LOGS
    writing.refuse_foreign(events, _OUR_EVENTS, ELSEWHERE)
    if os.path.isfile(logs):
        raise writing.foreign(logs, ELSEWHERE)
    for parent, _, names in os.walk(logs):
        for name in names:
            if name != probe_tables.NAME and not (events.exists() and _OUR_XML.fullmatch(name)):
                raise writing.foreign(pathlib.Path(parent, name), ELSEWHERE)


def save(
    events: pathlib.Path,
    folder: pathlib.Path,
    listed: set[str],
    probing: set[str],
    *,
    by_pattern: bool,
) -> None:
    """Puts the verdicts in a folder, as `events.json`, and each test's XML, in `testlogs`.

    What was there is replaced only once all is copied. A listed test that Bazel was asked for,
    by name or `by_pattern`, and says nothing of, as under a tag filter, is saved as skipped. Of a
    test in `probing`, just the table is saved.
    """
    source = source_for(events)
    try:
        tests, filtered = build_events.run(source)
    except InputError as error:
        remedy = (
            "See Bazel's own message above. If it misses a test of a saved list, that list is "
            "stale: run the NAME_update of its `op_tests`."
        )
        # The file is a temporary one, which the user never sees.
        raise InputError("bazel test", error.problem, remedy) from error
    tables = {
        label: probe_tables.table_of(label, tests.pop(label, build_events.TargetEvents()))
        for label in sorted(probing)
    }
    asked = {label for label in listed if not by_pattern or label.startswith(filtered)}
    for label in asked - tests.keys() - namesakes(asked, tests).keys():
        tests[label] = build_events.TargetEvents()
        tests[label].configured[0, ""].aborted.add("SKIPPED")
    linked = LinkedXml(source)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
            logs = pathlib.Path(scratch, LOGS)
            logs.mkdir()
            for label, test in tests.items():
                test.tags = [masked(tag) for tag in test.tags]
                unread = len(linked.unread)
                _copy(list(linked.shards(label, test)), logs / label_path(label))
                test.lost_xml = len(linked.unread) - unread
            for label in filter(tables.get, tables):
                writing.write(tables[label], logs / label_path(label) / probe_tables.NAME)
            kept = [e for each in sorted(tests) for e in build_events.essentials(each, tests[each])]
            if kept or not probing:
                writing.write_lines(map(json.dumps, [*kept, _LAST_EVENT]), folder / EVENTS)
            else:
                (folder / EVENTS).unlink(missing_ok=True)
            if (folder / LOGS).exists():
                (folder / LOGS).rename(logs.with_name("replaced"))
            logs.rename(folder / LOGS)
    except OSError as error:
        raise InputError(str(folder), f"cannot save the results: {error}", ELSEWHERE) from error
    linked.warn("If the test passed, the run is incomplete.")


def _copy(shards: Sequence[Sequence[XmlFile]], folder: pathlib.Path) -> None:
    """Lays a test's XML out as Bazel does."""
    masker = Masker()
    for number, (*earlier, last) in enumerate(shards, 1):
        own = folder / f"run_{number}_of_{len(shards)}" if len(shards) > 1 else folder
        names = {f"test_attempts/attempt_{n}.xml": xml for n, xml in enumerate(earlier, 1)}
        for name, xml in (names | {"test.xml": last}).items():
            (own / name).parent.mkdir(parents=True, exist_ok=True)
            (own / name).write_bytes(masked_xml(xml.path.read_bytes(), masker))
