"""Text from a command or a project, made fit for a finding: short, and with no secret."""

import os
import re
from collections.abc import Collection
from itertools import islice

from ways.base import screen
from ways.shell.word import UNKNOWN

SECRET = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY|(AKIA|ASIA)[0-9A-Z]{16}|AIza[0-9A-Za-z_-]{35}"
    r"|(gh[pousr]|github_pat|npm|[sr]k_live)_[0-9A-Za-z_]{22}"
    r"|(glpat|xox[abps]|sk-ant|sk-proj)-[0-9A-Za-z_-]{20}"
    r"|://[^/:@ ]{1,100}:[^/@ $<{]{8,200}@[0-9a-z-]+\.[a-z]"
    r"""|(secret|SECRET|token|TOKEN|password|PASSWORD|api_?[kK]ey|API_KEY)"""
    r"""["']? *[:=] *["'][0-9A-Za-z/+]{24}"""
)
# A .pem file is as often a public certificate, so its content decides.
_SECRET_FILE = re.compile(
    r"""(?xi) \.env(\..*)? | .*\.(env | key | p12 | pfx | jks | keystore | tfstate)
    | id_(rsa | dsa | ecdsa | ed25519).* | \.netrc | \.pypirc | \.pgpass | kubeconfig | credentials
    | (credentials | secrets? | service.?account.*)\.(json | ya?ml | toml)"""
)
_SAMPLE_NAME = re.compile(r"(?i)example|sample|template|\.dist$|\.pub$")
_SECRET_NAME = (
    r"(?i)(pass(word|wd|phrase)?|pwd|token|secrets?|creds|credentials?|auth|otp|connection.string"
    r"|secret.(string|binary)|(api|access|account|private|secret|_).?key(.id)?)$"
)
# Over HTTP the user's name is often a token. Go's addresses have no scheme.
_LOGIN = r"(https?://(?=[^/\s]*@)|://[^/:@\s]*:|^[\w.-]+:(?=\S*@tcp\())\S*@"
HIDDEN = "***"
_LONGEST = 160


def is_named_like_a_secret(path: str) -> bool:
    name = os.path.basename(path)
    return bool(_SECRET_FILE.fullmatch(name)) and not _SAMPLE_NAME.search(name)


def is_secret(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, name[-40:]))


def masked(text: str) -> str:
    """Hides the password of an address, and the value in `NAME=value` if it may be a secret."""

    def setting(found: re.Match[str]) -> str:
        return f"{found[1]}{found[2]}{HIDDEN}" if is_secret(found[1]) else found[0]

    text = re.sub(_LOGIN, rf"\1{HIDDEN}@", text[:1000].replace(UNKNOWN, "..."))
    text = re.sub(r"^([A-Z][A-Z0-9_]*=).+", rf"\1{HIDDEN}", text, flags=re.DOTALL)
    return re.sub(r"""\b(\w+)(=|": *)(?!\w+=)("[^"]*"|'[^']*'|[^\s&;,?]+)""", setting, text)


def code(text: str) -> str:
    """One short code span."""
    if SECRET.search(text[: 4 * _LONGEST]):
        return "`hidden: looks like a secret`"
    shown = screen.line(text[:_LONGEST]).replace("`", "")
    return f"`{shown}...`" if text[_LONGEST:] else f"`{shown}`"


def listed(names: Collection[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(code, islice(names, most))) + more
