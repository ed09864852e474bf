"""Which files of a `macros/` folder hold step macros. Running, pinning and checking all ask here."""

from pathlib import Path

from ways.base import tree

MAX_FILES = 10_000


def is_macro(name: str) -> bool:
    return tree.has_suffix(name, ".yaml", ".yml")


def under(root: Path, confined_to: Path | None) -> list[Path]:
    """Shallow ones first. In an untrusted project, none that is outside it."""
    found = []
    try:
        for folder in tree.visible(root, MAX_FILES, lambda link: not tree.leaves(link, confined_to)):
            found += [(folder, child) for child in folder.files if is_macro(child.name)]
    except tree.TooLarge:
        if not confined_to:  # a stranger's folder must not be able to stop the person's own macros
            raise
    paths = [Path(child.path) for _, child in tree.each_once(found)]
    return sorted(paths, key=lambda path: (len(path.parts), path.parts))
