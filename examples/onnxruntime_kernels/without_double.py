"""Prints a registration file, with a placeholder for each entry that is only for doubles."""

import sys

from opcov import kernels

for piece in kernels.split(sys.argv[1]):
    if isinstance(piece, kernels.Entry) and all("double" in k.types for k in piece.kernels):
        sys.stdout.buffer.write(b"BuildKernelCreateInfo<void>")
    else:
        sys.stdout.buffer.write(piece.data)
