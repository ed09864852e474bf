"""The user's `Read` deny rules. They say what no model should see, so they bind under every host."""

import re
from functools import cached_property
from pathlib import Path

from ways.base import places
from ways.base.project import Project
from ways.hosts.claude import permissions, settings
from ways.hosts.claude.settings import Settings
from ways.hosts.fields import mapping_from

_RULE_IN_A_LIST = re.compile(r"[^\s,(]+(?:\(.*?\)(?=[\s,]|$))?")


class DeniedReads:
    """The files are read at the first question. `pid` is that of the session's Claude Code, if known."""

    def __init__(self, project: Project, started_in: Path | None = None, pid: str = "") -> None:
        self._project = project
        self._start = started_in or settings.start_folder(project.root)
        self._pid = pid

    def rule_against(self, path: Path) -> str:
        """The rule and where it stands; empty if there is none."""
        for entry, covers in self._tests:
            if covers(path):
                where = "Claude Code's options" if entry.scope == "option" else places.pretty(entry.path)
                return f"{entry.rule.text} in {where}"
        return ""

    @cached_property
    def _tests(self) -> list[tuple[permissions.SettingsRule, permissions.PathTest]]:
        """As they would be read in each folder that the session can be said to be in."""
        given = _on_command_line(self._pid, self._start)
        tests = []
        for folder in dict.fromkeys((self._start, *self._project.sources)):
            for entry in permissions.entries([*settings.read_all(self._project.root, folder), *given]):
                if test := permissions.read_denial(entry, folder):
                    tests.append((entry, test))
        return tests


def _on_command_line(pid: str, start: Path) -> list[Settings]:
    found = []
    denied = []
    for option, value in _options(pid):
        if option in ("--disallowedTools", "--disallowed-tools"):
            denied += _RULE_IN_A_LIST.findall(value)
        elif option == "--settings" and value.lstrip().startswith("{"):
            found.append(Settings("option", start / "settings", mapping_from(value.encode(errors="replace"))))
        elif option == "--settings" and (in_file := settings.read("file", start / value)):
            found.append(in_file)
    return [*found, Settings("option", start / "settings", {"permissions": {"deny": denied}})]


def _options(pid: str) -> list[tuple[str, str]]:
    """Each value, with the option that it follows."""
    if not pid.isdecimal():
        return []
    import psutil

    try:
        words = psutil.Process(int(pid)).cmdline()
    except (psutil.Error, OverflowError):
        return []
    found = []
    option = ""
    for word in words:
        value = word
        if word.startswith("-"):
            option, _, value = word.partition("=")
        if value:
            found.append((option, value))
    return found
