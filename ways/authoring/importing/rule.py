"""A rule file as it was read, and the way that is being made of it."""

from dataclasses import dataclass, field
from pathlib import Path

from ways.authoring.compose import Value
from ways.base import files, frontmatter
from ways.base.errors import WaysError
from ways.base.problem import Problem
from ways.catalog import fields, parse
from ways.catalog.fields import Field


class NoEquivalent(WaysError):
    """A sound rule that cannot, or should not, become a way."""


@dataclass(frozen=True)
class Rule:
    path: Path
    body: str
    fields: dict[str, Field] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    lines: tuple[str, ...] = ()  # of the whole file, up to the end of the frontmatter

    def get(self, key: str) -> Field:
        return self.fields.get(key.lower(), Field("", 1))

    def choice(self, key: str, default: str, *options: str) -> str:
        written = Field(self.get(key).word() or default, 1)
        try:
            return written.choice(*options)
        except WaysError as error:
            raise WaysError(f"line {self.get(key).line}: {key}: {error}") from None

    def flag(self, key: str, default: bool) -> bool:
        return self.choice(key, str(default), *fields.YES, *fields.NO) in fields.YES

    def written(self, key: str) -> str:
        """A value's own lines, for when it only looks like a list or like nested keys."""
        start = self.get(key).line
        end = min((other.line - 1 for other in self.fields.values() if other.line > start), default=None)
        return "\n".join(self.lines[start - 1 : end]).partition(":")[2].strip()

    def description(self) -> str:
        field = self.get("description")
        text = field.value if isinstance(field.value, str) else self.written("description")
        return one_line(text)


@dataclass
class WayDraft:
    values: dict[str, Value] = field(default_factory=dict)  # the way's frontmatter
    lost: list[str] = field(default_factory=list)  # what had no equivalent
    body: str = ""

    def hold_for_the_person(self) -> None:
        self.values["hold"] = "ask"
        self.lost.append("block: a matching call is put to you, and refused if you cannot be asked")


def one_line(text: str) -> str:
    printable = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(printable.split())


def text_of(path: Path) -> str:
    text = files.read_text(path)
    if "\ufffd" in text and "\ufffd".encode() not in path.read_bytes():
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise WaysError(f"line {line} is not UTF-8 text; save the file as UTF-8")
    return text


def read(path: Path) -> Rule:
    text = text_of(path)
    parts = frontmatter.split(text)
    if not parts:
        return Rule(path, text)
    written, problems = parse.read_frontmatter(parts, path)
    lines = ("",) * (parts.first_line - 1) + tuple(parts.block.split("\n"))
    return Rule(path, parts.body, written, tuple(problems), lines)
