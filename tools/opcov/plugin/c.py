"""Reading C, C++ and the languages that look like them."""

from opcov.syntax.c import formulas, languages, tokens
from opcov.syntax.c.calls import Call, CallFinder
from opcov.syntax.c.formulas import Context, conditions
from opcov.syntax.c.lexing import (
    Code,
    CodeError,
    arguments_at,
    closings,
    mask,
    split_arguments,
    to_bytes,
    unmask,
)
from opcov.syntax.c.preprocessor import LiveCode, Preprocessor, Stretch
from opcov.syntax.c.tokens import Token, is_name

__all__ = [
    "Call",
    "CallFinder",
    "Code",
    "CodeError",
    "Context",
    "LiveCode",
    "Preprocessor",
    "Stretch",
    "Token",
    "arguments_at",
    "closings",
    "conditions",
    "formulas",
    "is_name",
    "languages",
    "mask",
    "split_arguments",
    "to_bytes",
    "tokens",
    "unmask",
]
