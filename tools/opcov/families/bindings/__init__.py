"""An API as a struct of functions, and the bindings that call them."""

from opcov.plugin import (
    C_SUFFIXES,
    DEFINES,
    DOMAIN,
    UNDEFINES,
    Family,
    Format,
    Option,
    Unsupported,
    lazy,
)

STRUCT = Option(
    "struct", "The Rust, C or C++ struct whose members are the ops of an API.", "", metavar="NAME"
)
CALLS = Option[tuple[str, ...]](
    "calls",
    "The macros, accessors or variables through which a binding calls the struct.",
    (),
    flag="call",
    metavar="MACRO",
)


WRAPPERS = "api-wrappers"

FAMILY = Family(
    formats=[
        Format(
            "struct",
            ["declared"],
            [".rs", *C_SUFFIXES],
            lazy("opcov.families.bindings.api_struct"),
            lazy("opcov.families.bindings.api_struct", "recognizes"),
            [STRUCT, DOMAIN, DEFINES, UNDEFINES],
            when=STRUCT,
            doc="The members of an API struct",
        ),
        Format(
            "calls",
            ["used"],
            [".rs", *C_SUFFIXES],
            lazy("opcov.families.bindings.api_calls"),
            lazy("opcov.families.bindings.api_calls", "recognizes"),
            [STRUCT, CALLS, DOMAIN, DEFINES, UNDEFINES],
            doc="Rust, C or C++ that calls those members",
        ),
    ],
    unsupported=[
        Unsupported(
            f"{language} source",
            ["used"],
            suffixes.split(),
            "Only Rust, C and C++ are searched for calls. Read it as kernels, with a pattern.",
        )
        for language, suffixes in {
            "C#": ".cs",
            "Dart": ".dart",
            "Go": ".go",
            "Java or Kotlin": ".java .kt",
            "JavaScript or TypeScript": ".js .ts",
            "Julia": ".jl",
            "Objective-C": ".m",
            "Python": ".py .pyx",
            "Ruby": ".rb",
            "Swift": ".swift",
            "Zig": ".zig",
        }.items()
    ],
    linkers={WRAPPERS: lazy("opcov.families.bindings.wrappers", "link")},
)
