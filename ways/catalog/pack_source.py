"""The URL, ref, path and commit of a pack. They may come from a stranger's file, and go to git as data.

No message here repeats a URL, which may hold a token.
"""

import os
import re
from pathlib import Path, PurePosixPath

from ways.base.errors import WaysError

MAX_LENGTH = 2000
_HOST = r"(?:\w[\w.-]*|\[[0-9a-fA-F:.]+\])"
_WITH_SCHEME = re.compile(
    rf"(?P<scheme>https?|ssh|git)://(?:(?P<login>[^/\s]*)@)?(?P<host>{_HOST}(?::\d+)?)(?P<path>/[^\s?#]*)"
)
_LIKE_SCP = re.compile(rf"(?:\w[\w.+-]*@)?{_HOST}:(?!//)(?P<path>[^\s:-]\S*)")
_SSH_USER = re.compile(r"(\w[\w.+@-]*)?")
_NOT_IN_A_REF = re.compile(r"^[-+/.]|[\s~^:?*\[\\]|\.\.|@\{|//|[/.]$")
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_FILE = "file://"


def split(typed: str) -> tuple[str, str]:
    """`URL[@REF]` to the URL and the ref, which is empty for the default branch."""
    remote = _WITH_SCHEME.match(typed) or _LIKE_SCP.match(typed)
    start = remote.start("path") if remote else 0
    cuts = [found.start() for found in re.finditer(r"(?<=[^/])@", typed) if found.start() > start]
    if is_local(typed):  # a folder's name may hold an @
        existing = [cut for cut in (len(typed), *cuts) if os.path.exists(located(typed[:cut], Path.cwd()))]
        cuts = existing or cuts
    if not cuts:
        return typed, ""
    return typed[: cuts[0]], typed[cuts[0] + 1 :]


def is_local(url: str) -> bool:
    return url.startswith(f"{_FILE}/") or ":" not in url.partition("/")[0]


def public_url(url: str) -> str:
    """A URL that is safe to give to git, without what could be a secret. Over HTTP a user name can be one."""
    if not url or len(url) > MAX_LENGTH or url.startswith("-") or not url.isprintable():
        raise _not_a_url()
    if is_local(url) or _LIKE_SCP.fullmatch(url):
        return url
    found = _WITH_SCHEME.fullmatch(url)
    if not found:
        raise _not_a_url()
    user = ""
    if found["scheme"] == "ssh":
        user = (found["login"] or "").partition(":")[0]
    if not _SSH_USER.fullmatch(user):
        raise _not_a_url()
    login = f"{user}@" if user else ""
    return f"{found['scheme']}://{login}{found['host']}{found['path']}"


def _not_a_url() -> WaysError:
    return WaysError(
        "that is not a URL that a pack can have; "
        "use https://, http://, ssh://, git://, file://, USER@HOST:PATH or a folder's path"
    )


def located(url: str, base: Path) -> str:
    """A local repository's absolute path, or any other URL as it is."""
    if not is_local(url):
        return url
    if url.startswith(_FILE):
        from urllib.parse import unquote

        url = unquote(url.removeprefix(_FILE)).replace("\0", "")
    return os.path.normpath(base / os.path.expanduser(url))


def ref(text: str) -> str:
    if len(text) > MAX_LENGTH or not text.isprintable() or _NOT_IN_A_REF.search(text):
        raise WaysError("the ref is not the name of a branch, tag or commit; correct it")
    return text


def path(text: str) -> str:
    """A folder of a repository in one spelling: `.` for its top. Empty stays empty."""
    folder = PurePosixPath(text)
    if len(text) > MAX_LENGTH or not text.isprintable() or folder.is_absolute() or ".." in folder.parts:
        raise WaysError("the path must be a folder inside the repository; write it from the top, with no ..")
    return text and str(folder)


def is_commit(text: str) -> bool:
    return _COMMIT.fullmatch(text.lower()) is not None


def commit(text: str) -> str:
    if text and not is_commit(text):
        raise WaysError("the commit must be a full hash; remove that line and run `ways pack update`")
    return text.lower()
