"""A resolver that starts from another's ops has more than its own file shows."""

import json
import re
from collections.abc import Sequence

from absl import logging

from opcov.plugin import Facts, InputError, Origin, Settings, place
from opcov.plugin.c import Code

_WHOLE = r"(?:Builtin\w{0,20}Op|AllOps)Resolver\w{0,40}"
_USE = re.compile(rf"\b(?:{_WHOLE}\b|(?:AddAll|ChainOpResolver)(?=\s*\())")
_CONSTRUCTOR = re.compile(rf"\b({_WHOLE})\s*::\s*\1\s*\(")
_REMEDY = "Give the source of that resolver too, for the same backend."


def note(facts: Facts, code: Code) -> None:
    """Tells the linker if a file takes ops from a resolver that it does not define."""
    if (use := _USE.search(code.text)) and not _CONSTRUCTOR.search(code.text):
        for backend in facts.backends_read:
            data = [backend, code.source.name, code.line(use.start()), use[0]]
            facts.deferred.add(linker="litert-borrowing", data=json.dumps(data).encode())


def link(facts: Facts, data: Sequence[bytes], _settings: Settings) -> None:
    """Leaves a backend's other ops unknown, unless some file that borrows nothing adds builtins."""
    uses = sorted(set(map(tuple, map(json.loads, data))))
    borrowers = {file for _, file, _, _ in uses}
    supplied = {
        each.backend.casefold()
        for each in facts.registrations
        if not each.custom and each.origin.file not in borrowers
    }
    inputs = {file: each for each in facts.inputs if each.role == "kernels" for file in each.files}
    for backend, file, line, name in uses:
        if backend.casefold() not in supplied and file in inputs:
            origin, problem = Origin(file=file, line=line), f"the ops of {name} are not known"
            logging.warning("%s", InputError(place(origin), problem, _REMEDY))
            inputs[file].omissions.add(
                problem=problem, remedy=_REMEDY, origin=origin, hides_registrations=True
            )
