"""Codex's Setup."""

from collections.abc import Iterator
from pathlib import Path

from ways.base import places
from ways.hosts import versions
from ways.hosts.codex import age
from ways.hosts.codex.setup import hook_script, hooks_file, wiring
from ways.hosts.codex.setup.checkup import diagnose as diagnose
from ways.hosts.codex.setup.checkup import hook_argv as hook_argv
from ways.hosts.codex.setup.wiring import shell_hooks as shell_hooks
from ways.hosts.setup import Removal


def install(project: Path) -> Iterator[str]:
    where = places.pretty(hooks_file.users())
    if wiring.install():
        yield f"Installed in {where}. It takes effect in new Codex sessions."
        yield "Codex will ask you to approve the hooks once. Until then it skips them, in `codex exec` too."
    else:
        yield f"Already installed in {where}. Any approval that you gave in Codex still holds."
    if problem := age.problem(versions.installed("codex")):
        yield f"{problem}. Please {age.FIX}."


def uninstall(project: Path) -> Removal:
    removal = wiring.uninstall()
    if hook_script.uninstall():
        removal.removed.append(f"the launcher {places.pretty(hook_script.path())}")
    return removal


def pasted_in(project: Path) -> list[Path]:
    return [path for path in wiring.wired_in(project) if path != hooks_file.users()]


def is_wired(project: Path) -> bool:
    return bool(wiring.wired_in(project))


is_installed = is_wired
