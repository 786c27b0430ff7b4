"""Takes secrets and home folders out of a text, so that it can be published."""

import functools
import os
import re
import string
from collections.abc import Callable

MASK = "…"
# Short pieces of text, without one of which there is nothing to mask.
Cues = frozenset[str]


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
    r"""(?:b?\\?(?P<quote>["'])(?P<quoted>(?:(?!\\?(?P=quote))(?:\\.|.)){1,4000})"""
    rf"|(?P<bare>{_BARE}))"
)
_ASSIGNED = (
    rf"""(?P<key>{_KEY})(?P<joint>\\?["']?\]?\s*(?:=>|==?|:(?!:))\s*|\\?["'],\s*| +){_VALUE}"""
)
# What follows `password` in a sentence that does not give one.
_SENTENCE = (
    "a an and are at auth authentication by can cannot changed check does empty expired failed "
    "field file for from given has in incorrect invalid is length may mismatch missing must needed "
    "not of on or prompt provided rejected required reset set should supplied the to too was will "
    "with wrong"
)
# The rest of a command up to a flag, and a flag's value, on a command line or in a list of words.
_UP_TO_FLAG = r"""\b[^\n;|&]{0,200}?[\s"']"""
_FLAG_VALUE = rf"""(?:["'],)?[ =]?(?!-|[0-9]{{1,5}}[:\s]){_VALUE}"""
# Tokens of a language or of a language model.
_NO_SECRET = r"(?i)(?:\b(?:un)?expected|(?<![a-z])(?:bos|eos|pad|unk|sep|cls|mask|next|per))[ _]\Z"

_PATH_START = r"(?:(?<![\w./\\>)\]~…@])|(?<=\s-[A-Za-z])|(?<=\\[nt]))"
_USER = r"[\w.+@$-]+(?:(?: [\w.()-]+){1,2}(?=[\\/]))?"
_HOME = (
    # Only a few characters can start a path, and looking for those first is much faster.
    rf"(?=[/.]|file:|.:){_PATH_START}"
    r"(?:(?:(?:(?<=:)//+|file:|(?:\.\./)*\.\.)?(?:/[\w.+@-]+){0,8}?/(?:home|Users)/"
    rf"|[A-Za-z]:[\\/]+(?i:users)[\\/]+){_USER}"
    r"|(?:file://)?(?:/root%s)(?![\w.-]))"
)
# pytest and Bazel name a folder after the user.
_NAMED_FOLDER = r"([\\/](?:pytest-of-|_bazel_))[\w.@-]+"
# XML cannot hold the escape character, so pytest spells it out.
_COLOUR = r"(?:\x1b|#x1B)\[[0-9;]*[A-Za-z]"

# A pattern is tried only on a text that has one of its cues, which are spelled as `_folded` does.
_HOME_CUES = "home/ users/ =users= /root pytest-of- _bazel_"
# Each secret is the last group of its pattern.
_SECRETS = (
    ("key-----", r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.+?(?=-----END|\Z))"),
    # A URL's user and password, even if the password has a slash or the text is cut within it.
    ("://", r"""://([^\s/"'<>]+(?=@)|[^\s/:"'<>[]*:(?![0-9]+\b)[^\s"'<>]{1,200}?(?=@|\Z))"""),
    ("://", r"://hooks\.slack\.com/services/([\w/]+)"),
    ("key= auth= sig= signature=", rf"(?i)[?&](?:key|auth|sig|[\w-]*signature)=({_BARE})"),
    (
        "authorization= cookie=",
        r"""(?i)(?:authorization|cookie)\\?["']?\s*[:=,]\s*b?\\?["']?"""
        r"""(?:(?:basic|bearer|token) )?([^\s"'\\\]][^\n"'\\\]]*)""",
    ),
    ("bearer=", rf"(?i)bearer[ +:=]+(?!tokens?\b|auth)({_BARE})"),
    ("=-u= --user=", r"""\s(?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)"""),
    # Most commands mean something else by `-p`.
    (
        "mysql mariadb mongo sshpass login= =-u= --user",
        rf"""(?:\b(?:mysql|mariadb|mongo|sshpass|login)\w*|(?<=[\s"'])(?:-u|--user(?:name)?))"""
        rf"{_UP_TO_FLAG}-p{_FLAG_VALUE}",
    ),
    ("redis-cli", rf"redis-cli{_UP_TO_FLAG}(?:-a|--pass){_FLAG_VALUE}"),
    ("sqlcmd ipmitool zip=-", rf"(?:sqlcmd|ipmitool|zip(?= -)){_UP_TO_FLAG}-P{_FLAG_VALUE}"),
    # A compiler has passes too.
    ("pass=", rf"""(?i)\b(?:user(?:name)?|login)\b.{{1,80}}?\bpass["']?\s*[:=]\s*{_VALUE}"""),
    (
        "sword= sswd= sphrase= identified=by",
        r"(?i)(?<![\w-])(?:pass(?:word|wd|phrase)(?: is| was)?|identified by(?! (?!['\"]))):? "
        rf"(?!(?:{_SENTENCE.replace(' ', '|')})\b|[-=:(]){_VALUE}",
    ),
    ("auth=", rf"""(?i)auth(?:=|\b)\(["'][^"']*["'], ?(?=b?["']){_VALUE}"""),
    ("=tcp= =unix=", r"[\w.-]{1,64}:([^\s:]{1,200})(?=@(?:tcp|unix)\()"),
    ("token= key= sword= wd= sphrase= secret=", rf"(?:{_KEY})>([^<>]{{1,4000}})(?=</)"),
    # The tokens that their issuers make easy to recognize.
    (
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- hf_ sk- xox akia aiza eyj",
        # Words, as in `hf_AlbertForMaskedLM`, are the name of a model.
        r"(?<![A-Za-z0-9])(?!hf_(?:[A-Z][a-z]{2,}){3,}[A-Z]{0,3}(?![A-Za-z0-9]))"
        r"((?:gh[pousr]_|hf_|AKIA)[A-Za-z0-9]{16,}|github_pat_\w{16,}"
        r"|(?:glpat-|sk-|xox[a-z]-|AIza)[\w-]{20,}|eyJ[\w-]{8,}\.[\w.-]{8,})",
    ),
    ("token= key= sword= wd= pass= sphrase= secret= credential auth= _pat=", _ASSIGNED),
)
_CUES = frozenset(" ".join((_HOME_CUES, *(cues for cues, _ in _SECRETS))).split())
_FOLDING = bytes(
    ord(char.lower() if char.isascii() and (char.isalnum() or char in "/_-") else "=")
    for char in map(chr, range(256))
)


