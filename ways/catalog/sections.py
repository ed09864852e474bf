"""The headed sections of a markdown file, and the names by which `include:` asks for one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from ways.base import frontmatter
from ways.base.errors import WaysError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LONGEST_TITLE = 300  # characters; a whole paragraph above `---` is a heading too
_STARTS_WITH_KEYS = re.compile(r"\s*+---[ \t]*\n(?:\s|#.*)*+(?:[\w\"'$-]++[ \t]*:|---)")
_NUMBERED = re.compile(r"(.+) \((\d{1,6})\)")
_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_DEEPEST_BLOCKS = 20
_DEEPEST_BRACKETS = 5  # the parser searches again from each open one
_BELOW = " > "
_LISTED = 3


@dataclass(frozen=True)
class Section:
    title: str  # without markup
    level: int
    line: int  # of its heading in the file, from 1
    text: str  # its heading, its own text and its subsections
    parents: tuple[str, ...]  # the titles above it, outermost first
    slug: str  # GitHub's, in which a repeat ends in -1, -2 and so on


def body_of(text: str) -> str:
    """A file's text with LF line ends, and without its BOM and frontmatter."""
    text = _tidy(text)
    if _STARTS_WITH_KEYS.match(text):  # a file may also open with a ruled line
        with suppress(WaysError):
            parts = frontmatter.split(text)
            return parts.body if parts else text
    return text


def split(text: str) -> list[Section]:
    """Every section of a file, at every level, in the order of their headings."""
    body = body_of(text)
    first_line = _tidy(text).count("\n") - body.count("\n") + 1
    lines = body.split("\n")
    headings = list(_headings(body))
    repeats: Counter[str] = Counter()
    found = []
    above: list[Section] = []
    for at, (title, level, start) in enumerate(headings):
        later = (headings[place] for place in range(at + 1, len(headings)))
        end = next((line for _, its_level, line in later if its_level <= level), len(lines))
        whole = "\n".join(lines[start:end]).rstrip()
        slug = _slug(title)
        suffix = f"-{repeats[slug]}" if repeats[slug] else ""
        repeats[slug] += 1
        above = [section for section in above if section.level < level]
        parents = tuple(section.title for section in above)
        found.append(Section(title, level, first_line + start, whole, parents, slug + suffix))
        above.append(found[-1])
    return found


def find(sections: Sequence[Section], name: str) -> Section:
    """By `Title`, `Parent > Title`, `Title (2)` or a slug. Raises WaysError unless exactly one fits."""
    found = _named(sections, name)
    if not found:
        raise WaysError(f'there is no heading "{name}"; {_nearest(sections, name)}')
    if len(found) > 1:
        lines = ", ".join(str(section.line) for section in found[:_LISTED])
        choices = " or ".join(f'"{name_of(sections, section)}"' for section in found[:_LISTED])
        raise WaysError(f'{len(found)} headings are called "{name}" (lines {lines}); write {choices}')
    return found[0]


def name_of(sections: Sequence[Section], section: Section) -> str:
    """The plainest name under which `find` gives this section."""
    for depth in range(len(section.parents), -1, -1):
        name = _BELOW.join((*section.parents[depth:], section.title))
        if _named(sections, name) == [section]:
            return name
    return f"{section.title} ({_titled(sections, _key(section.title)).index(section) + 1})"


def _tidy(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@cache
def _parser(deepest: int) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and few events need it

    return MarkdownIt("commonmark", {"maxNesting": deepest}).enable("table")


def _headings(body: str) -> Iterator[tuple[str, int, int]]:
    """The title, level and line of each. One in a quotation or a list item opens no section."""
    parser = _parser(_DEEPEST_BLOCKS)
    tokens = parser.parse("")
    parser.block.parse(body, parser, {}, tokens)
    for token, inside in pairwise(tokens):
        if token.type == "heading_open" and not token.level and token.map:
            yield _plain(inside.content), int(token.tag[1]), token.map[0]


def _plain(markup: str) -> str:
    words = []
    for token in _parser(_DEEPEST_BRACKETS).parseInline(markup[:_LONGEST_TITLE])[0].children or ():
        if token.type in ("text", "code_inline"):
            words.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            words.append(" ")
    return " ".join("".join(words).split())


def _key(title: str) -> str:
    return unicodedata.normalize("NFC", " ".join(title.split())).casefold()


def _slug(title: str) -> str:
    return _NOT_IN_SLUG.sub("", unicodedata.normalize("NFC", title).lower()).replace(" ", "-")


def _named(sections: Sequence[Section], name: str) -> list[Section]:
    return next(filter(None, _readings(sections, name)), [])


def _readings(sections: Sequence[Section], name: str) -> Iterator[list[Section]]:
    """The sections that a name could mean, the most literal reading first."""
    for key in (_key(name), _key(_plain(name)), _key(_plain(name.lstrip("# ")))):
        yield _titled(sections, key)
        yield [section for section in sections if _is_at(section, key)]
        numbered = _NUMBERED.fullmatch(key)
        if numbered:
            place = int(numbered[2])
            yield _titled(sections, numbered[1])[place - 1 : place]
    slug = _key(name)
    yield [section for section in sections if slug in (_key(section.slug), _key(_slug(section.title)))]


def _titled(sections: Sequence[Section], key: str) -> list[Section]:
    return [section for section in sections if _key(section.title) == key]


def _is_at(section: Section, path: str) -> bool:
    """Whether a path ends in its title, and all before that are among its parents, in order."""
    above = path.removesuffix(_BELOW + _key(section.title))
    parents = map(_key, section.parents)
    return above != path and all(step in parents for step in above.split(_BELOW))


def _nearest(sections: Sequence[Section], name: str) -> str:
    from difflib import get_close_matches

    by_key = {_key(section.title): section for section in reversed(sections)}
    key = _key(name)[:_LONGEST_TITLE]
    close = get_close_matches(key, by_key, n=1) or [other for other in by_key if key in other]
    if close:
        return f'did you mean "{name_of(sections, by_key[close[0]])}"?'
    if not sections:
        return "the file has no headings, so name the file alone"
    titles = ", ".join(f'"{section.title}"' for section in sections[:_LISTED])
    return f"name one that the file has, such as {titles}"
