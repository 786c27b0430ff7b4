"""Any source code, as its user describes it: by an enum, macros, places or a pattern."""

from typing import Any

from opcov.plugin import (
    ANY_SUFFIX,
    C_SUFFIXES,
    DEFINES,
    DOMAIN,
    DOMAIN_CONSTANTS,
    OPEN_END,
    UNDEFINES,
    Family,
    Format,
    Option,
    check_regex,
    lazy,
)

ENUM = Option(
    "enum",
    "The enum whose members are the ops: in C, C++, FlatBuffers or protobuf, or a Python class.",
    "",
    metavar="NAME",
)
MACROS = Option[tuple[str, ...]](
    "macros",
    "Registration macros with their arguments named, such as `MY_KERNEL(op, _, start, end)`, or "
    "the presets `caffe2`, `tensorflow` and `tflite`.",
    (),
    flag="macro",
    metavar="MACRO",
)
PATTERN = Option(
    "pattern",
    "A regex that matches one registration, with a group named `op`, and optionally `domain`, "
    "`backend`, `start`, `end`, `types` and `note`.",
    "",
    metavar="REGEX",
    check=check_regex,
)
# The same for declarations. They have flags of their own, so that one command can have both.
_DECLARING_MACROS = Option[tuple[str, ...]](
    MACROS.name,
    "Macros that declare an op, with their arguments named, such as `DEFINE_OP(op, version, ...)`.",
    (),
    flag="declared-macro",
    metavar="MACRO",
)
_DECLARING_PATTERN = Option(
    PATTERN.name,
    "A regex that matches one declaration, with a group named `op`, and optionally `domain` and "
    "`start`.",
    "",
    flag="declared-pattern",
    metavar="REGEX",
    check=check_regex,
)
_NOTING_PATTERN = Option(
    PATTERN.name,
    "A regex that matches one note, with groups named `op` and `note`, and optionally `domain` and "
    "`backend`.",
    "",
    flag="notes-pattern",
    metavar="REGEX",
    check=check_regex,
)
PLACES = "arms", "calls", "compared", "decorated", "decorator", "items", "keys", "later"


def _check_selector(text: str) -> None:
    words = text.split()
    if len(words) < 2 or words[0].lower() not in PLACES:
        raise ValueError(f"{text!r} is not one of {', '.join(PLACES)} and then a name")


SELECT = Option[tuple[str, ...]](
    "select",
    "The places in which ops' names stand, such as `keys CONVERTERS`, `arms op_type` or "
    "`decorator register`.",
    (),
    metavar="'PLACE NAME'",
    check=_check_selector,
)
COMMENTS = Option("comments", "Apply the pattern to the whole text, comments included.", False)
MIN_OPSET = Option(
    "min_opset",
    "The oldest opset that the backend takes. A pattern's range that starts earlier starts here.",
    0,
    metavar="N",
)

LINKER = "mentions"

_OTHER_CODE = ".rs", ".py", ".js", ".mjs", ".ts", ".tsx", ".java", ".go"
_OF_CODE = DOMAIN, DEFINES, UNDEFINES, DOMAIN_CONSTANTS


def _by_pattern(role: str, *options: Option[Any]) -> Format:
    return Format(
        "pattern",
        [role],
        [ANY_SUFFIX],
        lazy("opcov.families.source.pattern"),
        lazy("opcov.families.source.pattern", "recognizes"),
        [*options, COMMENTS, *_OF_CODE],
        when=options[0],
        doc="Each match of your regex",
    )


def _by_macros(role: str, *options: Option[Any]) -> Format:
    return Format(
        "macro",
        [role],
        [*C_SUFFIXES, *_OTHER_CODE],
        lazy("opcov.families.source.user_macros"),
        lazy("opcov.families.source.user_macros", "recognizes"),
        [*options, *_OF_CODE],
        when=options[0],
        doc="Each call of your macros",
    )


FAMILY = Family(
    formats=[
        Format(
            "enum",
            ["declared"],
            [*C_SUFFIXES, ".fbs", ".proto", ".py", ".pyi"],
            lazy("opcov.families.source.enums"),
            lazy("opcov.families.source.enums", "recognizes"),
            [ENUM, DOMAIN, DEFINES, UNDEFINES],
            when=ENUM,
            doc="The members of an enum",
        ),
        _by_pattern("declared", _DECLARING_PATTERN),
        _by_pattern("kernels", PATTERN, OPEN_END, MIN_OPSET),
        _by_pattern("notes", _NOTING_PATTERN),
        _by_macros("declared", _DECLARING_MACROS),
        _by_macros("kernels", MACROS, OPEN_END),
        Format(
            "select",
            ["kernels"],
            [*C_SUFFIXES, *_OTHER_CODE],
            lazy("opcov.families.source.selection"),
            lazy("opcov.families.source.selection", "recognizes"),
            [SELECT, *_OF_CODE],
            when=SELECT,
            advises=lazy("opcov.families.source.selection", "advises"),
            doc="Each name in the places that you select",
        ),
    ],
    linkers={
        "enum": lazy("opcov.plugin.enums", "link"),
        LINKER: lazy("opcov.families.source.mentions", "link"),
    },
)
