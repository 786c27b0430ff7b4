"""The rules' attributes for the options that the roles and the formats state."""

import json
from collections.abc import Iterator
from typing import Any

from opcov.inputs.registry import built_in
from opcov.inputs.roles import ROLES
from opcov.model.options import Option

_TYPES = {str: "string", bool: "bool", int: "int", tuple: "string_list", dict: "string_dict"}


def starlark(notice: str) -> str:
    """Returns rules/private/options.bzl."""
    lines = [f'"""The attributes for each role\'s options.\n\n{notice}\n"""', ""]
    lines += ['visibility("//...")', "", "OPTIONS = {"]
    for kind, role in sorted({role.kind: role for role in ROLES.values()}.items()):
        lines.append(f'    "{kind}": {{')
        for _, option in sorted(built_in().options_of(role).items()):
            lines += (f"        {line}" for line in _attribute(option))
        lines.append("    },")
    return "\n".join([*lines, "}", ""])


def _attribute(option: Option[Any]) -> Iterator[str]:
    yield f'"{option.name}": attr.{_TYPES[type(option.default)]}('
    yield f"    doc = {json.dumps(option.doc)},"
    if option.choices and isinstance(option.default, str):
        yield f"    values = {json.dumps(['', *sorted(option.choices)])},"
    yield "),"
