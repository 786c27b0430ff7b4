"""Parses native_functions.yaml as PyTorch's own generator does."""

import pathlib
import sys

from torchgen import gen

path = pathlib.Path(sys.argv[1])
print(len(gen.parse_native_yaml(str(path), str(path.with_name("tags.yaml"))).native_functions))
