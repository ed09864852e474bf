"""Files in a root that look as if they should take part, and do not."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ways.authoring import labels
from ways.authoring.lint.targets import Target, files_of
from ways.base import files, tree
from ways.base.problem import Problem, warning
from ways.catalog import discovery, parse
from ways.catalog.discovery import Scan

_KEY_LINE = re.compile(rf"^({'|'.join([*parse.READERS, *parse.SPELLINGS])}) ?:", re.MULTILINE)
_OTHER_FORMATS = (".mdc", ".mdx", ".markdown", ".md.txt")


def check(target: Target, scan: Scan) -> Iterator[Problem]:
    for source, (_, way) in scan.loaded.items():
        if way is None and target.includes(source.path):
            yield from _no_frontmatter(source.path)
    used = {path for source in scan.loaded for path in files_of(source)}
    used |= {path for source in scan.loaded for path in labels.golden_files(source.path)}
    for path in _candidates(target):
        if path not in used and not tree.leaves(path, target.root.confined_to):
            yield from _unused(path, target)


def _unused(path: Path, target: Target) -> Iterator[Problem]:
    name = path.name.lower()
    if not os.path.exists(path):
        yield Problem(path, 1, "this link leads nowhere; mend or remove it")
    elif any(tree.is_hidden(part) for part in path.relative_to(target.root.path).parts):
        yield warning(path, 1, "files and folders whose names start with _ or . are skipped")
    elif re.search(r"(^|\.)(macro\.(sh|ya?ml)|(pre|post)check\.sh|precheck\.py)$", name):
        rule = (
            "a way has one macro.sh or macro.yaml, one precheck.sh or precheck.py, and postcheck.sh, "
            "beside NAME/NAME.md or NAME/way.md, or NAME.macro.sh beside NAME.md"
        )
        yield warning(path, 1, f"no way runs this script; {rule}")
    elif name.endswith("golden.jsonl"):
        yield warning(path, 1, "no test reads this; call it NAME.golden.jsonl, beside NAME.md")
    elif name == "core.md":
        yield warning(path, 1, "core.md is read only among the shipped ways; give it another name")
    elif name.endswith(_OTHER_FORMATS) or (path in target.chosen and target.loose):
        yield warning(path, 1, "only *.md files are ways; rename it, or use `ways author import`")


def _no_frontmatter(path: Path) -> Iterator[Problem]:
    message = "no frontmatter, so this is not a way; start the file with ---, its triggers, and --- again"
    name = path.stem.lower()
    has_keys = name != "readme" and _KEY_LINE.search(files.text_or_empty(path)[:500])
    if has_keys or name in ("way", path.parent.name.lower()):
        yield Problem(path, 1, message)
    elif name not in ("readme", "license", "changelog", "contributing"):
        yield warning(path, 1, f"{message}, or start its name with _")


def _candidates(target: Target) -> Iterator[Path]:
    """The files that were named, and the visible ones in the folders that were."""
    root = target.root.path
    for chosen in target.chosen:
        top = root if root.is_relative_to(chosen) else chosen
        if not top.is_relative_to(root) or tree.leaves(top, target.root.confined_to):
            continue
        if os.path.isfile(top):
            yield top
        with suppress(tree.TooLarge):  # discovery reports it
            for folder in tree.walk(top, discovery.MAX_ENTRIES):
                folder.drop_hidden()
                folder.drop_linked_folders()
                yield from (Path(child.path) for child in folder.files)
