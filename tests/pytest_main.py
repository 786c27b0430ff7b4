"""The main of every `pytest_test`: tells pytest what Bazel's environment asks for."""

import os
import sys

import pytest

os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = os.environ["TEST_TMPDIR"] + "/hypothesis"
sys.exit(
    pytest.main(
        [
            "-pno:cacheprovider",
            f"--junitxml={os.environ['XML_OUTPUT_FILE']}",
            f"-k{os.environ.get('TESTBRIDGE_TEST_ONLY', ' ')}",
            *sys.argv[1:],
        ]
    )
)
