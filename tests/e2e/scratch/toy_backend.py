import os

from kernels import KERNELS


def compute(op, x, y):
    if op == os.environ.get("ABORT_ON"):
        os.abort()
    return KERNELS[op](x, y)
