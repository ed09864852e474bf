"""Writing a new way into a root, without harming anything that is there."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from ways.authoring.lint import triggers
from ways.base import frontmatter, places
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.tree import leaves
from ways.catalog import fields, parse
from ways.catalog.way import Way

Value: TypeAlias = "str | list[str] | bool | Mapping[str, Value]"

MAX_ID = 200

_OTHER_TRIGGERS = """\
Any one trigger shows the way. Others that it could have:
commands: ^make deploy      # a regex on each command that Claude runs
globs: src/**/*.sql         # files that Claude reads or edits
vocabulary: rollout canary  # with the description, matches a prompt by meaning"""

_MACRO = """\
#!/usr/bin/env bash
# Runs in the project's root when the way is shown. What it prints goes before the way's text.
# Report the state that the guidance depends on, in a few lines, and exit 0.

if branch=$(git branch --show-current 2>/dev/null); then
  echo "**Branch**: ${branch:-none, HEAD is detached}"
else
  echo "**Branch**: none, this folder is outside git"
fi
"""


def scaffold(root: Layer, typed_id: str, given: Mapping[str, str], macro: bool) -> tuple[str, list[Path]]:
    """Write a way with the `given` triggers, or else with a pattern made from its name: its id and files."""
    way_id = _checked(typed_id)
    if taken := occupant(root, way_id):
        raise WaysError(f"{places.pretty(taken)} already exists; edit it, or choose another id")
    topic = topic_of(way_id)
    values: dict[str, str] = {"description": f"How we handle {topic}"}
    values |= given or {"pattern": _pattern(topic)}
    if macro:
        values |= {"macro": "prepend", "requires": "Bash(git branch --show-current)"}
    body = (
        f"# {topic[0].upper()}{topic[1:]}\n\n"
        f"Replace this with what Claude should know or do about {topic}. Keep it short and specific."
    )
    text = way_text(values, body, _OTHER_TRIGGERS)
    way = parsed(root, way_id, text)
    for problem in triggers.check(way):
        if problem.is_error:
            raise WaysError(problem.message)
    contents = {way.path: text}
    if macro:
        contents[way.path.with_name("macro.sh")] = _MACRO
    create(contents)
    return way_id, list(contents)


def _checked(typed: str) -> str:
    way_id = re.sub(r"(?i)\.md$", "", typed.rstrip("/"))
    if len(way_id) > MAX_ID:
        raise WaysError(f"the id is over {MAX_ID} characters; shorten it")
    if not all(re.fullmatch(r"[^\W_][\w.-]*", part) for part in way_id.split("/")):
        raise WaysError(
            f"{typed!r} cannot be an id; use names of letters, digits and hyphens "
            "with / between them, such as db/migrations"
        )
    if way_id.lower().endswith(".check"):
        raise WaysError(f"{typed!r} cannot be an id, since .check marks a check file; choose another")
    return way_id


def topic_of(way_id: str) -> str:
    """Words that fire the default pattern."""
    return " ".join(re.findall(r"[^\W_]+", way_id.rpartition("/")[2]))


def _pattern(topic: str) -> str:
    # Other languages inflect in their own ways, so only an English name is tied to the edges of a word.
    text = re.sub(r"(?<=[a-z]{3}[a-rt-z])s$", "", topic.replace(" ", "[ _.-]*"))
    return r"\b" * text[0].isascii() + text + r"s?\b" * text[-1].isascii()


def way_text(values: Mapping[str, Value], body: str, comment: str = "") -> str:
    """A whole file, which our reader and a strict YAML parser read alike. Empty keys are left out."""
    return frontmatter.join(_written(values), body.strip("\n").rstrip() + "\n", comment)


def _written(value: Value) -> Any:
    if isinstance(value, Mapping):
        return {key: _written(inner) for key, inner in value.items() if inner}
    if isinstance(value, list):
        return _written(value[0]) if len(value) == 1 else list(map(_written, value))
    if isinstance(value, str):
        # Our reader takes an escape such as `\b` for a regex's, so some control characters have no spelling.
        read, _ = fields.read_document(frontmatter.join({"key": value}, ""), Path())
        if "key" not in read or read["key"].value != value:
            raise WaysError(f"{value[:60]!a} cannot be written as frontmatter; remove its control characters")
    return value


def parsed(root: Layer, way_id: str, text: str) -> Way:
    """The way that this text would be. One that the hook would complain of is refused."""
    way = parse.parse(text, parse.Source(way_id, root, _way_path(root, way_id)))
    assert way, "it was written with frontmatter"
    if way.problems:
        raise WaysError(way.problems[0].message)
    return way


def _way_path(root: Layer, way_id: str) -> Path:
    path = root.path / way_id / f"{way_id.rpartition('/')[2]}.md"
    if leaves(path.parent, root.confined_to):
        raise WaysError(
            f"{places.pretty(path.parent)} leads out of an untrusted project through a link, "
            "so nothing is written there; `ways trust` allows it"
        )
    return path


def occupant(root: Layer, way_id: str) -> Path | None:
    """A file that has this id in any layout, or a script that a new way with the id would adopt."""
    path = _way_path(root, way_id)
    beside = ("way.md", "macro.sh", "macro.yaml", "postcheck.sh", "precheck.sh", "precheck.py")
    options = (path, root.path / f"{way_id}.md", *map(path.with_name, beside))
    return next((option for option in options if os.path.lexists(option)), None)


def create(contents: Mapping[Path, str]) -> None:
    """Write every file or none. One that exists, even as a dangling link, is never replaced."""
    made = []
    try:
        for path, text in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o777 if path.suffix == ".sh" else 0o666, exist_ok=False)
            made.append(path)
            path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        for done in made:
            done.unlink()
        raise WaysError(
            f"{places.pretty(path)} could not be created ({error.strerror}); check its folder and try again"
        ) from None


def shown(path: Path) -> str:
    """A path that an editor started in this folder can open."""
    return str(path.relative_to(Path.cwd())) if Path.cwd() in path.parents else places.pretty(path)
