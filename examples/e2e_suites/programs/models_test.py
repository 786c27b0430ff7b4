import sys

from backends import expect, rounded, total


def compound(periods, rate):
    value = 1
    for _ in range(periods):
        value = rounded(value * (1 + rate))
    return value


MODELS = {
    "Linear": lambda: expect(total([0.5 * 2, 0.25 * 4]), 2),
    # In half precision, 1.0001 is 1.
    "Compound": lambda: expect(compound(1000, 1e-4), 1.0001**1000),
    "ScratchIdentity": lambda: expect(rounded(1), 1),
}

MODELS[sys.argv[2]]()
