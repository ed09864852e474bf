"""Remove what `ways install` added. Your ways, config and trust are kept."""

import argparse
import shlex
import shutil
from pathlib import Path

from ways import client
from ways.base import places
from ways.base.project import current_project
from ways.cli.output import say
from ways.hosts.claude import marketplace, mod_folder, plugin, settings, wiring
from ways.transport import starting

EXAMPLE = "ways uninstall"


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    from ways.steps import api

    wired = _still_wired()
    stopped = not wired and starting.stop(client.address()) is not None
    removed = []
    for folder in (places.plugin(), mod_folder.folder()):
        if plugin.uninstall(folder):
            removed.append(f"the plugin folder {places.pretty(folder)}")
    api.remove_stubs()
    staying = []
    for found in marketplace.installed(current_project().root):
        if marketplace.uninstall(found):
            removed.append(f"the plugin {found.key}, with its environment")
        else:
            staying.append(found)
    if not wired and not staying:
        shutil.rmtree(places.state() / "bin", ignore_errors=True)
        if _remove(places.cache()):
            removed.append(f"the cache {places.pretty(places.cache())}, with any model and packs in it")

    for thing in removed:
        say(f"Removed {thing}.")
    if stopped:
        say("Stopped the daemon.")
    if not removed:
        say("Nothing was removed.")
    for found in staying:
        say(f"The plugin {found.key} is still installed, so any model was kept for it.")
        say(f"To finish, run `{shlex.join(found.removal)}` and delete {places.pretty(places.cache())}.")
    _say_what_is_left(wired)
    return 0


def _still_wired() -> list[str]:
    """The settings files in sight that run ways. We never edit them."""
    project = current_project().root
    every_file = settings.read_all(project) + settings.read_all(project, settings.start_folder(project))
    ours = [handler for handler in wiring.handlers(every_file) if handler.is_ours]
    return sorted({places.pretty(handler.file) for handler in ours if handler.scope != "plugin"})


def _remove(folder: Path) -> bool:
    """Returns whether it was there."""
    if folder.is_symlink():  # what it points to may hold more than our files
        folder.unlink()
        return True
    if not folder.exists():
        return False
    shutil.rmtree(folder)
    return True


def _say_what_is_left(wired: list[str]) -> None:
    if wired:
        say(f"ways is still wired in {' and '.join(wired)}, so any model was kept for it.")
        say("To finish, remove its hooks there and run `ways uninstall` again.")
    else:
        say("Any hooks that you pasted into another project's settings still run, and now match by words.")
    say("Your ways, config, trust and log are kept, and so is any `ways` package that you installed.")
    say("Restart open Claude Code sessions: they keep the hooks that they started with.")
