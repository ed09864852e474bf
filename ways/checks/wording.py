"""Text from a command or a project, made fit for a finding."""

import os
import re
from collections.abc import Collection
from itertools import islice

from ways.base import screen

SECRET = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY|(AKIA|ASIA)[0-9A-Z]{16}|AIza[0-9A-Za-z_-]{35}"
    r"|(gh[pousr]|github_pat|npm|[sr]k_live)_[0-9A-Za-z_]{22}"
    r"|(glpat|xox[abps]|sk-ant|sk-proj)-[0-9A-Za-z_-]{20}"
    r"|://[^/:@ ]{1,100}:[^/@ $<{]{8,200}@[0-9a-z-]+\.[a-z]"
    r"""|(secret|SECRET|token|TOKEN|password|PASSWORD|api_?[kK]ey|API_KEY)"""
    r"""["']? *[:=] *["'][0-9A-Za-z/+]{24}"""
)
# A .pem file is as often a public certificate, so its content decides.
_SECRET_NAME = re.compile(
    r"""(?xi) \.env(\..*)? | .*\.(env | key | p12 | pfx | jks | keystore | tfstate)
    | id_(rsa | dsa | ecdsa | ed25519).* | \.netrc | \.pypirc | \.pgpass | kubeconfig | credentials
    | (credentials | secrets? | service.?account.*)\.(json | ya?ml | toml)"""
)
_SAMPLE_NAME = re.compile(r"(?i)example|sample|template|\.dist$|\.pub$")
_LONGEST = 160


def is_named_like_a_secret(path: str) -> bool:
    name = os.path.basename(path)
    return bool(_SECRET_NAME.fullmatch(name)) and not _SAMPLE_NAME.search(name)


def code(text: str) -> str:
    """One short code span."""
    if SECRET.search(text[: 4 * _LONGEST]):
        return "`hidden: looks like a secret`"
    shown = screen.line(text[:_LONGEST]).replace("`", "")
    return f"`{shown}...`" if text[_LONGEST:] else f"`{shown}`"


def listed(names: Collection[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(code, islice(names, most))) + more
