"""Draws findings at random from the whole tree, and shows what is needed to judge each."""

import argparse
import pathlib
import random
import tempfile

from agreement.kernel_docs import report_of
from opcov.model import versions
from opcov.model.ops import OpKey
from opcov.render import findings


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the comparison's flags."""
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)


def run(flags: argparse.Namespace) -> int:
    """Prints each with its line of source, the op's schemas and the backend's ranges."""
    with tempfile.TemporaryDirectory() as folder:
        report = report_of(flags.tree, pathlib.Path(folder))
    rows = {OpKey.of(row.op): row for row in report.rows}
    count = min(flags.count, len(report.findings))
    print(f"{count} of {len(report.findings)} findings")
    for finding in random.Random(flags.seed).sample(list(report.findings), count):
        origin, row = finding.origins[0], rows[OpKey.of(finding.op)]
        [cell] = (cell for cell in row.cells if cell.backend == finding.backend)
        spans = sorted({versions.to_span(each.versions) for each in cell.registrations})
        schemas = (f"{each.since}{' (deprecated)' * each.deprecated}" for each in row.schemas)
        source = pathlib.Path(origin.file).read_bytes().splitlines()[origin.line - 1]
        print(f"\n{findings.line(finding)}\n  {' '.join(source.decode(errors='replace').split())}")
        print(f"  {OpKey.of(row.op)} schemas {', '.join(schemas)}; kernels {versions.spell(spans)}")
    return 0
