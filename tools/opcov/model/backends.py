"""The names of backends, as people list them."""

import functools
import re

# A separator within parentheses is part of a name, as in `GPU (A100, fp16)`.
_NAME = re.compile(r"(?:\([^()]*\)|[^,;|])+")


@functools.lru_cache(maxsize=2**10)
def backends_in(text: str) -> tuple[str, ...]:
    """Returns the backends that a text names. `cpu, gpu` and `{CPU | CUDA}` each name two."""
    names = _NAME.findall(text)
    if len(names) > 1:
        names = [name.strip().strip("{}[]\"' ") for name in names]
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))
