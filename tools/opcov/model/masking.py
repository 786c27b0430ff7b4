"""Takes secrets and home folders out of a text, so that it can be published."""

import functools
import os
import re
import string
import zlib
from collections.abc import Iterable, Sequence

MASK = "…"

# The quick test. With `_folded` text, each pattern below can match only where one of these is.
_CUES = b"""
    token= key= key----- sword= wd= pass= sphrase= secret= credential auth= _pat= authorization=
    bearer= cookie= sig= signature= =// =-u= --user= home/ users/ =users= /root -of- _bazel_
    ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat- hf_ sk- xox akia aiza eyj
""".split()
_FOLDING = bytes(
    ord(char.lower() if char.isascii() and (char.isalnum() or char in "/_-") else "=")
    for char in map(chr, range(256))
)

_KEY = (
    r"(?i:token|passw(?:or)?d|passphrase|secret|credentials?|(?<![a-z])pwd"
    r"|(?:api|access|secret|private|account|auth|license|subscription)[-_ ]?key)"
    r"|(?<=[A-Z]_)(?:KEY|PASS|PAT|AUTH)"
)
# The keys of properties reach us in lower case.
_PROPERTY = rf"(?:{_KEY}|(?i:authorization|cookie|(?<=_)(?:pat|auth)|(?<=db_)pass))\Z"
# A value ends at the next parameter, as in `,dtype=` or `__op__`, and before a closing bracket.
_BARE = r"""(?:(?![,;]\w+=|__[a-z_]+__|\\["'])[^\s&"'<>\]])+(?<![,;.)}])"""
_VALUE = (
    r"""(?:b?\\?(?P<quote>["'])(?P<quoted>(?:(?!\\?(?P=quote))(?:\\.|.))+)"""
    rf"|(?P<bare>{_BARE}))"
)
# Each has the secret in its last group.
_SECRETS = (
    r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.+?(?=-----END|\Z))",
    # A URL's user and password, even if the password has a slash or the text is cut within it.
    r"""://([^\s/"'<>]+(?=@)|[^\s/:"'<>[]*:(?![0-9]+\b)[^\s"'<>]{1,200}?(?=@|\Z))""",
    r"://hooks\.slack\.com/services/([\w/]+)",
    rf"(?i)[?&](?:key|auth|sig|[\w-]*signature)=({_BARE})",
    r"""(?i)(?:authorization|cookie)\\?["']?\s*[:=,]\s*b?\\?["']?"""
    r"""(?:(?:basic|bearer|token) )?([^\s"'\\\]][^\n"'\\\]]*)""",
    rf"(?i)bearer[ +:=]+(?!tokens?\b|auth)({_BARE})",
    r"""\s(?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)""",
    # The tokens that their issuers make easy to recognize.
    r"(?<![A-Za-z0-9])((?:gh[pousr]_|hf_|AKIA)[A-Za-z0-9]{16,}|github_pat_\w{16,}"
    r"|(?:glpat-|sk-|xox[a-z]-|AIza)[\w-]{20,}|eyJ[\w-]{8,}\.[\w.-]{8,})",
)
_ASSIGNED = (
    rf"""(?P<key>{_KEY})(?P<joint>\\?["']?\]?\s*(?:=>|==?|:(?!:))\s*|\\?["'],\s*| +){_VALUE}"""
)
# Tokens of a language or of a language model.
_NO_SECRET = r"(?i)(?:\b(?:un)?expected|(?<![a-z])(?:bos|eos|pad|unk|sep|cls|mask|next|per))[ _]\Z"

_PATH_START = r"(?:(?<![\w./\\>)\]~…@])|(?<=\s-[A-Za-z])|(?<=\\[nt]))"
_USER = r"[\w.+@$-]+(?:(?: [\w.()-]+){1,2}(?=[\\/]))?"
_HOME = (
    rf"{_PATH_START}(?:(?:(?<=:)//+|file:|(?:\.\./)*\.\.)?(?:/[\w.+@-]+){{0,8}}?/(?:home|Users)/"
    rf"|[A-Za-z]:[\\/]+(?i:users)[\\/]+){_USER}"
    rf"|{_PATH_START}(?:file://)?(?:/root%s)(?![\w.-])"
)
# pytest and Bazel name a folder after the user.
_NAMED_FOLDER = r"(?<=[\\/])(pytest-of-|_bazel_)[\w.@-]+"
# A fingerprint of a shorter secret would help to guess it.
_LONG_SECRET = 12
# XML cannot hold the escape character, so pytest spells it out.
_COLOUR = r"(?:\x1b|#x1B)\[[0-9;]*[A-Za-z]"


