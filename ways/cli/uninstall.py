"""Remove what `ways install` added. Your ways, config and trust are kept."""

import argparse
import shlex
import shutil
from pathlib import Path

from ways import link
from ways.base import places
from ways.base.project import current_project
from ways.cli.install import add_host
from ways.cli.output import say
from ways.hosts.claude import marketplace, mod_folder, plugin, settings, wiring
from ways.hosts.codex import hook_script, hooks_file
from ways.hosts.codex import wiring as codex_wiring
from ways.transport import starting

EXAMPLE = "ways uninstall\nways uninstall --host codex"
_KEPT = "Your ways, config, trust and log are kept, and so is any `ways` package that you installed."


def configure(parser: argparse.ArgumentParser) -> None:
    add_host(parser)


def run(args: argparse.Namespace) -> int:
    if args.host == "codex":
        _leave_codex()
    else:
        _leave_claude()
    return 0


def _leave_claude() -> None:
    from ways.steps import api

    project = current_project().root
    wired = _still_wired()
    in_codex = codex_wiring.wired_in(project)
    # The daemon goes first, since its code may go with a marketplace's plugin.
    stopped = not wired and not in_codex and _stop_daemon()
    removed = []
    for folder in (places.plugin(), mod_folder.folder()):
        if plugin.uninstall(folder):
            removed.append(f"the plugin folder {places.pretty(folder)}")
    api.remove_stubs()
    staying = []
    codex_lost_its_copy = False
    for found in marketplace.installed(project):
        if marketplace.uninstall(found):
            removed.append(f"the plugin {found.key}, with its environment")
            codex_lost_its_copy |= hook_script.runs_a_copy_in(found.data)
        else:
            staying.append(found)
    if not wired and not staying and not in_codex:
        removed += _remove_shared()

    _say_what_went(removed, stopped)
    for found in staying:
        say(f"The plugin {found.key} is still installed, so any model was kept for it.")
        say(f"To finish, run `{shlex.join(found.removal)}` and delete {places.pretty(places.cache())}.")
    if in_codex:
        say("ways is still wired into Codex, so any model and daemon were kept for it.")
        say("`ways uninstall --host codex` removes that too.")
    if codex_lost_its_copy:
        say("Codex ran the plugin's copy of ways: install another and run `ways install --host codex`.")
    if wired:
        _say_pasted(wired, "ways uninstall")
    elif not in_codex:
        say("Any hooks that you pasted into another project's settings still run, and now match by words.")
    say(_KEPT)
    say("Restart open Claude Code sessions: they keep the hooks that they started with.")


def _leave_codex() -> None:
    project = current_project().root
    removal = codex_wiring.uninstall()
    removed = []
    if removal.had_hooks:
        removed.append(f"our hooks from {places.pretty(hooks_file.users())}")
    if hook_script.uninstall():
        removed.append(f"the launcher {places.pretty(hook_script.path())}")
    wired = [places.pretty(path) for path in codex_wiring.wired_in(project)]
    in_claude = plugin.is_ours() or marketplace.is_installed_anywhere() or _still_wired()
    stopped = False
    if not wired and not in_claude:
        stopped = _stop_daemon()
        removed += _remove_shared()

    _say_what_went(removed, stopped)
    if removal.moved:
        events = ", ".join(removal.moved)
        say(f"Codex will ask again about the hooks that followed ours in one group, under {events}.")
    if in_claude:
        say("ways is still wired into Claude Code, so any model and daemon were kept for it.")
        say("`ways uninstall` removes that too.")
    if wired:
        _say_pasted(wired, "ways uninstall --host codex")
    say(_KEPT)


def _stop_daemon() -> bool:
    return starting.stop(link.address()) is not None


def _remove_shared() -> list[str]:
    """Remove what serves every host, and name what a person would miss."""
    shutil.rmtree(places.state() / "bin", ignore_errors=True)
    if _remove(places.cache()):
        return [f"the cache {places.pretty(places.cache())}, with any model and packs in it"]
    return []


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


def _say_what_went(removed: list[str], stopped: bool) -> None:
    for thing in removed:
        say(f"Removed {thing}.")
    if stopped:
        say("Stopped the daemon.")
    if not removed:
        say("Nothing was removed.")


def _say_pasted(wired: list[str], command: str) -> None:
    say(f"ways is still wired in {' and '.join(wired)}, so any model was kept for it.")
    say(f"To finish, remove its hooks there and run `{command}` again.")
