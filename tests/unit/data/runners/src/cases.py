"""Cases for pytest to end in each of its ways."""

import itertools
import unittest

import pytest

TRIES = itertools.count(1)


@pytest.mark.flaky(reruns=2)
def test_abs():
    assert next(TRIES) == 3


@pytest.mark.flaky(reruns=2)
def test_neg():
    raise ValueError(f"wrong sign in {__file__}")


@pytest.mark.xfail(reason="no kernel yet")
def test_sin():
    raise NotImplementedError


@pytest.mark.xfail(reason="no kernel yet", strict=True)
def test_cos():
    pass


@pytest.mark.xfail(reason="it crashes", run=False)
def test_tan():
    pass


class Old(unittest.TestCase):
    @unittest.expectedFailure
    def test_exp(self):
        pass


def test_log():
    raise KeyboardInterrupt
