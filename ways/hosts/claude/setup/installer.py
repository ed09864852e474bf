"""Claude Code's Setup."""

import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ways.base import places
from ways.hosts.claude import folders, settings
from ways.hosts.claude.setup import checkup, marketplace, plugin
from ways.hosts.codex.setup import hook_script
from ways.hosts.setup import Removal, Setup


def install(project: Path) -> Iterator[str]:
    if folders.plugin_root():
        plugin.install_mod()
        if hook_script.runs_a_copy_in(Path(sys.prefix).parent):  # an earlier version, which will be deleted
            hook_script.install()
        yield "This copy belongs to the marketplace's plugin, which is wired already."
        return
    plugin.install()
    plugin.install_mod()
    yield f"Installed in {places.pretty(folders.plugin())}. It takes effect in new Claude Code sessions."
    if rival := marketplace.serving(project, settings.read_all(project)):
        yield f"Claude Code loads {rival.key} in its place, until you run `{shlex.join(rival.removal)}`."


def uninstall(project: Path) -> Removal:
    removed, notes, is_complete = [], [], True
    for folder in (folders.plugin(), plugin.mod_folder()):
        if plugin.uninstall(folder):
            removed.append(f"the plugin folder {places.pretty(folder)}")
    shutil.rmtree(folders.data_of(plugin.MOD_KEY), ignore_errors=True)
    for found in marketplace.installed(project):
        if not marketplace.uninstall(found):
            is_complete = False
            notes.append(f"The plugin {found.key} is still installed, so any model was kept for it.")
            cache = places.pretty(places.cache())
            notes.append(f"To finish, run `{shlex.join(found.removal)}` and delete {cache}.")
            continue
        removed.append(f"the plugin {found.key}, with its environment")
        if hook_script.runs_a_copy_in(found.data):
            fix = "install another and run `ways install --host codex`"
            notes.append(f"Codex ran the plugin's copy of ways: {fix}.")
    notes.append("Restart open Claude Code sessions: they keep the hooks that they started with.")
    return Removal(removed, notes, is_complete)


SETUP = Setup(plugin.shell_hooks, install, uninstall, checkup.survey, checkup.diagnose)
