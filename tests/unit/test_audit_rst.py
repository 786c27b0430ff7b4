"""`opcov audit` of reStructuredText."""

import re

import pytest

GRID = """\
Operators
=========

+--------------+-----------+
| Op           | CPU       |
+==============+===========+
| Group of ops             |
+--------------+-----------+
| :ref:`Add    | |yes|     |
| <add>`       |           |
+--------------+-----------+
| ``Exp`` [1]_ | No, not   |
+--------------+ yet       |
| Svd          |           |
+--------------+-----------+

.. |yes| replace:: ✅
.. [1] Soon.
"""
SIMPLE = """\
=== ===
Op  CPU
=== ===
Add yes
Exp no
Svd no
=== ===
"""
LIST = """\
.. tab-item:: Ops
   :sync: ops

   .. list-table:: Op support
      :header-rows: 1

      * - Op
        - CPU
      * - `Add <https://example.com>`_
        - ✅
      * - Exp
        - ❌
      * - Svd
        - ❌
"""
CSV = """\
.. csv-table::
   :header: Op, CPU

   Add, yes
   Exp, no
   Svd, no
"""


@pytest.fixture
def audit(opcov):
    opcov.write("ops.txt", "Add\nExp\nSvd\n")
    opcov.write("k.csv", "op\nAdd\nSvd\n")
    opcov.ok("report", "--declared=ops.txt", "--kernels=cpu=k.csv", "--output=r.json")
    return lambda text: opcov("audit", opcov.write("t.rst", text), "--report=r.json")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("text", [GRID, SIMPLE, LIST, CSV])
def test_each_kind_of_table_is_read(audit, text, newline):
    line = next(number for number, each in enumerate(text.split("\n"), 1) if "Svd" in each)
    ended = audit(text.replace("\n", newline))
    assert ended.code == 1
    assert re.findall(r"^t\.rst:(\d+): ([\w-]+): (\w+)", ended.out, re.MULTILINE) == [
        (str(line), "false-claim", "Svd")
    ]
    assert "3 rows, 3 cells of CPU against cpu" in ended.out


def test_false_claims_come_first(audit):
    ended = audit(SIMPLE.replace("Exp no", "Old no"))
    kinds = re.findall(r"^t\.rst:\d+: ([\w-]+):", ended.out, re.MULTILINE)
    assert kinds == ["false-claim", "absent-op", "stale-row"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Only prose.\n", "no reStructuredText table"),
        (SIMPLE + "\n" + GRID.replace("| Svd          |", "| Svd |"), "cannot be read"),
        (SIMPLE + "\n.. csv-table::\n   :file: k.csv\n", "cannot be read"),
        (" " * 2**20 + "x", "limit of 1 MiB"),
    ],
    ids=["none", "malformed", "elsewhere", "large"],
)
def test_a_table_that_cannot_be_read_is_refused(audit, text, problem):
    ended = audit(text)
    assert (ended.code, ended.out) == (2, "")
    assert problem in ended.err
