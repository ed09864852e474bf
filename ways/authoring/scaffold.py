"""A first version of a way, which fires as it is."""

import re
from collections.abc import Mapping
from pathlib import Path

from ways.authoring.lint import triggers
from ways.authoring.writing import create, occupant, parsed, way_text
from ways.base import places
from ways.base.errors import WaysError
from ways.base.layer import Layer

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


def new_way(root: Layer, typed_id: str, given: Mapping[str, str], macro: bool) -> tuple[str, list[Path]]:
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
