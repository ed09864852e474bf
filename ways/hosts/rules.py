"""The permission rules in Claude Code's settings, and on its command line."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from ways.base import places
from ways.base.project import Project
from ways.hosts import permissions
from ways.hosts.claude import launch, settings
from ways.hosts.claude.settings import Settings
from ways.hosts.fields import mapping_from, part
from ways.hosts.permissions import EFFECTS, Effect, PathTest, SettingsRule

_RULE_IN_A_LIST = re.compile(r"[^\s,(]+(?:\(.*?\)(?=[\s,]|$))?")


def in_force(project: Path) -> list[SettingsRule]:
    return entries(settings.read_all(project))


def faults(project: Path) -> list[str]:
    """Why some rules could not be read."""
    every_file = settings.read_all(project)
    return [f"{places.pretty(file.path)}: {fault}" for file in every_file if (fault := _fault(file))]


def entries(all_settings: Iterable[Settings]) -> list[SettingsRule]:
    """The rules that are in force, in the order in which they are tried."""
    every = list(all_settings)
    managed = [file for file in every if file.scope == "managed"]
    if any(file.values.get("allowManagedPermissionRulesOnly") is True for file in managed):
        every = managed
    rules: list[SettingsRule] = []
    for effect in EFFECTS:
        for file in reversed(every):
            rules += _entries(file, effect)
    return rules


def _entries(file: Settings, effect: Effect) -> Iterator[SettingsRule]:
    listed = part(file.values, "permissions").get(effect)
    if not isinstance(listed, list):
        return
    for text in listed:
        rule = permissions.parse(text) if isinstance(text, str) else None
        if not rule or permissions.as_heeded(rule) != rule:
            continue
        # Only within one MCP server may an allow rule have a wildcard in the tool's name.
        if effect != "allow" or "*" not in rule.tool or re.match(r"mcp__[^*]+__", rule.tool):
            yield SettingsRule(effect, rule, file.scope, file.path)


def _fault(file: Settings) -> str | None:
    given = file.values.get("permissions", {})
    if not isinstance(given, dict):
        return "permissions is not an object, so its rules are not counted"
    for effect in EFFECTS:
        if not isinstance(given.get(effect, []), list):
            return f"permissions.{effect} is not a list, so it is not counted"
    return file.problem


def denied_reads(
    project: Project, started_in: Path | None, environment: dict[str, str]
) -> Callable[[Path], str]:
    """Gives the rule that forbids reading a file, and where it stands; empty if there is none.

    These rules say what no model should see, so they bind under every host.
    """
    start = started_in or settings.start_folder(project.root)
    tests = cache(partial(_read_denials, project, start, environment))  # not read until the first question

    def rule_against(path: Path) -> str:
        for entry, covers in tests():
            if covers(path):
                where = "Claude Code's options" if entry.scope == "option" else places.pretty(entry.path)
                return f"{entry.rule.text} in {where}"
        return ""

    return rule_against


def _read_denials(
    project: Project, start: Path, environment: dict[str, str]
) -> list[tuple[SettingsRule, PathTest]]:
    """As they would be read in each folder that the session can be said to be in."""
    given = _on_command_line(environment, start)
    tests = []
    for folder in dict.fromkeys((start, *project.sources)):
        for entry in entries([*settings.read_all(project.root, folder), *given]):
            if test := permissions.read_denial(entry, folder):
                tests.append((entry, test))
    return tests


def _on_command_line(environment: dict[str, str], start: Path) -> list[Settings]:
    found = []
    denied = []
    for option, value in launch.command_line(environment):
        if option in ("--disallowedTools", "--disallowed-tools"):
            denied += _RULE_IN_A_LIST.findall(value)
        elif option == "--settings" and value.lstrip().startswith("{"):
            found.append(Settings("option", start / "settings", mapping_from(value.encode(errors="replace"))))
        elif option == "--settings" and value and (in_file := settings.read("file", start / value)):
            found.append(in_file)
    return [*found, Settings("option", start / "settings", {"permissions": {"deny": denied}})]
