"""Which hook handlers Claude Code would run here."""

import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ways.base import places
from ways.hosts.claude import settings
from ways.hosts.claude.setup import marketplace, plugin
from ways.hosts.fields import part, parts


@dataclass(frozen=True)
class Handler:
    scope: str  # that of the settings file, or plugin or marketplace
    file: Path
    event: str
    argv: tuple[str, ...]

    @property
    def is_in_plugin(self) -> bool:
        return self.scope in ("plugin", "marketplace")

    @property
    def is_ours(self) -> bool:
        text = " ".join(self.argv)
        if self.scope == "marketplace":
            return bool(re.search(r"CLAUDE_PLUGIN_DATA}?/hook\b", text))
        return "ways.client" in text or bool(re.search(r"\bways\W? hook\W*$", text))

    @property
    def is_stale(self) -> bool:
        words = list(self.argv)
        if len(words) == 1:
            with suppress(ValueError):
                words = shlex.split(words[0])
        code = next((word for word in words if "ways.client" in word), None)
        if not code or self.event not in plugin.EVENTS:
            return False
        return repr(str(places.PACKAGE.parent)) not in code or not shutil.which(words[0])

    @property
    def is_agent_ways(self) -> bool:
        pattern = r"hooks/ways/|agent-ways|\bways\W? (hook|scan|show) \w"
        return not self.is_ours and bool(re.search(pattern, " ".join(self.argv)))


def handlers(
    every_file: list[settings.Settings], from_marketplace: marketplace.Installed | None = None
) -> list[Handler]:
    """Those in the given settings files, and in the marketplace's plugin or else our own."""
    if from_marketplace:
        in_plugin = settings.read("marketplace", from_marketplace.root / "plugin" / "hooks.json")
    else:
        in_plugin = settings.read("plugin", plugin.hooks_file())
    files = [*every_file, *filter(None, [in_plugin])]
    return [handler for file in files for handler in _handlers_in(file)]


def _handlers_in(file: settings.Settings) -> Iterator[Handler]:
    events = part(file.values, "hooks")
    for event in events:
        for handler in (handler for group in parts(events, event) for handler in parts(group, "hooks")):
            args = handler["args"] if isinstance(handler.get("args"), list) else []
            yield Handler(file.scope, file.path, event, tuple(map(str, (handler.get("command", ""), *args))))
