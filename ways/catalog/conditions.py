"""The patterns of `when:` and `path:`. Loading a way compiles them, and matching finds them cached."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from ways.base.errors import WaysError
from ways.catalog.regex import Globs, Regex, Text, compile_globs, compile_regex, expand_braces, split_globs

_BRANCH_REGEX = re.compile(r"[\^$|\\]|\.[*+]|\(\?|[\])][+{]|\)\?")
_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True)
class BranchPattern:
    globs: tuple[str, ...]
    regex: Regex | None = None

    def matches(self, branch: str) -> bool:
        if self.regex:
            return self.regex.span(Text.of(branch)) is not None
        return any(fnmatchcase(branch, glob) for glob in self.globs)


@dataclass(frozen=True)
class FileSearch:
    """Where to look for a path or glob."""

    start: str  # the part before any wildcard: relative to the project, absolute, or under ~
    globs: Globs | None = None  # on paths relative to the start; None if there is no wildcard
    depth: int | None = None  # of those paths; None for any


@lru_cache(4096)
def branch_pattern(source: str) -> BranchPattern:
    """Names, globs or a regex. A regex with no anchor of its own must match the whole name."""
    if source.startswith("!"):
        raise WaysError(f'"{source[:80]}" cannot leave a branch out; name the branches to take in')
    if not _BRANCH_REGEX.search(source):
        globs = [glob for listed in split_globs(source) for glob in expand_braces(listed)]
        return BranchPattern((source, *globs))
    regex = compile_regex(source)
    if not source.startswith("^") and not source.endswith("$"):
        regex = compile_regex(f"^(?:{source})$")
    return BranchPattern((), regex)


@lru_cache(4096)
def file_searches(source: str) -> tuple[FileSearch, ...]:
    """The source as a file's own name, then each glob that it lists."""
    searches = [FileSearch(source)]
    for listed in split_globs(source):
        searches += map(_file_search, expand_braces(listed))
    return tuple(dict.fromkeys(searches))


def _file_search(glob: str) -> FileSearch:
    wildcard = _WILDCARD.search(glob)
    if not wildcard:
        return FileSearch(glob)
    fixed = glob.rfind("/", 0, wildcard.start()) + 1
    start, rest = glob[:fixed], glob[fixed:]
    depth = None if "**" in rest else rest.rstrip("/").count("/") + 1
    return FileSearch(start, compile_globs((f"/{rest}",)), depth)
