"""Our two plugin folders, which Claude Code loads with no change to its settings.

One has the hooks. The mod is a plugin of its own, since only another plugin can take those over.
"""

import json
import os
import shlex
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ways.base import files, launcher, places
from ways.base.errors import WaysError
from ways.hosts.claude import folders

OLDEST_CLIENT = (2, 1, 157)  # the first to load a plugin from the skills folder
OLDEST_FOR_MOD = (2, 1, 340)  # the first that it is known to work on
MOD_KEY = "ways-fast@skills-dir"
_MOD_SOURCE = Path(__file__).parent.with_name("mod")
# The mod knows the entries that it takes over by this matcher.
RELAYED_TOOLS = "Bash|Read|Edit|Write|Grep|Glob|NotebookEdit|Skill|ToolSearch|TodoWrite|TaskCreate|TaskUpdate"
MARK = ".installed-by-ways"
_SKILL = "skills/adopt/SKILL.md"  # in the package, and in the plugin
# Each event that we use, with the host's time limit in seconds. A prompt may run a step macro.
EVENTS = {
    "SessionStart": 60,
    "SubagentStart": 60,
    "UserPromptSubmit": 600,
    "PreToolUse": 120,
    "PostToolUse": 120,
    "PostToolUseFailure": 120,
    "Stop": 60,
    "SubagentStop": 60,
}


def handler(event: str) -> dict[str, Any]:
    gone = f"ways: the package is gone or moved; run `ways install` again, or delete {folders.plugin()}"
    otherwise = f"print({json.dumps({'systemMessage': gone})!r})" if event == "SessionStart" else "pass"
    python, *arguments = launcher.hook_argv(otherwise)
    return {"type": "command", "command": python, "args": arguments, "timeout": EVENTS[event]}


def hooks(handler_for: Callable[[str], dict[str, Any]] = handler) -> dict[str, Any]:
    events: dict[str, Any] = {}
    for event in EVENTS:
        entry = {"hooks": [handler_for(event)]}
        events[event] = [entry]
        if "ToolUse" in event:
            matchers = (RELAYED_TOOLS, f"^(?!({RELAYED_TOOLS})$)")
            events[event] = [{"matcher": matcher, **entry} for matcher in matchers]
    return {"hooks": events}


def shell_line() -> str:
    """Becomes the hook's process, or with the argument `relay`, the mod's."""
    return f'exec {shlex.join(launcher.hook_argv())} "$@"\n'


def shell_hooks() -> dict[str, Any]:
    """The hooks for a settings file."""
    shell = {"type": "command", "command": launcher.hook_command()}
    return {"hooks": {event: [{"hooks": [{**shell, "timeout": EVENTS[event]}]}] for event in EVENTS}}


def hooks_file() -> Path:
    return folders.plugin() / "hooks" / "hooks.json"


def mod_folder() -> Path:
    return folders.plugin().with_name("ways-fast")


def is_ours(folder: Path | None = None) -> bool:
    return os.path.isfile((folder or folders.plugin()) / MARK)


def _refuse_foreign(folder: Path, action: str) -> None:
    if os.path.lexists(folder) and not is_ours(folder) and not (folder.is_dir() and not os.listdir(folder)):
        raise WaysError(f"{places.pretty(folder)} was not made by `ways install`; {action}")


def _claim(folder: Path) -> None:
    _refuse_foreign(
        folder, "move it away and try again, or wire the hook yourself with `ways install --print`"
    )
    if not is_ours(folder):
        files.write(folder / MARK, "`ways install` rewrites this folder and `ways uninstall` removes it.\n")


def install() -> None:
    from importlib.metadata import metadata

    folder, about = folders.plugin(), metadata("ways")
    _claim(folder)
    manifest = {
        "name": "ways",
        "version": about["Version"],
        "description": about["Summary"],
        "author": {"name": "The ways contributors"},
        "license": "MIT",
    }
    files.write(folder / "plugin" / "run", f"shift\n{shell_line()}")  # for the mod, which gives our id first
    files.write(folder / ".claude-plugin" / "plugin.json", json.dumps(manifest, indent=2) + "\n")
    files.write(folder / _SKILL, (places.PACKAGE / _SKILL).read_bytes())
    files.write(hooks_file(), json.dumps(hooks(), indent=2) + "\n")
    files.write(folder / "bin" / "ways", launcher.script(), 0o777)  # on the PATH of Claude's Bash tool


def install_mod() -> None:
    """Writing a file makes open sessions reload the mod, so one that is up to date is left alone."""
    _claim(mod_folder())
    for name in outdated_in_mod():
        files.write(mod_folder() / name, (_MOD_SOURCE / name).read_bytes())
    shutil.rmtree(mod_faults(), ignore_errors=True)


def outdated_in_mod() -> Iterator[str]:
    """A file comes after those that it names, since the client may load the mod between two writes."""
    modules = [f"hooks/{path.name}" for path in _MOD_SOURCE.glob("hooks/*.ts*") if path.stem != "register"]
    entry_points = ("hooks/register.tsx", "hooks/hooks.json", ".claude-plugin/plugin.json")
    for name in ("types/index.d.ts", *modules, *entry_points):
        copy = mod_folder() / name
        if not os.path.isfile(copy) or copy.read_bytes() != (_MOD_SOURCE / name).read_bytes():
            yield name


def mod_faults() -> Path:
    """There the mod writes what has failed it, for each version of the client that it now stays out of."""
    return folders.data_of(MOD_KEY) / "faults"


def uninstall(folder: Path) -> bool:
    """Returns whether there was anything to remove."""
    _refuse_foreign(folder, "it was left alone")
    if not is_ours(folder):
        return False
    shutil.rmtree(folder.resolve())
    folder.unlink(missing_ok=True)
    return True
