"""Writes the operators that the installed Caffe2 registers as an op list, for `opcov --declared`.

It needs only Caffe2 and Python 3.6 or later, so copy it to wherever those are installed:

    python caffe2_operators.py operators.csv
"""

import argparse
import csv
import importlib
import pathlib


def main() -> None:
    """Writes the list."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=pathlib.Path)
    output = parser.parse_args().output
    try:
        workspace = importlib.import_module("caffe2.python.workspace")
    except ImportError as error:
        parser.error(f"cannot import Caffe2 ({error}). Run this with the Python that has it.")

    rows = []
    for name in sorted(set(workspace.RegisteredOperators())):
        schema = workspace.C.OpSchema.get(name)
        private = schema is not None and schema.private
        rows.append([name, str(private).lower(), str(schema is None).lower()])
    with output.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["op", "private", "schemaless"])
        writer.writerows(rows)


if __name__ == "__main__":
    main()
