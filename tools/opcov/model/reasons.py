"""Why a case failed or was skipped, as one short line that is the same on every machine."""

import posixpath
import re

from opcov.model.errors import without_controls
from opcov.model.masking import masked, without_colours

MAX_REASON = 300
# How much of a runner's message is looked at.
MAX_MESSAGE = 2000

_ROOT = r"(?:file:/+|[A-Za-z]:[\\/]|\\\\|/|~[\\/]|(?:\.\.[\\/])+)"
_PATH = re.compile(
    # In quotes, a path can hold spaces. So can a folder with more of the path after it.
    rf"""(?<=['"]){_ROOT}[^'"\n]+(?=['"])"""
    r"""|[A-Za-z]:\\(?:[\w.+@~()-]+(?: [\w.()-]+){0,2}\\+)+[\w.+@~-]*"""
    rf"""|(?:(?<![\w./\\>)\]])|(?<=\s-[A-Za-z])){_ROOT}(?!/)"""
    r"""(?:[\w.+@~-]+(?: [A-Z(][\w.)]*)*[\\/]+)+[\w.+@~-]*"""
    r"""|~[\\/]+[\w.+@~-]*"""
)
_ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{9,}\b")
_FILE_NAME = re.compile(r"[^.]+\.\w+.*")
# Exporters name a model's nodes like paths, as in `/encoder/layer.0/Add_1`.
_NODE = re.compile(r"/(?!(?:home|Users|tmp|usr|var|opt|root|mnt|private)/)[\w./]*/[A-Z]\w*")
_BEFORE_NODE = re.compile(r"(?i)(?:name|node)\W{1,3}\Z")


def cleaned(message: str) -> str:
    """Returns a message on one short line, with no secret, address or absolute path."""
    text = masked(without_colours(message[:MAX_MESSAGE]))
    text = without_controls(" ".join(_ADDRESS.sub("0x…", _PATH.sub(_file_name, text)).split()))
    return text if len(text) <= MAX_REASON else text[: MAX_REASON - 1] + "…"


def _file_name(path: re.Match[str]) -> str:
    """A folder's name can be a user's, or that of one run."""
    before = path.string[max(path.start() - 8, 0) : path.start()]
    if _NODE.fullmatch(path[0]) and _BEFORE_NODE.search(before):
        return path[0]
    name = posixpath.basename(path[0].replace("\\", "/"))
    return name if _FILE_NAME.fullmatch(name) else "…"


class Reasons:
    """Numbers the distinct reasons of a report, from 1. No reason is 0."""

    def __init__(self) -> None:
        self._by_message = {"": 0}
        self._numbers = {"": 0}

    def __call__(self, message: str) -> int:
        if message not in self._by_message:
            number = self._numbers.setdefault(cleaned(message), len(self._numbers))
            self._by_message[message] = number
        return self._by_message[message]

    def texts(self) -> list[str]:
        """Returns them in the order of their numbers."""
        return list(self._numbers)[1:]
