"""The table that a test of `op_probes` leaves among its undeclared outputs."""

import os

from absl import logging

from opcov.families.bazel.build_events import TargetEvents
from opcov.families.bazel.linked_xml import local_path
from opcov.model.errors import InputError

NAME = "probes.csv"
BAZEL_FLAGS = ("--nozip_undeclared_test_outputs", r"--remote_download_regex=.*/probes\.csv")


def table_of(label: str, test: TargetEvents) -> bytes:
    """Joins the tables of a test's shards. One that did not run has none."""
    runs = test.configured.values()
    last = [tries[-1] for run in runs for tries in run.shards() if tries[-1].run == 1]
    paths = [local_path(each.xml).parent / "test.outputs" / NAME for each in last]
    if not (last or any(run.unbuilt for run in runs)):
        logging.warning("%s did not run here, so its probes are not in the report.", label)
        return b""
    if not last or any(each.status not in ("PASSED", "FLAKY") for each in last):
        problem = "failed"
    elif not all(map(os.path.isfile, paths)):
        problem = "left no table on this machine"
    else:
        first, *others = (path.read_bytes() for path in paths)
        return first + b"".join(table.partition(b"\n")[2] for table in others)
    remedy = "See its log. To do without it, leave it out with --test_tag_filters."
    raise InputError("bazel test", f"{label} {problem}, so its probes are not known", remedy)
