"""Trigger regexes and globs, compiled to RE2 so that no pattern can hang a hook."""

import re
from dataclasses import dataclass
from typing import Any

import re2

from ways.errors import WaysError

MAX_GLOBS = 1000


def options(max_mem: int = 2 << 20) -> Any:
    chosen = re2.Options()
    chosen.case_sensitive = False
    chosen.log_errors = False
    chosen.never_capture = True
    chosen.max_mem = max_mem
    return chosen


_OPTIONS = options()


@dataclass(frozen=True, eq=False)
class Regex:
    """Works on UTF-8 bytes, which spares RE2 a conversion of offsets on each call."""

    source: str
    compiled: Any

    def span(self, text: bytes, start: int = 0) -> tuple[int, int] | None:
        found = self.compiled.search(text, start)
        return found.span() if found else None

    def find(self, text: bytes) -> str | None:
        """The matched text."""
        span = self.span(text)
        return text[span[0] : span[1]].decode(errors="replace") if span else None


@dataclass(frozen=True)
class Globs:
    """Gitignore-style patterns: the last one that matches decides, and `!` takes a path back out."""

    sources: tuple[str, ...] = ()
    rules: tuple[tuple[Regex, str], ...] = ()  # one for each glob, with braces expanded

    def match(self, relative_path: str) -> str | None:
        """The glob that takes the path in."""
        path = utf8(relative_path)
        deciding = next((glob for regex, glob in reversed(self.rules) if regex.span(path)), "!")
        return None if deciding.startswith("!") else deciding


def utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def compile_regex(source: str, on_paths: bool = False) -> Regex:
    try:
        return Regex(source, re2.compile(utf8(source), _OPTIONS))
    except re2.error as error:
        raise WaysError(_explain(source, error, on_paths)) from None


def _explain(source: str, error: Exception, on_paths: bool) -> str:
    shown = f'"{source[:80]}"'
    if re.search(r"\(\?<?[=!]", source):
        return (
            f"{shown} uses look-around, which linear-time regexes lack; "
            "match the neighbouring text itself, or use \\b for the edge of a word"
        )
    if re.search(r"^\*|\*\*", source):
        return f"{shown} is a glob, not a regex; " + (
            f"write globs: {shown}" if on_paths else "use .* for any text"
        )
    reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
    return f"{shown} is not a valid regex ({reason[:80]}); put \\ before punctuation that is meant literally"


def split_globs(text: str) -> list[str]:
    """A comma string's globs. Commas inside braces or brackets belong to the glob."""
    if re.fullmatch(r"\[[^\]]*[*/,.].*\]", text):
        text = text[1:-1]  # a bracketed list that is not valid YAML
    globs, depth, start = [], 0, 0
    for at, char in enumerate(text):
        depth = max(0, depth + (char in "{[") - (char in "}]"))
        if char == "," and not depth:
            globs.append(text[start:at])
            start = at + 1
    return [glob for item in (*globs, text[start:]) if (glob := item.strip().strip("\"'"))]


def compile_globs(items: tuple[str, ...]) -> Globs:
    import bracex
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    sources = tuple(glob for item in items for glob in split_globs(item))
    rules = []
    for source in sources:
        try:
            for glob in bracex.expand(source, keep_escapes=True, limit=MAX_GLOBS):
                regex, _ = GitIgnoreSpecPattern.pattern_to_regex(re.sub(r"^(!?)\./", r"\1/", glob))
                if regex is None:
                    raise ValueError("it can match nothing")
                rules.append((compile_regex(str(regex)), glob))
        except (ValueError, RecursionError, bracex.ExpansionLimitException) as error:
            raise WaysError(f'"{source[:80]}" is not a valid glob ({str(error)[:80]})') from None
        if len(rules) > MAX_GLOBS:
            raise WaysError(f"more than {MAX_GLOBS} globs once braces are expanded; use wildcards")
    return Globs(sources, tuple(rules))
