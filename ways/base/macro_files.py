"""Which files of a `macros/` folder hold step macros. Running, pinning and checking all ask here."""

from pathlib import Path

from ways.base import tree

MAX_FILES = 10_000


def is_macro(name: str) -> bool:
    return tree.has_suffix(name, ".yaml", ".yml")


def under(root: Path, confined_to: Path | None) -> list[Path]:
    """Shallow ones first. In an untrusted project, none that is outside it."""
    if tree.leaves(root, confined_to):
        return []
    found = []
    try:
        for folder in tree.walk(root, MAX_FILES):
            folder.drop_hidden()
            folder.folders = [child for child in folder.folders if not tree.leaves(child.path, confined_to)]
            for child in folder.files:
                if is_macro(child.name) and not tree.leaves(child.path, confined_to):
                    found.append((folder, child))
    except tree.TooLarge:
        if not confined_to:  # a stranger's folder must not be able to stop the person's own macros
            raise
    paths = [Path(child.path) for _, child in tree.each_once(found)]
    return sorted(paths, key=lambda path: (len(path.parts), path.parts))
