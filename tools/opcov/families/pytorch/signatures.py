"""The schemas of ATen's ops, such as `add.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)`."""

import re
from typing import NamedTuple

_NAME = re.compile(r"(?:aten::)?((?:\w+::)?\w+(?:\.\w+)?)\s*(\(|$)", re.ASCII)
_END_OF_ARGUMENTS = re.compile(r"\)\s*->(?!\s*\*)")
_ANNOTATION = re.compile(r"\([^()]*\)")
_SHARED = re.compile(r"\w\(")
_DEFAULT = re.compile(r"""=\s*(?:\[[^][]*\]|"[^"]*"|'[^']*'|[^,]*)""")
_IN_PLACE = re.compile(r"__i(\w+)__|(\w*[^\W_])_|(\w+)_functional")
# A factory's out variant takes these from its output.
_TENSOR_OPTIONS = re.compile(
    r",ScalarType\??dtype,Layout\??layout,Device\??device,bool\??pin_memory"
)


class ParsedSchema(NamedTuple):
    """What a schema tells of its op.

    Attributes:
        signature: The name and the arguments that its functional, in-place and out variants share.
        is_out: It writes its results to arguments that follow the `*`.
        is_view: Its result shares the memory of an argument, which it does not change.
    """

    signature: str
    is_out: bool
    is_view: bool


def name_in(text: str, *, whole: bool) -> str:
    """Returns `name.overload`, or nothing if the text is not that or, if `whole`, a schema."""
    found = _NAME.match(text)
    if not found or (whole and not _END_OF_ARGUMENTS.search(text)):
        return ""
    return found[1].removesuffix(".default")


def parse(text: str) -> ParsedSchema:
    """Reads a schema that `name_in` accepts."""
    name = name_in(text, whole=False).partition(".")[0]
    if variant := _IN_PLACE.fullmatch(name):
        name = f"__{variant[1]}__" if variant[1] else variant[2] or variant[3]
    written, *returns = _END_OF_ARGUMENTS.split(text.partition("(")[2], maxsplit=1)
    marked = _ANNOTATION.sub(
        lambda found: "!" if "!" in found[0] else "", _DEFAULT.sub("", written)
    )
    positional, _, by_keyword = "".join(marked.split()).partition("*")
    kept = [positional.replace("!", ""), *(a for a in by_keyword.split(",") if "!" not in a)]
    arguments = _TENSOR_OPTIONS.sub("", "".join(f",{a.strip(',')}" for a in kept if a))
    is_view = any(_SHARED.search(each) and "!" not in each for each in returns)
    return ParsedSchema(f"{name}({arguments})", "!" in by_keyword, is_view)
