"""Which hook handlers Claude Code would run here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ways import places
from ways.host import plugin, settings


@dataclass(frozen=True)
class Handler:
    file: Path
    event: str
    argv: tuple[str, ...]

    @property
    def identity(self) -> tuple[bool, tuple[str, ...]]:
        """Equal handlers in settings files run once; the same one in a plugin runs as well."""
        return self.file == plugin.hooks_file(), self.argv

    @property
    def is_ours(self) -> bool:
        text = " ".join(self.argv)
        return "ways.client" in text or bool(re.search(r"\bways\W? hook\W*$", text))

    @property
    def is_stale(self) -> bool:
        if "ways.client" not in self.argv[-1] or self.event not in plugin.EVENTS:
            return False
        return repr(str(places.PACKAGE.parent)) not in self.argv[-1] or not Path(self.argv[0]).exists()

    @property
    def is_agent_ways(self) -> bool:
        pattern = r"hooks/ways/|agent-ways|\bways\W? (hook|scan|show) \w"
        return not self.is_ours and bool(re.search(pattern, " ".join(self.argv)))


def handlers(project: Path) -> list[Handler]:
    files = [*settings.read_all(project), *filter(None, [settings.read("plugin", plugin.hooks_file())])]
    return [handler for file in files for handler in _handlers_in(file)]


def _mappings(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _handlers_in(file: settings.Settings) -> Iterator[Handler]:
    events = file.values.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        for handler in (handler for group in _mappings(groups) for handler in _mappings(group.get("hooks"))):
            args = handler["args"] if isinstance(handler.get("args"), list) else []
            yield Handler(file.path, event, tuple(map(str, (handler.get("command", ""), *args))))


def switched_off(project: Path) -> str | None:
    deciding = [file for file in settings.read_all(project) if "disableAllHooks" in file.values]
    if deciding and deciding[-1].values["disableAllHooks"]:
        return f"disableAllHooks is set in {places.pretty(deciding[-1].path)}"
    if plugin.is_ours() and settings.plugin_switches(project).get("ways@skills-dir") is False:
        return "ways@skills-dir is turned off under enabledPlugins"
    return None
