"""The check `secret-values`: printing the values in a file of secrets into the transcript."""

import os
import re
from glob import iglob
from itertools import islice, pairwise
from pathlib import Path

from ways.base import files
from ways.base.paths import real_path
from ways.checks import wording
from ways.checks.call import Call
from ways.hosts.event import Event
from ways.session.findings import Finding
from ways.shell import Action, SimpleCommand

_PRINTERS = ("cat", "bat", "head", "tail", "less", "more", "nl", "tac", "sort", "get-content")
_SEARCHES = ("grep", "egrep", "rg")
_WITHOUT_LINES = ("-o", "-c", "-q", "-l", "-L", "--only-matching", "--count", "--quiet")
_MOST_FILES = 20  # of one glob
_SETTING = r"""(?i)(key|secret|token|password|passwd|pass|pwd)["']? *[=:] *["']?([^\s"'#]+)"""
_PLACEHOLDER = r"(?i)^([<${\[]|(true|false|null|none)$)|your|change.?me|example|placeholder|xxx|\.\.\."


def looks_at_command(command: SimpleCommand) -> bool:
    is_printer = command.program.lower() in (*_PRINTERS, *_SEARCHES)
    return is_printer and not command.is_remote and any(_may_be_one(file.path) for file in command.files)


def looks_at_tool(event: Event) -> bool:
    return event.only_reads_files and any(_may_be_one(file.path) for file in event.files)


def _may_be_one(path: str) -> bool:
    return wording.is_named_like_a_secret(path.replace("*", ""))


def run(call: Call) -> Finding | None:
    stages = _pipeline(call.event.action, call.part) if call.part else []
    if stages is None:
        return None
    named = [file.path for file in call.command.files]
    paths = [path for name in named for path in (islice(iglob(name), _MOST_FILES) if "*" in name else [name])]
    shown = [path for path in paths if _may_be_one(path) and _shows_a_secret(path, stages)]
    if not shown:
        return None
    names = wording.listed([os.path.relpath(path, call.event.cwd) for path in shown])
    text = f"This reads out {names}, whose values look like secrets."
    return Finding(text, tuple(f"printing {real_path(path)}" for path in shown))


def _pipeline(action: Action, command: SimpleCommand) -> list[SimpleCommand] | None:
    """The command and those that it is piped through. None unless their output surely reaches the agent."""
    line = next((one for one in action.lines if any(part is command.written for part in one.parts)), None)
    if not line or not (line.started_by or line is action.lines[0]):  # it may be a substitution
        return None
    piped = {id(part) for part, after in pairwise(line.parts) if after == "|"}
    in_line = set(map(id, line.parts))
    stages = []
    for stage in action.commands[action.commands.index(command) :]:
        if id(stage.written) in in_line:
            stages.append(stage)
            if id(stage.written) not in piped:
                break
    is_redirected = any(re.match("[1&]?>", word.value) for word in stages[-1].written.redirects)
    if is_redirected or any(file.writes for file in stages[-1].files):
        return None
    outer = _pipeline(action, line.started_by) if line.started_by else [command]
    return outer and stages + outer[1:]


def _shows_a_secret(path: str, stages: list[SimpleCommand]) -> bool:
    lines = files.text_or_empty(Path(path)).split("\n")
    for stage in stages:
        lines = _passed_on(stage, lines)
    values = (found[2] for line in lines if (found := re.search(_SETTING, line)))
    is_set = any(not re.search(_PLACEHOLDER, value) for value in values)
    return is_set or any(map(wording.SECRET.search, lines))


def _passed_on(stage: SimpleCommand, lines: list[str]) -> list[str]:
    """None of the lines, if it is a program that may hide the values."""
    program = stage.program.lower()
    if program in _PRINTERS:
        return lines
    arguments = stage.arguments("-e -A -B -C -m")
    patterns = arguments.values("-e") or arguments.operands[:1]
    if program not in _SEARCHES or None in patterns or arguments.has(*_WITHOUT_LINES):
        return []
    fold = str.lower if arguments.has("-i") else str
    texts = [fold(text.strip("^()\\")) for pattern in patterns for text in str(pattern).split("|")]
    return [line for line in lines if any(text in fold(line) for text in texts) != arguments.has("-v")]
