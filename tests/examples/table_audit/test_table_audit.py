"""A `table_audit_test` of a wrong table fails, and names lines of the workspace's file."""

import subprocess

from tests.support import data


def test_a_wrong_table_fails():
    ended = subprocess.run(data("WRONG"), capture_output=True, text=True)
    assert ended.returncode == 1, ended.stderr
    assert ended.stdout.startswith(
        "tests/examples/table_audit/table.md:3: false-claim: add has 'no'"
    )
    assert "1 false claim, 2 absent ops, 2 stale rows" in ended.stdout
