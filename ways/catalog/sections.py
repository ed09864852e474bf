"""The headed sections of a markdown file, and the names by which `include:` asks for one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from ways.base import frontmatter
from ways.base.errors import WaysError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LONGEST_TITLE = 300  # characters; a whole paragraph above `---` is a heading too
_STARTS_WITH_KEYS = re.compile(r"\s*+---[ \t]*\n(?:\s|#.*)*+(?:[\w\"'$-]++[ \t]*:|---)")
_NUMBERED = re.compile(r"(.+) \((\d{1,6})\)")
_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_OTHER_MARKUP = re.compile(r"[\\`*_<&\0]")
_DEEPEST_BRACKETS = 4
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


@dataclass
class _Heading:
    title: str
    level: int
    start: int  # in lines of the body, from 0
    end: int
    parents: tuple[str, ...]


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
    repeats: Counter[str] = Counter()
    found = []
    for heading in _headings(body, len(lines)):
        slug = _slug(heading.title)
        suffix = f"-{repeats[slug]}" if repeats[slug] else ""
        repeats[slug] += 1
        whole = "\n".join(lines[heading.start : heading.end]).rstrip()
        line = first_line + heading.start
        found.append(Section(heading.title, heading.level, line, whole, heading.parents, slug + suffix))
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
def _parser(links: bool = True) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and few events need it

    parser = MarkdownIt("commonmark").enable("table")
    return parser if links else parser.disable(["link", "image"])


def _headings(body: str, length: int) -> list[_Heading]:
    """Those at the top level: one in a quotation or a list item opens no section."""
    parser = _parser()
    tokens = parser.parse("")
    parser.block.parse(body, parser, {}, tokens)
    found: list[_Heading] = []
    unclosed: list[_Heading] = []
    for at, token in enumerate(tokens):
        if token.type != "heading_open" or token.level or not token.map:
            continue
        level, start = int(token.tag[1]), token.map[0]
        while unclosed and unclosed[-1].level >= level:
            unclosed.pop().end = start
        parents = tuple(heading.title for heading in unclosed)
        unclosed.append(_Heading(_plain(tokens[at + 1].content), level, start, length, parents))
        found.append(unclosed[-1])
    return found


def _plain(markup: str) -> str:
    markup = markup[:_LONGEST_TITLE]
    links = _may_link(markup)
    if not links and not _OTHER_MARKUP.search(markup):
        return " ".join(markup.split())
    words = []
    for token in _parser(links).parseInline(markup)[0].children or ():
        if token.type in ("text", "code_inline"):
            words.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            words.append(" ")
    return " ".join("".join(words).split())


def _may_link(markup: str) -> bool:
    """The parser searches again from each open bracket, so it is not asked about a pile of them."""
    if "](" not in markup:
        return False
    depth = 0
    for char in markup:
        if char == "[":
            depth += 1
        elif char == "]" and depth:
            depth -= 1
        if depth > _DEEPEST_BRACKETS:
            return False
    return True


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
