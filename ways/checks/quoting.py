"""A tool's command and settings as a finding may show them: with no password."""

import re
import shlex

from ways.checks.verbs import Use
from ways.checks.wording import code
from ways.shell.word import UNKNOWN

_SECRET_NAME = (
    r"(?i)(pass(word|wd|phrase)?|pwd|token|secrets?|creds|credentials?|auth|otp|connection.string"
    r"|secret.(string|binary)|(api|access|account|private|secret|_).?key(.id)?)$"
)
# Over HTTP the user's name is often a token. Go's addresses have no scheme.
_LOGIN = r"(https?://(?=[^/\s]*@)|://[^/:@\s]*:|^[\w.-]+:(?=\S*@tcp\())\S*@"
_HIDDEN = "***"


def is_secret(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, name[-40:]))


def command(use: Use) -> str:
    return code(" ".join(shlex.quote(word) if " " in word else word for word in words(use)))


def words(use: Use) -> list[str]:
    shown = []
    for before, word in zip(("", *use.words), use.words, strict=False):
        name = word.partition("=")[0]
        if _takes_secret(before, use) and not word.startswith("--"):
            shown.append(_HIDDEN)
        elif "=" in word and _takes_secret(name, use):
            shown.append(f"{name}={_HIDDEN}")
        elif word[:2] in use.table.secret and word[2:]:
            shown.append(word[:2] + _HIDDEN)
        else:
            shown.append(masked(word))
    return shown


def _takes_secret(word: str, use: Use) -> bool:
    is_named_so = word.startswith("-") and "=" not in word and is_secret(word)
    return word in use.table.secret or (is_named_so and word not in use.table.flags)


def masked(text: str) -> str:
    """Hides the password of an address, and the value in `NAME=value` if it may be a secret."""

    def setting(found: re.Match[str]) -> str:
        return f"{found[1]}{found[2]}{_HIDDEN}" if is_secret(found[1]) else found[0]

    text = re.sub(_LOGIN, rf"\1{_HIDDEN}@", text[:1000].replace(UNKNOWN, "..."))
    text = re.sub(r"^([A-Z][A-Z0-9_]*=).+", rf"\1{_HIDDEN}", text, flags=re.DOTALL)
    return re.sub(r"""\b(\w+)(=|": *)(?!\w+=)("[^"]*"|'[^']*'|[^\s&;,?]+)""", setting, text)
