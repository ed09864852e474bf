"""A throwaway copy of a project, which shares nothing with it that git could write to."""

import os
import re
import shutil
from pathlib import Path

from ways.base import files, git_ignore, worktree

_FORMATS = re.compile(r"(?im)^\s*(?:objectformat|refstorage)\s*=.*")

_OURS = (".claude", ".claude/ways", ".claude/macros", ".claude/ways.yaml")


def make(top: Path, copy: Path) -> None:
    """With the history, the index and the files that git does not ignore, and no remote."""
    left_out = {copy.parent}
    if own := worktree.git_folder(str(top)):
        _copy_repository(Path(own), copy / ".git")

    def skipped(folder: str, names: list[str]) -> list[str]:
        ignored = git_ignore.all_ignored(Path(folder))  # only the top of a checkout or a submodule has any
        left_out.update(Path(path) for path in ignored if not path.endswith(_OURS))
        paths = (Path(folder, name) for name in names)
        return [path.name for path in paths if path.name == ".git" or path in left_out or _is_special(path)]

    shutil.copytree(top, copy, symlinks=True, ignore=skipped, dirs_exist_ok=True)


def _is_special(path: Path) -> bool:
    return not (path.is_symlink() or path.is_file() or path.is_dir())


def _copy_repository(own: Path, copy: Path) -> None:
    """Git borrows the objects, and writes new ones only to the copy."""
    shared = own / worktree.text_of(own / "commondir")
    files.write(copy / "objects/info/alternates", os.fsencode(shared.resolve() / "objects") + b"\n")
    formats = "\n".join(_FORMATS.findall(worktree.text_of(shared / "config")))
    files.write(copy / "config", f"[core]\nrepositoryformatversion = 1\n[extensions]\n{formats}\n")
    for name in ("refs", "reftable", "info"):
        if (shared / name).is_dir():
            shutil.copytree(shared / name, copy / name)
    state = (shared / "packed-refs", shared / "shallow", own / "HEAD", own / "index")
    for path in (*state, *own.glob("sharedindex.*")):
        if path.is_file():
            shutil.copy2(path, copy)
