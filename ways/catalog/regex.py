"""Trigger regexes and globs, compiled to RE2 so that no pattern can hang a hook."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import re2

from ways.base.errors import WaysError
from ways.catalog import word_edges

MAX_GLOBS = 1000
_SURELY_FITS = 1000  # characters of a pattern, unless it has counts or Unicode classes
_MAY_BE_LARGE = re.compile(r"\{|\\[pP]")
# A folder or file of a web framework's route: [id], [...slug], [[lang]], [id=integer].
_ROUTE_PARAMETER = re.compile(r"(?<!\\)\[\[?(?:\.\.\.)?[A-Za-z_]\w++(?:[-=]\w++)*+\]\]?")
_PLAIN_PART = r"(?:\*\*|(?:[\w.?-]|\*(?!\*)|\{[\w.,-]++\})++)"
_PLAIN_GLOB = re.compile(rf"(?!\./)(?:{_PLAIN_PART}/)*+{_PLAIN_PART}")
_AS_REGEX = {
    "**/": "([^/]+/)*",
    "**": ".*",
    "*": "[^/]*",
    "?": "[^/]",
    ".": r"\.",
    "{": "(",
    ",": "|",
    "}": ")",
}
_GLOB_SYNTAX = re.compile("|".join(map(re.escape, _AS_REGEX)))


def options(max_mem: int = 2 << 20) -> Any:
    chosen = re2.Options()
    chosen.case_sensitive = False
    chosen.log_errors = False
    chosen.never_capture = True
    chosen.max_mem = max_mem
    return chosen


_OPTIONS = options()
_MARKED_OPTIONS = options(32 << 20)  # stepping over marks makes a pattern several times as large
_COUNTING_OPTIONS = options(64 << 20)
_COUNTING_OPTIONS.never_capture = False


class Text:
    """What a regex searches. It is UTF-8, which spares RE2 a conversion of offsets on each call."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.beyond_ascii = not data.isascii() and word_edges.has_words_beyond_ascii(data.decode())

    @classmethod
    def of(cls, text: str) -> "Text":
        return cls(utf8(text))

    @cached_property
    def marked(self) -> bytes:
        return word_edges.marked(self.data.decode()).encode()

    def to_marked(self, offset: int) -> int:
        """An offset inside a character moves on to the next one."""
        while offset < len(self.data) and self.data[offset] & 0xC0 == 0x80:
            offset += 1
        return offset + 2 * len(self.data[:offset].decode())

    def from_marked(self, offset: int) -> int:
        before = self.marked[:offset].decode(errors="ignore")
        return len(before[1::3].encode())


@dataclass(frozen=True, eq=False)
class Regex:
    source: str  # as written
    pattern: str  # in RE2's own syntax

    @cached_property
    def compiled(self) -> Any:
        return re2.compile(utf8(self.pattern), _OPTIONS)

    def span(self, text: Text, start: int = 0) -> tuple[int, int] | None:
        """The first match, as offsets in the bytes. Regexes that share a Text share its marks."""
        if text.beyond_ascii and self._for_marked:
            return self._span_by_marks(text, text.to_marked(start))
        found = self.compiled.search(text.data, start)
        return found.span() if found else None

    def find(self, text: Text) -> str | None:
        """The matched text."""
        span = self.span(text)
        return text.data[span[0] : span[1]].decode(errors="replace") if span else None

    def _span_by_marks(self, text: Text, start: int) -> tuple[int, int] | None:
        found = self._for_marked.search(text.marked, start)
        if not found:
            return None
        begin, end = found.span()
        if not text.marked[begin:end].strip(b"\n"):
            # With no mark in it, a match may lie astride the threes. A slower search counts them out.
            counted = f"(?s:...)*?({word_edges.for_marked(self.pattern)})"
            found = re2.compile(utf8(counted), _COUNTING_OPTIONS).match(text.marked, start)
            if not found:
                return None
            begin, end = found.span(1)
        return text.from_marked(begin), text.from_marked(end)

    @cached_property
    def loosened(self) -> str:
        """A pattern that matches, without marks, every text beyond ASCII that this regex does."""
        if not word_edges.is_about_words(self.pattern):
            return self.pattern
        return word_edges.loosened(self.pattern)

    @cached_property
    def _for_marked(self) -> Any:
        """None if the marks would make no difference, or if RE2 has no room for them."""
        if not word_edges.is_about_words(self.pattern):
            return None
        try:
            return re2.compile(utf8(word_edges.for_marked(self.pattern)), _MARKED_OPTIONS)
        except re2.error:
            return None


@dataclass(frozen=True)
class Globs:
    """Gitignore-style patterns: the last one that matches decides, and `!` takes a path back out."""

    sources: tuple[str, ...] = ()
    rules: tuple[tuple[Regex, str], ...] = ()  # each glob, with braces expanded, and its regex

    def match_any(self, names: Callable[[str], list[Text]]) -> str | None:
        """The glob that takes a file in. `names` gives the paths by which a glob may know the file."""
        for regex, glob in reversed(self.rules):
            if any(map(regex.span, names(glob))):
                return None if glob.startswith("!") else glob
        return None

    def match(self, relative_path: str) -> str | None:
        """The glob that takes the path in."""
        names = [Text.of(relative_path)]
        return self.match_any(lambda _: names)


def utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def compile_regex(source: str, on_paths: bool = False) -> Regex:
    regex = Regex(source, word_edges.without_rust_edges(source))
    if not _is_sure_to_compile(regex.pattern):
        try:
            _ = regex.compiled
        except re2.error as error:
            raise WaysError(_explain(source, error, on_paths)) from None
    return regex


def _is_sure_to_compile(pattern: str) -> bool:
    """Most regexes only ever run in a set, and parsing one takes a fraction of the time of compiling it."""
    if len(pattern) > _SURELY_FITS or not pattern.isascii() or _MAY_BE_LARGE.search(pattern):
        return False
    try:
        re2.Set.SearchSet(_OPTIONS).Add(pattern.encode())
    except re2.error:
        return False
    return True


def _explain(source: str, error: Exception, on_paths: bool) -> str:
    shown = f'"{source[:80]}"'
    if re.search(r"\(\?<?[=!]", source):
        return (
            f"{shown} uses look-around, which linear-time regexes lack; "
            "match the neighbouring text itself, or use \\b for the edge of a word"
        )
    if is_glob_only(source):
        fix = advice_for_glob(source) if on_paths else "use .* for any text"
        return f"{shown} is a glob, not a regex; {fix}"
    reason = error.args[0]
    if isinstance(reason, bytes):
        reason = reason.decode(errors="replace")
    return f"{shown} is not a valid regex ({reason[:80]}); put \\ before punctuation that is meant literally"


def is_glob_only(text: str) -> bool:
    """Whether it has a `*` where no regex can."""
    return text.startswith("*") or "**" in text


def advice_for_glob(text: str) -> str:
    regex = meant_by(text)
    instead = f"'{regex}'" if 0 < len(regex) <= 200 else "a regex"
    return f"write {instead}, or use globs: to fire on both reads and edits"


def meant_by(text: str) -> str:
    """The regex that a person would write for these globs. Empty unless they are plain ones."""
    globs = split_globs(text)
    return "|".join(map(_readable_regex, globs)) if all(map(_PLAIN_GLOB.fullmatch, globs)) else ""


def _readable_regex(glob: str) -> str:
    """It is also tried on the absolute path, where it must not hit a folder above the project."""
    regex = _GLOB_SYNTAX.sub(lambda found: _AS_REGEX[found[0]], glob) + "$"
    name = regex.removeprefix(_AS_REGEX["**/"])
    if "/" in glob.removeprefix("**/") or glob.endswith("**"):
        return f"^{regex}".removesuffix(".*$")
    return f"(^|/){name}".removeprefix("(^|/)[^/]*")


def split_globs(text: str) -> list[str]:
    """A comma string's globs. Commas inside braces or brackets belong to the glob."""
    if re.fullmatch(r"\[[^\]]*[*/,.].*\]", text):
        text = text[1:-1]  # a bracketed list that is not valid YAML
    globs, depth, start = [], 0, 0
    for at, char in enumerate(text):
        if char in "{[":
            depth += 1
        elif char in "}]" and depth:
            depth -= 1
        elif char == "," and not depth:
            globs.append(text[start:at])
            start = at + 1
    globs.append(text[start:])
    unquoted = [glob.strip().strip("\"'") for glob in globs]
    return list(filter(None, unquoted))


def expand_braces(glob: str) -> list[str]:
    if "{" not in glob:
        return [glob]
    import bracex

    try:
        return bracex.expand(glob, keep_escapes=True, limit=MAX_GLOBS)
    except (ValueError, RecursionError, bracex.ExpansionLimitException) as error:
        raise _invalid_glob(glob, str(error)) from None


def compile_globs(items: tuple[str, ...]) -> Globs:
    sources = tuple(glob for item in items for glob in split_globs(item))
    rules = []
    count = 0
    for source in sources:
        for glob in expand_braces(source):
            rules += [(regex, glob) for regex in _readings(glob)]
            count += 1
        if count > MAX_GLOBS:
            raise WaysError(f"more than {MAX_GLOBS} globs once braces are expanded; use wildcards")
    return Globs(sources, tuple(rules))


def _readings(glob: str) -> list[Regex]:
    """`[id]` is a class of letters to a glob and a folder's name to its author, so it is read both ways."""
    literal = _ROUTE_PARAMETER.sub(lambda name: re.sub(r"[][]", r"\\\g<0>", name[0]), glob)
    readings = [_glob_regex(literal)]
    if literal != glob:
        with suppress(WaysError):  # `[user-id]` is no class
            readings.append(_glob_regex(glob))
    return readings


def _glob_regex(glob: str) -> Regex:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    try:
        regex, _ = GitIgnoreSpecPattern.pattern_to_regex(re.sub(r"^(!?)\./", r"\1/", glob))
    except (ValueError, RecursionError) as error:
        raise _invalid_glob(glob, str(error)) from None
    if regex is None:
        raise _invalid_glob(glob, "it can match nothing")
    try:
        return compile_regex(str(regex))
    except WaysError:
        raise _invalid_glob(glob, "check what is between [ and ]") from None


def _invalid_glob(glob: str, reason: str) -> WaysError:
    return WaysError(f'"{glob[:80]}" is not a valid glob ({reason[:80]})')