# A pattern is compiled when it is first needed, which in most runs is never.
_compiled: Callable[[str], re.Pattern[str]] = functools.cache(re.compile)


def cues_in(text: str | bytes, among: Cues | None = None) -> Cues:
    """Returns the signs that a text may need masking, or just those `among` some.

    The text can be a serialized message, with binary data between its strings.
    """
    if among is None:
        among = _CUES | {_folded(_own_home())[1:-1]} - {""}
    return frozenset(filter(_folded(text).__contains__, among))


def masked(text: str, among: Cues | None = None, suffix: str = "") -> str:
    """Returns a text with `MASK` for each secret, and `~` for each home folder.

    Args:
        text: Any text.
        among: The cues of a larger text that this is part of, to spare looking for the others.
        suffix: It follows each `MASK` and `~`, to keep this text apart from others.
    """
    if not (cues := cues_in(text, among)):
        return text
    return without_homes(_without_secrets(text, cues, suffix), suffix)


def masked_value(key: str, value: str, among: Cues | None = None, suffix: str = "") -> str:
    """Does the same for a property or a column, whose key may say that the value is a secret."""
    found = key and _compiled(_PROPERTY).search(key)
    if found and _is_secret(key[: found.start()], found[0], value):
        return _mask(value, suffix)
    return masked(value, among, suffix)


def without_colours(text: str) -> str:
    """Takes out a terminal's colour codes, which can stand between a key and its value."""
    return _compiled(_COLOUR).sub("", text)


def without_secrets(text: str) -> str:
    """Masks only the secrets."""
    return _without_secrets(text, cues_in(text))


def without_credentials(url: str) -> str:
    """Returns a link that still leads there, for a reader who has credentials of their own."""
    return without_secrets(url).replace(f"://{MASK}@", "://")


def without_homes(text: str, suffix: str = "") -> str:
    """Masks only the home folders: those in the usual places, and this user's wherever it is."""
    text = _homes(_own_home()).sub(f"~{suffix}", text)
    return _compiled(_NAMED_FOLDER).sub(lambda found: found[1] + MASK + suffix, text)


def _without_secrets(text: str, cues: Cues, suffix: str = "") -> str:
    for pattern in _patterns_for(cues):
        pieces: list[str] = []
        done = at = 0
        while found := pattern.search(text, at):
            if found.re.pattern == _ASSIGNED and not _assigns_secret(found):
                at = found.end("key")
                continue
            start, end = found.span(found.lastindex or 0)
            pieces += text[done:start], _mask(text[start:end], suffix)
            done = at = end
        text = "".join(pieces) + text[done:]
    return text


@functools.cache
def _patterns_for(cues: Cues) -> list[re.Pattern[str]]:
    return [re.compile(pattern) for own, pattern in _SECRETS if cues.intersection(own.split())]


@functools.cache
def _homes(own: str) -> re.Pattern[str]:
    return re.compile(_HOME % (f"|{re.escape(own)}" if own else ""))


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


def _mask(secret: str, suffix: str) -> str:
    return secret if secret.startswith(MASK) else MASK + suffix


def _own_home() -> str:
    """One such as `/tmp` is no person's."""
    home = os.environ.get("HOME", "").rstrip("/")
    return home if home.startswith("/") and home.count("/") > 1 else ""


def _folded(text: str | bytes) -> str:
    """Returns text in lower case, with `=` at each end and for all signs but `/`, `_` and `-`."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    # A Bazel label starts with two slashes too, so the colon of a URL is kept.
    url = "://" if b"://" in data else ""
    return f"={data.translate(_FOLDING).decode()}={url}"