def cues_in(data: bytes, among: Iterable[bytes] | None = None) -> Sequence[bytes]:
    """Returns the signs that some text needs masking. With none, it surely does not.

    Args:
        data: The text, which may have binary data between its parts.
        among: The signs to look for, if the text is part of a larger one that has only those.
    """
    folded = _folded(data)
    if among is None:
        own = _own_home()
        among = (*_CUES, _folded(own.encode(errors="replace"))[1:-1]) if own else _CUES
    return [cue for cue in among if cue in folded]


def masked(text: str, number: int | None = None) -> str:
    """Returns a text with `MASK` for each secret, and `~` for each home folder.

    Args:
        text: Any text.
        number: Give it for a name, which must stay apart from other names. A long secret then
            leaves four digits of its hash. Any number but 1 follows each `MASK` and `~`.
    """
    if not cues_in(text.encode(errors="replace")):
        return text
    return without_homes(without_secrets(without_colours(text), number), _suffix(number))


def masked_value(key: str, value: str, number: int | None = None) -> str:
    """Does the same for a property or a column, whose key may say that the value is a secret."""
    found = _compiled(_PROPERTY).search(key)
    if found and _is_secret(key[: found.start()], found[0], value):
        return _mask(value, number)
    return masked(value, number)


def without_colours(text: str) -> str:
    """Takes out a terminal's colour codes, which can stand between a key and its value."""
    return _compiled(_COLOUR).sub("", text)


def without_secrets(text: str, number: int | None = None) -> str:
    """Masks only the secrets."""

    def hide(found: re.Match[str]) -> str:
        start, end = found.span(found.lastindex or 0)
        return (
            text[found.start() : start] + _mask(text[start:end], number) + text[end : found.end()]
        )

    if not cues_in(text.encode(errors="replace")):
        return text
    for pattern in _SECRETS:
        text = _compiled(pattern).sub(hide, text)
    at = 0
    while found := _compiled(_ASSIGNED).search(text, at):
        at = found.end("key")
        if _assigns_secret(found):
            done = text[: found.start()] + hide(found)
            text, at = done + text[found.end() :], len(done)
    return text


def without_homes(text: str, suffix: str = "") -> str:
    """Masks only the home folders: those in the usual places, and this user's wherever it is."""
    own = _own_home()
    text = _compiled(_HOME % (f"|{re.escape(own)}" if own else "")).sub(f"~{suffix}", text)
    return _compiled(_NAMED_FOLDER).sub(rf"\g<1>{MASK}{suffix}", text)


def _assigns_secret(found: re.Match[str]) -> bool:
    before = found.string[max(found.start() - 40, 0) : found.start()]
    start_of_word = before.rstrip(f"{string.ascii_letters}{string.digits}_-.")
    joint = found["joint"]
    # A space joins only a flag to its value, and a comma only two strings.
    if joint.isspace() and not before.startswith("-", len(start_of_word)):
        return False
    if "," in joint and not found["quote"]:
        return False
    # `//lib/token:all` is a Bazel label.
    if joint == ":" and start_of_word.endswith("/"):
        return False
    return _is_secret(before, found["key"], found["quoted"] or found["bare"])


def _is_secret(before: str, key: str, value: str) -> bool:
    if not value or value.startswith("--") or (key.lower() == "pwd" and value.startswith("/")):
        return False
    if key.lower() == "token":
        is_slight = len(value) < 4 or (value.isdigit() and len(value) < 7)
        return not (is_slight or _compiled(_NO_SECRET).search(before))
    return True


def _mask(secret: str, number: int | None) -> str:
    if secret.startswith(MASK):
        return secret
    if number is None or len(secret) < _LONG_SECRET:
        return MASK + _suffix(number)
    return f"{MASK}{zlib.crc32(secret.encode(errors='replace')) & 0xFFFF:04x}{_suffix(number)}"


def _suffix(number: int | None) -> str:
    return "" if number in (None, 1) else str(number)


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Few runs need any of the patterns."""
    return re.compile(pattern)


def _own_home() -> str:
    """One such as `/tmp` is no person's."""
    home = os.environ.get("HOME", "").rstrip("/")
    return home if home.startswith("/") and home.count("/") > 1 else ""


def _folded(data: bytes) -> bytes:
    """Returns text in lower case, with `=` at each end and for all signs but `/`, `_` and `-`."""
    return b"=%b=" % data.translate(_FOLDING)
