"""Codex's Setup: our handlers in the user's `hooks.json`.

Codex approves a hook by its position, so no other may move.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ways.base import files, json_text, launcher, places
from ways.base.errors import WaysError
from ways.hosts import versions
from ways.hosts.codex import age
from ways.hosts.codex.setup import checkup, hook_script, hooks_file
from ways.hosts.codex.setup.hooks_file import EVENTS, Entry
from ways.hosts.setup import Removal, Setup

# Codex warns of a context limit on any other event.
_CARRY_CONTEXT = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")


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
    where = places.pretty(hooks_file.users())
    if rejection := hooks_file.rejection(before):
        raise WaysError(f"{where}: {rejection}; take that out and try again")
    text = before.removeprefix(hooks_file.BOM)  # Codex cannot read a file with one
    if "hooks" not in hooks_file.values(text):
        text = json_text.append(text, (), {}, key="hooks")
    for event in EVENTS:
        text = _wire(text, event)
    hook_script.install()
    if text == before:
        yield f"Already installed in {where}. Any approval that you gave in Codex still holds."
    else:
        files.write(hooks_file.users(), text)
        yield f"Installed in {where}. It takes effect in new Codex sessions."
        yield "Codex will ask you to approve the hooks once. Until then it skips them, in `codex exec` too."
    if problem := age.problem(versions.installed("codex")):
        yield f"{problem}. Please {age.FIX}."


def uninstall(project: Path) -> Removal:
    path, before = hooks_file.users(), _read_for_change()
    text = _unwire(before, hooks_file.ours(before))
    removed = []
    if text != before:
        if hooks_file.values(text) == {"hooks": {}} and not path.is_symlink():
            path.unlink()
        else:
            files.write(path, text)
        removed.append(f"our hooks from {places.pretty(path)}")
    if hook_script.is_ours():
        hook_script.path().unlink()
        removed.append(f"the launcher {places.pretty(hook_script.path())}")
    earlier = hooks_file.entries(before)
    moved = ", ".join(sorted({entry.event for entry in hooks_file.entries(text) if entry not in earlier}))
    note = f"Codex will ask again about the hooks that followed ours in one group, under {moved}."
    return Removal(removed, [note] if moved else [])


def _read_for_change() -> str:
    try:
        return hooks_file.read(hooks_file.users())
    except WaysError as error:
        raise WaysError(f"{error}; nothing was changed, so mend that file and try again") from None


def _wire(text: str, event: str) -> str:
    handler = _handler(event, hook_script.command())
    present = [entry for entry in hooks_file.ours(text) if entry.event == event]
    if present:
        first, *repeats = present
        text = _unwire(text, repeats)
        return text if first.handler == handler else json_text.replace(text, _path_of(first), handler)
    if event in hooks_file.values(text)["hooks"]:
        return json_text.append(text, ("hooks", event), {"hooks": [handler]})
    return json_text.append(text, ("hooks",), [{"hooks": [handler]}], key=event)


def _unwire(text: str, entries: list[Entry]) -> str:
    """An emptied group stays unless it is the last, to keep later ones at their positions."""
    for entry in reversed(entries):
        groups = hooks_file.values(text)["hooks"][entry.event]
        unwanted = _path_of(entry)
        if entry.group == len(groups) - 1 and len(groups[-1]["hooks"]) == 1:
            unwanted = ("hooks", entry.event, entry.group) if entry.group else ("hooks", entry.event)
        text = json_text.remove(text, unwanted)
    return text


def _path_of(entry: Entry) -> json_text.JsonPath:
    return ("hooks", entry.event, entry.group, "hooks", entry.index)


SETUP = Setup(shell_hooks, install, uninstall, checkup.survey, checkup.diagnose)
