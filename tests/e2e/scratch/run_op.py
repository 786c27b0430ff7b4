"""Tests the op that its argument names. Neg has a bug."""

import sys

KERNELS = {"Add": lambda x: x + x, "Mul": lambda x: x * x, "Neg": lambda x: x}
EXPECTED = {"Add": 6, "Mul": 9, "Neg": -3}

assert KERNELS[sys.argv[1]](3) == EXPECTED[sys.argv[1]]
