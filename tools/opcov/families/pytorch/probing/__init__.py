"""PyTorch's own OpInfo samples in every dtype, on a device against the CPU."""

from opcov.plugin import library

library("torch", "torch", "opcov probe torch")
library("expecttest", "expecttest", "opcov probe torch")
