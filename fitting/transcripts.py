"""Reading the turns that people typed out of public transcripts, in local clones of their repositories."""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ways.hosts.fields import part, parts, text

_HEADING = re.compile(r"^_\*\*(User|Agent|Assistant)(.*)\*\*_[ \t]*$", re.MULTILINE)
_ASIDE = re.compile(r"<(tool-use|think|details)\b.*?</\1>|^---\s*$", re.DOTALL | re.MULTILINE)
_ADDED = re.compile(r"<(system[-_](?:reminder|instruction)|ide_\w+)>.*?</\1>", re.DOTALL)


@dataclass(frozen=True)
class Turn:
    prompt: str
    previous_reply: str


def read(clones: Path, repository: str, blob: str) -> list[Turn]:
    """Every message in the user's role, whoever wrote it. A label names one by its place in this list."""
    clone = clones / repository.replace("/", "+") / "repo"
    shown = subprocess.run(["git", "-C", clone, "show", blob], capture_output=True, check=False)
    if shown.returncode:
        raise SystemExit(f"{clone} lacks the file {blob}; see fitting/README.md")
    content = shown.stdout.decode(errors="replace").replace("\r\n", "\n")
    messages = _claude_code(content) if content.startswith("{") else _specstory(content)
    turns = []
    reply = ""
    for from_user, message in messages:
        said = _ADDED.sub("", message).strip()
        if from_user:
            turns.append(Turn(said, reply))
        elif said:
            reply = said
    return turns


def _claude_code(content: str) -> Iterator[tuple[bool, str]]:
    for line in content.split("\n"):
        if '"tool_use_id"' in line:
            continue
        try:
            row = json.loads(line)
        except ValueError:
            continue
        if text(row, "type") in ("user", "assistant") and not row.get("isSidechain"):
            message = part(row, "message")
            blocks = [block["text"] for block in parts(message, "content") if "text" in block]
            yield row["type"] == "user", text(message, "content") or "\n".join(blocks)


def _specstory(content: str) -> Iterator[tuple[bool, str]]:
    headings = list(_HEADING.finditer(content))
    section_ends = [heading.start() for heading in headings[1:]] + [len(content)]
    for heading, end in zip(headings, section_ends, strict=False):
        section = content[heading.end() : end]
        if heading[1] == "User":
            yield True, _without_closing_rules(section)
        elif "sidechain" not in heading[2]:
            yield False, _ASIDE.sub("", section)


def _without_closing_rules(section: str) -> str:
    section = section.rstrip()
    while section.endswith("\n---"):
        section = section.removesuffix("\n---").rstrip()
    return section
