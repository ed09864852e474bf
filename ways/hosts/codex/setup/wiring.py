"""Our handlers in the user's `hooks.json`. Codex approves a hook by its position, so no other may move."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ways.base import files, json_text, launcher, places
from ways.base.errors import WaysError
from ways.hosts.codex.setup import hook_script, hooks_file
from ways.hosts.codex.setup.hooks_file import Entry, HooksFile
from ways.hosts.setup import Removal

# Each event that we use, with the time limit in seconds. A change to a handler revokes its approval.
EVENTS = {
    "SessionStart": 60,
    "SubagentStart": 60,
    "UserPromptSubmit": 600,
    "PreToolUse": 120,
    "PostToolUse": 120,
    "PostCompact": 60,
    "Stop": 60,
    "SubagentStop": 60,
}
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


def wired_in(project: Path) -> list[Path]:
    """The files in sight that run ways."""
    found = []
    for path in hooks_file.in_sight(project):
        try:
            is_wired = bool(hooks_file.read(path).ours())
        except WaysError:
            is_wired = path == hooks_file.users() and hook_script.is_ours()
        if is_wired:
            found.append(path)
    return found


def install() -> bool:
    """Returns whether `hooks.json` changed."""
    before = _read_for_change()
    if rejection := before.rejection():
        raise WaysError(f"{places.pretty(before.path)}: {rejection}; take that out and try again")
    file = replace(before, text=before.text or _NEW_FILE)
    if "hooks" not in file.values:
        file = replace(file, text=json_text.append(file.text, (), {}, key="hooks"))
    for event in EVENTS:
        file = _wire(file, event)
    hook_script.install()
    if file.text == before.text and not before.has_bom:  # Codex cannot read a file with a BOM
        return False
    files.write(file.path, file.text)
    return True


def uninstall() -> Removal:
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
    events = ", ".join(sorted(moved))
    note = f"Codex will ask again about the hooks that followed ours in one group, under {events}."
    return Removal(removed, [note] if moved else [])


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
