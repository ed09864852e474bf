"""Which files a way may include. A stranger's way must not put the user's secrets before the model."""

import os
from pathlib import Path

from ways.base import places, tree, trust, worktree
from ways.base.errors import WaysError
from ways.base.layer import Layer


def checked(path: Path, layer: Layer, checkout: Path) -> Path:
    """The file that a path leads to. Raises WaysError if a way of this layer may not read it."""
    top, real = Path(os.path.realpath(checkout)), Path(os.path.realpath(path))
    if not _is_own_project(layer) and not layer.trusted_by_default:
        fix = "a way from elsewhere may include only the files that a project shares"
    elif layer.confined_to and not layer.trusted_by_default:
        fix = "this project is not trusted; name a file that it shares, or run `ways trust`"
    elif layer.trusted_by_default and _follows_link_in(top, path) and not trust.is_trusted(checkout):
        fix = "a link of this untrusted project leads there; `ways trust` allows it"
    else:
        return real
    cause = _why_private(real, top)
    if cause:
        raise WaysError(f"{cause}, and {fix}")
    return real


def _is_own_project(layer: Layer) -> bool:
    return layer.folder is not None and layer.path == places.project_ways(layer.folder)


def _follows_link_in(top: Path, path: Path) -> bool:
    links = filter(os.path.islink, (path, *path.parents))
    return any(Path(os.path.realpath(link.parent)).is_relative_to(top) for link in links)


def _why_private(real: Path, top: Path) -> str:
    from ways.base import git_ignore  # running a process needs slow imports

    if not real.is_relative_to(top):
        return "it is outside the project"
    if Path(os.path.realpath(Path.home())).is_relative_to(top):
        return "the project here holds your whole home folder"
    if ".git" in map(str.lower, real.relative_to(top).parts):
        return "it is inside .git"
    is_hidden = any(name.startswith(".") for name in real.relative_to(top).parts)
    if is_hidden and not tree.has_suffix(real.name, ".md", ".mdc") and not worktree.git_folder(str(top)):
        return "it is a hidden file, outside any repository that could say whether it is shared"
    if os.path.isfile(real) and git_ignore.is_file_ignored(top, real):
        return "git ignores it (or could not be asked)"
    return ""
