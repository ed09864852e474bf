"""A rule file as it was read, and the way that is being made of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ways.authoring.compose import Value
from ways.authoring.importing import patterns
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
    problems: Sequence[Problem] = ()
    lines: Sequence[str] = ()  # of the whole file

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
        field = self.get(key)
        return "\n".join(self.lines[field.line - 1 : field.last_line]).partition(":")[2].strip()

    def text(self, key: str) -> str:
        value = self.get(key).value
        return value if isinstance(value, str) else self.written(key)

    def description(self) -> str:
        return one_line(self.text("description"))


@dataclass
class WayDraft:
    values: dict[str, Value] = field(default_factory=dict)  # the way's frontmatter
    lost: list[str] = field(default_factory=list)  # what had no equivalent
    body: str = ""

    def hold_for_the_person(self) -> None:
        self.values["hold"] = "ask"
        self.lost.append("block: a matching call is put to you, and refused if you cannot be asked")

    def change_globs(self, change: Callable[[str], str]) -> None:
        if isinstance(globs := self.values.get("globs"), list):
            self.values["globs"] = list(map(change, globs))

    def confine(self, subfolder: str) -> None:
        """A rule folder deep in a monorepo governs only the files beside and below it."""
        prefix = patterns.in_glob(subfolder)
        if self.values.get("trigger"):
            self.values |= {"trigger": "", "globs": [f"{prefix}/**"]}
        elif self.values.get("globs"):
            self.change_globs(lambda glob: patterns.under(prefix, glob))
        else:
            self.lost.append(f"it is no longer limited to {subfolder}/")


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
    return Rule(path, parts.body, written, problems, text.split("\n"))
