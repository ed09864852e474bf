"""Files in a root that look as if they should take part, and do not."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ways.authoring.lint.finding import Finding, error, warning
from ways.authoring.lint.targets import Target, files_of
from ways.base import files
from ways.base.errors import WaysError
from ways.catalog.discovery import MAX_WAYS, Scan, leaves
from ways.catalog.parse import READERS, SPELLINGS

_KEY_LINE = re.compile(rf"^({'|'.join([*READERS, *SPELLINGS])}) ?:", re.MULTILINE)
_OTHER_FORMATS = (".mdc", ".mdx", ".markdown", ".md.txt")


def check(target: Target, scan: Scan) -> Iterator[Finding]:
    for source, (_, way) in scan.loaded.items():
        if way is None and target.includes(source.path):
            yield from _no_frontmatter(source.path)
    used = {path for source in scan.loaded for path in files_of(source)}
    for path in _candidates(target):
        if path not in used and not leaves(path, target.root.confined_to):
            yield from _unused(path, target)


def _unused(path: Path, target: Target) -> Iterator[Finding]:
    name = path.name.lower()
    if not os.path.exists(path):
        yield error(path, 1, "this link leads nowhere; mend or remove it")
    elif any(part[0] in "_." for part in path.relative_to(target.root.path).parts):
        yield warning(path, 1, "files and folders whose names start with _ or . are skipped")
    elif re.search(r"(^|\.)(macro\.(sh|ya?ml)|postcheck\.sh)$", name):
        yield warning(
            path,
            1,
            "no way runs this script; a way has one macro.sh or macro.yaml, "
            "beside NAME/NAME.md or NAME/way.md, or NAME.macro.sh beside NAME.md",
        )
    elif name == "core.md":
        yield warning(path, 1, "core.md is read only among the shipped ways; give it another name")
    elif name.endswith(_OTHER_FORMATS) or (path in target.chosen and target.loose):
        yield warning(path, 1, "only *.md files are ways; rename it, or use `ways author import`")


def _no_frontmatter(path: Path) -> Iterator[Finding]:
    message = "no frontmatter, so this is not a way; start the file with ---, its triggers, and --- again"
    meant_as_way = path.stem.lower() in ("way", path.parent.name.lower())
    with suppress(OSError, WaysError):
        meant_as_way |= path.stem.lower() != "readme" and bool(_KEY_LINE.search(files.read_text(path)[:500]))
    if meant_as_way:
        yield error(path, 1, message)
    elif path.stem.lower() not in ("readme", "license", "changelog", "contributing"):
        yield warning(path, 1, f"{message}, or start its name with _")


def _candidates(target: Target) -> Iterator[Path]:
    """The files that were named, and the visible ones in the folders that were."""
    root = target.root.path
    for top in (root if root.is_relative_to(chosen) else chosen for chosen in target.chosen):
        if not top.is_relative_to(root) or leaves(top, target.root.confined_to):
            continue
        if os.path.isfile(top):
            yield top
        for folder, folders, names in islice(os.walk(top), MAX_WAYS):
            folders[:] = [name for name in folders if name[0] not in "_."]
            yield from (Path(folder, name) for name in names if name[0] not in "_.")
