"""Codex's Setup: our handlers in the user's `hooks.json`.

Codex approves a hook by its position, so no other may move.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ways.base import files, json_text, launcher, places
from ways.base.errors import WaysError
from ways.hosts import versions
from ways.hosts.codex import age
from ways.hosts.codex.setup import hook_script, hooks_file
from ways.hosts.codex.setup.checkup import diagnose as diagnose
from ways.hosts.codex.setup.checkup import hook_argv as hook_argv
from ways.hosts.codex.setup.hooks_file import EVENTS, Entry, HooksFile
from ways.hosts.setup import Removal

# Codex warns of a context limit on any other event.
_CARRY_CONTEXT = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")
_NEW_FILE = '{\n  "hooks": {}\n}\n'


def _handler(event: str, command: str) -> dict[str, Any]:
    handler = {"type": "command", "command": command, "timeout": EVENTS[event]}
    if event in _CARRY_CONTEXT:
        handler["additionalContextLimit"] = 0  # no cap: we size an answer ourselves
    return handler


def shell_hooks() -> dict[str, Any]:
    """The hooks to paste by hand. They need no launcher, so they name this installation."""
    command = launcher.hook_command()
    return {"hooks": {event: [{"hooks": [_handler(event, command)]}] for event in EVENTS}}


def install(project: Path) -> Iterator[str]:
    before = _read_for_change()
    where = places.pretty(before.path)
    if rejection := before.rejection():
        raise WaysError(f"{where}: {rejection}; take that out and try again")
    file = replace(before, text=before.text or _NEW_FILE)
    if "hooks" not in file.values:
        file = replace(file, text=json_text.append(file.text, (), {}, key="hooks"))
    for event in EVENTS:
        file = _wire(file, event)
    hook_script.install()
    if file.text == before.text and not before.has_bom:  # Codex cannot read a file with a BOM
        yield f"Already installed in {where}. Any approval that you gave in Codex still holds."
    else:
        files.write(file.path, file.text)
        yield f"Installed in {where}. It takes effect in new Codex sessions."
        yield "Codex will ask you to approve the hooks once. Until then it skips them, in `codex exec` too."
    if problem := age.problem(versions.installed("codex")):
        yield f"{problem}. Please {age.FIX}."


def uninstall(project: Path) -> Removal:
    file = _read_for_change()
    ours = file.ours()
    moved = set()  # the events under which someone else's handler followed ours in one group
    for entry in reversed(ours):
        if file.groups(entry.event)[entry.group]["hooks"][entry.index + 1 :]:
            moved.add(entry.event)
        file = _unwire(file, entry)
    if ours and file.values == {"hooks": {}} and not file.path.is_symlink():
        file.path.unlink()
    elif ours:
        files.write(file.path, hooks_file.BOM * file.has_bom + file.text)
    removed = [f"our hooks from {places.pretty(file.path)}"] if ours else []
    if hook_script.is_ours():
        hook_script.path().unlink()
        removed.append(f"the launcher {places.pretty(hook_script.path())}")
    events = ", ".join(sorted(moved))
    note = f"Codex will ask again about the hooks that followed ours in one group, under {events}."
    return Removal(removed, [note] if moved else [])


def pasted_in(project: Path) -> list[Path]:
    return [path for path in hooks_file.wired_in(project) if path != hooks_file.users()]


def is_wired(project: Path) -> bool:
    return bool(hooks_file.wired_in(project))


is_installed = is_wired


def _read_for_change() -> HooksFile:
    try:
        return hooks_file.read(hooks_file.users())
    except WaysError as error:
        raise WaysError(f"{error}; nothing was changed, so mend that file and try again") from None


def _wire(file: HooksFile, event: str) -> HooksFile:
    handler = _handler(event, hook_script.command())
    group = {"hooks": [handler]}
    present = [entry for entry in file.ours() if entry.event == event]
    for repeat in reversed(present[1:]):
        file = _unwire(file, repeat)
    if present and present[0].handler == handler:
        return file
    if present:
        text = json_text.replace(file.text, _path_of(present[0]), handler)
    elif event in file.values["hooks"]:
        text = json_text.append(file.text, ("hooks", event), group)
    else:
        text = json_text.append(file.text, ("hooks",), [group], key=event)
    return replace(file, text=text)


def _unwire(file: HooksFile, entry: Entry) -> HooksFile:
    groups = file.groups(entry.event)
    is_alone = len(groups[entry.group]["hooks"]) == 1
    is_last = entry.group == len(groups) - 1
    unwanted: json_text.JsonPath
    if not is_alone or not is_last:
        unwanted = _path_of(entry)  # an emptied group keeps later ones at their positions
    elif len(groups) > 1:
        unwanted = ("hooks", entry.event, entry.group)
    else:
        unwanted = ("hooks", entry.event)
    return replace(file, text=json_text.remove(file.text, unwanted))


def _path_of(entry: Entry) -> json_text.JsonPath:
    return ("hooks", entry.event, entry.group, "hooks", entry.index)
