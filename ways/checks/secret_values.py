"""The check `secret-values`: printing the values in a file of secrets into the transcript."""

import re
import shlex
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import re2

from ways.base import files
from ways.base.errors import WaysError
from ways.base.paths import real_path
from ways.catalog.regex import options
from ways.checks import wording
from ways.checks.call import Call, CutShort
from ways.hosts.event import Event
from ways.session.findings import Finding
from ways.shell import Action, SimpleCommand
from ways.shell.word import UNKNOWN

_PRINTERS = ("cat", "bat", "head", "tail", "less", "more", "nl", "tac", "sort", "diff", "get-content")
_SEARCHES = ("grep", "egrep", "rg")
_WITHOUT_LINES = ("-c", "-q", "-l", "-L", "--count", "--quiet", "--files-with-matches")
_BEFORE = "-B --before-context -C --context"
_AFTER = "-A --after-context -C --context"
_OFTEN_HARMLESS = r"/\.(npmrc|envrc|dev\.vars|git-credentials)$|\.(tfvars|pem)$"  # so not named like a secret
_SETTING = r"""(?i)(key|secret|token|password|passwd|pass|pwd)["']? *[=:] *["']?([^\s"'#]+)"""
_PLACEHOLDER = (
    r"(?i)^([<${\[]|(.{1,5}|postgres|password|secret)$)|your|change.?me|example|placeholder|xxx|\.\.\."
    r"|/.*\.[a-z]{2,7}$"  # a file's name
)


def looks_at_command(command: SimpleCommand) -> bool:
    is_printer = command.program.lower() in (*_PRINTERS, *_SEARCHES, "sed")
    return is_printer and any(_may_be_one(file.path) for file in command.files)


def looks_at_tool(event: Event) -> bool:
    if search := event.call.search:
        return _may_be_one(str(event.cwd / search[-1]))
    return event.only_reads_files and any(_may_be_one(file.path) for file in event.files)


def _may_be_one(path: str) -> bool:
    return wording.is_named_like_a_secret(path) or bool(re.search(_OFTEN_HARMLESS, path))


def run(call: Call) -> Finding | None:
    if search := call.event.call.search:
        event = replace(call.event, call=replace(call.event.call, command=shlex.join(search)))
        call = replace(call, event=event, part=event.action.commands[0])
    paths = (file.path for file in call.command.files)
    shown = [path for path in paths if _may_be_one(path) and _shows_a_secret(path, call)]
    if not shown:
        return None
    text = f"This reads out {wording.listed(call.shown(shown))}, whose values look like secrets."
    return Finding(text, tuple(f"printing {real_path(path)}" for path in shown))


def _shows_a_secret(path: str, call: Call) -> bool:
    try:
        lines = files.read_text(Path(path)).split("\n")
    except files.TooLong:
        lines = [UNKNOWN]
    except (OSError, WaysError):
        return False
    if call.part:
        lines = _reaching_the_agent(_passed_on(call.part, lines), call.part, call.event.action)
    if UNKNOWN in lines:
        raise CutShort(f"did not read {wording.code(path)}, which is too large and may hold secrets")
    values = (found[2] for line in lines if (found := re.search(_SETTING, line)))
    is_set = any(not re.search(_PLACEHOLDER, value) for value in values)
    return is_set or any(map(wording.SECRET.search, lines))


def _reaching_the_agent(lines: list[str], command: SimpleCommand, action: Action) -> list[str]:
    """Of the lines that the command prints."""
    is_redirected = any(re.match("[1&]?>", word.value) for word in command.written.redirects)
    if is_redirected or command.is_captured or any(file.writes for file in command.files):
        return []
    if reader := next((other for other in action.commands if other.piped_from is command), None):
        return _reaching_the_agent(_passed_on(reader, lines), reader, action)
    return _reaching_the_agent(lines, command.started_by, action) if command.started_by else lines


def _passed_on(stage: SimpleCommand, lines: list[str]) -> list[str]:
    """None of the lines, if it is a program that may hide the values."""
    program = stage.program.lower()
    arguments = stage.arguments(f"-e -m {_BEFORE} {_AFTER}")
    patterns = arguments.values("-e") or arguments.operands[:1]
    pattern = "|".join(map(str, patterns))
    if program in _PRINTERS or (program == "sed" and re.fullmatch(r"[\d,$]+p", pattern)):
        return lines
    if program not in _SEARCHES or None in patterns or arguments.has(*_WITHOUT_LINES):
        return []
    if lines == [UNKNOWN]:
        return lines
    case = "" if arguments.has("-i") else "(?-i)"
    try:
        regex = re2.compile(case + pattern.replace("\\|", "|"), options())
    except re2.error:
        return []
    if arguments.has("-o", "--only-matching"):
        return [found[0] for line in lines for found in regex.finditer(line)]
    hits = [at for at, line in enumerate(lines) if bool(regex.search(line)) != arguments.has("-v")]
    before = _how_many(arguments.values(*_BEFORE.split()))
    after = _how_many(arguments.values(*_AFTER.split()))
    return [line for at, line in enumerate(lines) if bisect(hits, at + before) > bisect(hits, at - after - 1)]


def _how_many(values: Sequence[str | None]) -> int:
    return max((int(value[:9]) for value in values if value and value.isdecimal()), default=0)
