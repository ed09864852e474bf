"""Another tool's globs, regexes and keywords, as ours."""

import re
from collections.abc import Iterable
from itertools import chain

from ways.authoring.lint.triggers import is_regex, matches_everything
from ways.base.errors import WaysError
from ways.catalog.regex import compile_globs, compile_regex, split_globs


def in_regex(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def in_glob(path: str) -> str:
    return re.sub(r"[*?\[\]{}!#\\]", r"\\\g<0>", path).replace(",", "?")


def keywords(words: list[str], whole: bool) -> str:
    """A regex for any of the words, from the start of a word, and to its end if `whole`."""
    options = []
    for word in filter(None, map(str.strip, words)):
        option = in_regex(word)
        if re.match(r"\w", word):
            option = rf"\b{option}"
        if whole and re.match(r"\w", word[-1]):
            option = rf"{option}\b"
        options.append(option)
    return "|".join(dict.fromkeys(options))


def usable_regexes(key: str, sources: Iterable[str], lost: list[str], match_case: bool = False) -> list[str]:
    kept = []
    for source in sources:
        regex = f"(?-i:{source})" if match_case else source
        try:
            if matches_everything(compile_regex(regex)):
                regex = "."
            kept.append(regex)
        except WaysError as error:
            lost.append(f"{key}: dropped {error}")
    return kept


def usable_globs(key: str, texts: Iterable[str], lost: list[str]) -> list[str]:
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
    # Elsewhere an exclusion counts wherever it stands; here the last glob that matches decides.
    return sorted(dict.fromkeys(globs), key=lambda glob: glob.startswith("!"))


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


def at_any_depth(glob: str) -> str:
    """For a tool whose `src/*.py` means any folder called src, where ours means the top one."""
    path = glob.removeprefix("!")
    if "/" not in path.rstrip("/") or path.startswith(("**/", "/", "./")):
        return glob
    return f"{glob.removesuffix(path)}**/{path}"


def under(prefix: str, glob: str) -> str:
    negation = "!" if glob.startswith("!") else ""
    glob = glob.removeprefix("!")
    path = glob.removeprefix("./").removeprefix("/")
    if path.removeprefix("**/").startswith(f"{prefix}/"):
        return negation + path
    is_at_any_depth = "/" not in glob.rstrip("/") and glob != "**"
    if is_at_any_depth:
        path = f"**/{path}"
    return f"{negation}{prefix}/{path}"
