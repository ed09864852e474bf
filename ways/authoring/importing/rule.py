"""One rule, from the file that it is found in to the way that is made of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ways.authoring.importing import patterns
from ways.authoring.writing import Value
from ways.base import files, frontmatter
from ways.base.errors import WaysError
from ways.base.problem import Problem
from ways.catalog import fields, parse
from ways.catalog.fields import Field
from ways.catalog.way import Way

_OF_A_CALL = ("commands", "files", "globs", "content", "urls", "tool_name")


class NoEquivalent(WaysError):
    """A sound rule that cannot, or should not, become a way."""


@dataclass
class Rule:
    path: Path
    tool: str = ""
    name: str = ""
    subfolder: str = ""  # of the project, if the rule governs only that
    part: str = ""  # a heading or a skill, where the file holds several rules
    refusal: str = ""  # why it must not be copied

    fields: dict[str, Field] = field(default_factory=dict)  # its own frontmatter
    lines: list[str] = field(default_factory=list)  # of the whole file

    values: dict[str, Value] = field(default_factory=dict)  # the way's frontmatter
    body: str = ""
    notes: list[str] = field(default_factory=list)  # what had no equivalent, or why there is no way
    way: Way | None = None
    # A way is kept when it differs from what its rule would give now.
    status: Literal["created", "unchanged", "kept", "skipped", "failed"] = "unchanged"

    def read(self) -> list[Problem]:
        """Returns the lines of its frontmatter that could not be read."""
        self.body = text_of(self.path)
        parts = frontmatter.split(self.body)
        if not parts:
            return []
        self.lines, self.body = self.body.split("\n"), parts.body
        self.fields, problems = parse.read_frontmatter(parts, self.path)
        return problems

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

    def block(self, once: bool = False) -> None:
        if not any(map(self.values.get, _OF_A_CALL)):
            self.notes.append("block: a prompt cannot be held, so it only advises now")
        elif once:
            self.values["hold"] = True
            self.notes.append("block: an edit is refused only once, and its retry goes ahead")
        else:
            self.values["hold"] = "ask"
            self.notes.append("block: a matching call is put to you, and refused if you cannot be asked")

    def confine(self) -> None:
        """A rule folder deep in a monorepo governs only the files beside and below it."""
        prefix, globs = patterns.in_glob(self.subfolder), self.values.get("globs")
        if self.values.get("trigger"):
            self.values |= {"trigger": "", "globs": [f"{prefix}/**"]}
        elif globs and isinstance(globs, list):
            self.values["globs"] = [patterns.under(prefix, glob) for glob in globs]
        else:
            self.notes.append(f"it is no longer limited to {self.subfolder}/")


def one_line(text: str) -> str:
    printable = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(printable.split())


def text_of(path: Path) -> str:
    text = files.read_text(path)
    if "\ufffd" in text and "\ufffd".encode() not in path.read_bytes():
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise WaysError(f"line {line} is not UTF-8 text; save the file as UTF-8")
    return text
