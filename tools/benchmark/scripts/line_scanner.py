"""Reads kernel tables line by line, blind to comments and macros: OUTPUT.json FILE..."""

import json
import pathlib
import sys

registrations = []
for name in sys.argv[2:]:
    entry, first_line = "", 0
    for number, line in enumerate(pathlib.Path(name).read_text(encoding="utf-8").splitlines(), 1):
        line = line.strip()
        if line.startswith("BuildKernelCreateInfo<ONNX_OPERATOR_"):
            entry, first_line = line, number
        elif entry:
            entry += line
        if entry.endswith(">,"):
            macro, _, inside = entry.removesuffix(")>,").partition("(")
            provider, domain, start, *rest, op = (part.strip() for part in inside.split(","))
            end = int(rest.pop(0)) if "VERSIONED" in macro else None
            registrations.append(
                {
                    "op": op,
                    "domain": domain,
                    "provider": provider,
                    "start": int(start),
                    "end": end,
                    "types": rest,
                    "file": name,
                    "line": first_line,
                }
            )
            entry = ""
pathlib.Path(sys.argv[1]).write_text(json.dumps(registrations), encoding="utf-8")
