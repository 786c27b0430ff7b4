"""What a call of TensorFlow's macros says beyond its op and its device."""

import re

from opcov.families.tensorflow import TENSORFLOW, fallback
from opcov.plugin import Facts, Options, excerpt
from opcov.plugin.c import Call, Code, unmask

_CONSTRAINT = re.compile(r" ?(?:template )?TypeConstraint ?(?:<(.+?)> ?)?\(([^()]*)\) ?(?:,|$)")
_LABEL = re.compile(r'\.\s*Label\s*\((?!\s*""\s*\))([^()]*)')
_ENUMERATOR = re.compile(r"(?:\w*::)*DT_([A-Z0-9_]+)")


class KernelBuilderCalls:
    """Reads the constraints of each call, as the `reader` of a preset does."""

    def __init__(self, code: Code, options: Options) -> None:
        self._source, self._backend = code.source, options.backend
        self._devices: set[str] = set()

    def fields(self, call: Call, described: dict[str, str] | None) -> dict[str, str] | None:
        """Adds the types, under the names of their attributes, to what a description found."""
        if not described:
            return described
        device = described.get("backend", "").lower()
        self._devices.add(device)
        if device == fallback.DEFAULT != self._backend.lower():
            described["fallback"] = device
        if label := _LABEL.search(unmask(call.arguments or "")):
            # `finish` knows such a registration by this.
            described["call"] = f"Label({label[1].strip()})"
        if call.name.endswith("_BUILDER"):
            return _constraints(" ".join((call.arguments or "").split())) | described
        # The element-wise ops have one attribute.
        return described | ({"types": f"T={described['types']}"} if described.get("types") else {})

    def finish(self, facts: Facts) -> None:
        """Tells the linker of the file's devices, and takes out the kernels that have a label.

        TensorFlow picks such a kernel only for a node that asks for its label.
        """
        facts.conventions.append(TENSORFLOW)
        for index in reversed(range(len(facts.registrations))):
            if (kernel := facts.registrations[index]).call:
                problem = f"only a node that asks for {excerpt(kernel.call)} gets this kernel"
                self._source.omit(kernel.origin.line, problem, intended=True)
                del facts.registrations[index]
        facts.deferred.append(fallback.sighting(self._backend, self._devices))


def _constraints(arguments: str) -> dict[str, str]:
    """Reads `TypeConstraint<float>("T")` and `TypeConstraint("T", {DT_FLOAT, DT_HALF})`."""
    slots, unread = {}, ""
    for link in (link for link in arguments.split(".") if "TypeConstraint" in link):
        found = _CONSTRAINT.match(link)
        attribute, _, listed = unmask(found[2]).partition(",") if found else ("", "", "")
        enumerators = [_ENUMERATOR.fullmatch(e.strip()) for e in listed.strip("{}, ").split(",")]
        if found and (found[1] or all(enumerators)):
            name = re.sub(r"\W", "", attribute) or "_"
            slots[name] = found[1] or "|".join(each[1].lower() for each in enumerators if each)
        else:
            unread = f"{excerpt(unmask(link))} does not spell out its types"
    types = ", ".join(f"{name}={allowed}" for name, allowed in slots.items())
    return {"types": types, "types_unknown": unread}
