"""Which waivers match a cell."""

import collections
import fnmatch
import re
from collections.abc import Sequence

from opcov.model.names import backends_in
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Waiver


class Waivers:
    """All the waivers. Those that spell out one op are found by its name.

    Attributes:
        all: The waivers, in a fixed order.
    """

    def __init__(self, waivers: Sequence[Waiver], default_domain: str) -> None:
        self.all, self._default_domain = waivers, default_domain
        self._by_op: dict[str, list[int]] = collections.defaultdict(list)
        for index, waiver in enumerate(waivers):
            self._by_op[waiver.op].append(index)
        self._globs = {
            op: re.compile(fnmatch.translate(op)) for op in self._by_op if set(op) & set("*?[")
        }

    def of(self, op: OpKey) -> list[Waiver]:
        """Returns the waivers that match an op on some backend."""
        written = [glob for glob, pattern in self._globs.items() if pattern.match(op.name)]
        if op.name not in self._globs:
            written.append(op.name)
        named = (self.all[i] for i in sorted(i for w in written for i in self._by_op.get(w, ())))
        domain = op.domain or self._default_domain
        return [waiver for waiver in named if fnmatch.fnmatchcase(domain, waiver.domain or "*")]


def waives(waiver: Waiver, backend: str) -> bool:
    """Tells whether a waiver applies to a backend."""
    globs = backends_in(waiver.backend.casefold()) or ["*"]
    return any(fnmatch.fnmatchcase(backend.casefold(), glob) for glob in globs)
