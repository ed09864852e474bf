"""A view of a repository: a folder with links to its data, no hooks, and a config that we write.

A view is named after what it holds and never changes, so every process can share it. See ADR 7.
"""

import errno
import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ways.base import places
from ways.link import private_folder

MOST_VIEWS = 200

# None of these can name a program.
_ALLOWED = re.compile(
    r"core\.(repositoryformatversion|filemode|symlinks|ignorecase|precomposeunicode|autocrlf|eol|abbrev)"
    r"|core\.(trustctime|checkstat|excludesfile|attributesfile|sparsecheckout|sparsecheckoutcone)"
    r"|extensions\.(objectformat|refstorage)|index\.sparse|user\.(name|email)|mailmap\.(file|blob)"
    r"|diff\.(algorithm|context|renames|noprefix|mnemonicprefix)|push\.default|remote\.pushdefault"
    r'|branch\.[^"\\]+\.(remote|pushremote|merge)|remote\.[^"\\]+\.(url|fetch|push|mirror|gh-resolved)'
)
_RENAMED = {"submodule.recurse": "noted.submodule.recurse"}  # for us to read, and not for git to obey
_OWN_SETTINGS = "[core]\nquotePath = false\n[diff]\nignoreSubmodules = dirty\n"
_LOGIN = re.compile(r"(?<=://).*@")
_SHARED = ("objects", "refs", "packed-refs", "reftable", "logs", "info", "shallow", "worktrees")
# A git that git starts would leave the view, so it finds this first. It calls every submodule clean.
_INNER_GIT = '#!/bin/sh\n[ "$1" = status ]\n'
_LINKS_THAT_A_LOCK_FOLLOWS = 5
_REFUSED = (errno.EACCES, errno.EPERM, errno.EROFS)

Contents = dict[str, str | Path]  # by name, a file's text or a link's target


def of_repository(git_dir: Path, common_dir: Path, settings: Iterable[tuple[str, str]]) -> Contents:
    links: Contents = {name: common_dir / name for name in _SHARED}
    return links | _read_only_index(git_dir) | {"config": _config(settings)}


def of_no_repository() -> Contents:
    """A whole repository with nothing in it."""
    return {"HEAD": "ref: refs/heads/main\n", "objects/.keep": "", "refs/.keep": "", "config": _OWN_SETTINGS}


def _config(settings: Iterable[tuple[str, str]]) -> str:
    text = _OWN_SETTINGS
    for key, value in settings:
        if "\n" in value or not (key in _RENAMED or _ALLOWED.fullmatch(key)):
            continue
        if value.startswith("http"):
            value = _LOGIN.sub("", value)
        value = value.replace("\\", "\\\\").replace('"', '\\"')
        group, _, name = _RENAMED.get(key, key).rpartition(".")
        section, _, subsection = group.partition(".")
        heading = f'{section} "{subsection}"' if subsection else section
        text += f'[{heading}]\n{name} = "{value}"\n'
    return text


def _read_only_index(git_dir: Path) -> Contents:
    """`git diff` rewrites the index unless it is locked. Git follows only so many links to find the lock."""
    last = _LINKS_THAT_A_LOCK_FOLLOWS
    chain: Contents = {f"index{at or ''}": Path(f"index{at + 1}") for at in range(last)}
    return chain | {f"index{last}": git_dir / "index", f"index{last}.lock": ""}


def make(contents: Contents, program: str) -> Path:
    """The folder of the view with these contents, whose `bin/git` is `program`."""
    contents = contents | {"git": _INNER_GIT, "bin/git": Path(program)}
    name = hashlib.sha256(ascii(contents).encode()).hexdigest()[:32]
    try:
        places.state().mkdir(mode=0o700, parents=True, exist_ok=True)
        return _make_at(places.state() / "git-views" / name, contents)
    except OSError as error:
        if error.errno not in _REFUSED:
            raise
    # We are inside a sandbox, so whoever could change a view here would gain nothing by it.
    import tempfile

    root = Path(tempfile.gettempdir(), f"ways-git-views-{os.getuid()}")
    if not private_folder(str(root)):
        raise PermissionError(f"{root} cannot be made, or is someone else's")
    return _make_at(root / name, contents)


def _make_at(view: Path, contents: Contents) -> Path:
    if is_whole(view):
        with suppress(OSError):
            os.utime(view)
        return view
    draft = _spare_name(view)
    try:
        for name, content in contents.items():
            path = draft / name
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                path.write_bytes(os.fsencode(content))
                path.chmod(0o700)
        if not is_whole(view):
            _remove(view)
        draft.rename(view)
    except OSError:
        _remove(draft)
        if not is_whole(view):  # or another process made it first
            raise
    with suppress(OSError):
        for old in sorted(view.parent.iterdir(), key=os.path.getmtime)[:-MOST_VIEWS]:
            _remove(old)
    return view


def is_whole(view: Path) -> bool:
    return os.path.exists(f"{view}/config") and os.path.exists(f"{view}/git")


def _spare_name(view: Path) -> Path:
    return view.with_name(f".{os.urandom(8).hex()}")


def _remove(view: Path) -> None:
    """All at once, so that no git sees half of it."""
    import shutil

    with suppress(OSError):
        shutil.rmtree(view.rename(_spare_name(view)))
