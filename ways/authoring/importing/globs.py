"""Another tool's globs, as ours."""

import re
from collections.abc import Iterable
from itertools import chain

from ways.authoring.lint.triggers import is_regex
from ways.base.errors import WaysError
from ways.catalog.regex import compile_globs, split_globs


def usable(key: str, texts: Iterable[str], lost: list[str]) -> list[str]:
    globs = []
    for glob in chain.from_iterable(map(_separate, texts)):
        try:
            if is_regex(glob):
                raise WaysError(f'"{glob[:80]}" is a regex, not a glob')
            compile_globs((glob,))
            globs.append(glob)
        except WaysError as error:
            lost.append(f"{key}: {error}")
    if globs and all(glob.startswith("!") for glob in globs):
        globs.insert(0, "**")
    return list(dict.fromkeys(globs))


def _separate(text: str) -> list[str]:
    """Globs however they are listed, with `@(a|b)` and `{a, b}` as `{a,b}`."""
    text = re.sub(r"\?\((\w+)\)", r"{,\1}", text)
    text = re.sub(r"@?\(([\w.-]+(?:\|[\w.-]+)+)\)", lambda found: f"{{{found[1].replace('|', ',')}}}", text)
    text = re.sub(r"\{[^{}]*\}", lambda found: ",".join(map(str.strip, found[0].split(","))), text)
    globs = []
    for line in text.split("\n"):
        for item in split_globs(line.partition(" #")[0]):
            parts = [part.strip("\"'") for part in item.split()]
            globs += parts if all("*" in part for part in parts) else [item]
    return globs


def from_the_top(glob: str) -> str:
    """For a tool whose `*.py` means the top folder, where ours means any."""
    path = glob.removeprefix("!")
    if "/" in path.rstrip("/") or path.startswith("**") or path == "*":
        return glob
    return f"{glob.removesuffix(path)}/{path}"


def under(prefix: str, glob: str) -> str:
    negation = "!" if glob.startswith("!") else ""
    glob = glob.removeprefix("!")
    path = glob.removeprefix("./").removeprefix("/")
    if path.startswith(f"{prefix}/"):
        return negation + path
    is_at_any_depth = "/" not in glob.rstrip("/") and glob != "**"
    if is_at_any_depth:
        path = f"**/{path}"
    return f"{negation}{prefix}/{path}"
