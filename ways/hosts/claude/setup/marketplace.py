"""Our plugin as a marketplace installs it. `plugin/setup` builds its environment, and then runs this file."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ways.base import files, places, process
from ways.hosts.claude import folders, settings
from ways.hosts.claude.setup import plugin
from ways.hosts.fields import part, parts, text


@dataclass(frozen=True)
class Installed:
    key: str  # ways@MARKETPLACE
    scope: str  # user, project, local or managed
    root: Path

    @property
    def data(self) -> Path:
        return folders.data_of(self.key)

    @property
    def removal(self) -> list[str]:
        return ["claude", "plugin", "uninstall", self.key, "--scope", self.scope]


def recorded() -> dict[str, Any]:
    """Our installs for every project, by their keys."""
    record = settings.read("", places.claude() / "plugins" / "installed_plugins.json")
    plugins = part(record.values, "plugins") if record else {}
    return {key: entries for key, entries in plugins.items() if key.startswith("ways@")}


def installed(project: Path) -> list[Installed]:
    """The installs that Claude Code has recorded for this user, or for this project."""
    plugins = recorded()
    found = []
    for key in plugins:
        for entry in parts(plugins, key):
            only_for = text(entry, "projectPath")
            if not only_for or Path(only_for).is_relative_to(project):
                found.append(Installed(key, text(entry, "scope"), Path(text(entry, "installPath"))))
    return found


def serving(project: Path, every_file: list[settings.Settings]) -> Installed | None:
    """Claude Code loads it in place of our own plugin folder, which has the same name."""
    enabled = settings.enabled_in(every_file)
    return next((found for found in installed(project) if found.key in enabled), None)


def uninstall(found: Installed) -> bool:
    """Ask the client to. An install that a team's settings name is the team's to remove."""
    if found.scope != "user" or not shutil.which("claude"):
        return False
    return process.run(found.removal, cwd="/", env=os.environ, timeout=60).code == 0


if __name__ == "__main__":
    files.write(folders.ROOT_FILE, sys.argv[1])
    files.write(Path(sys.prefix, "hook"), plugin.shell_line())
