"""The skills in our plugin folder that put each macro in Claude Code's `/` menu.

A stub only makes the name known; the hook does the work. The folder serves every project, so it keeps
the names of each trusted project that has been seen, and sessions side by side do not undo one another.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from ways.base import files, places, trust
from ways.base.errors import WaysError
from ways.steps import allowed, builtin
from ways.steps.library import Library
from ways.steps.model import NAME, Macro

_MARK = "<!-- Written by ways for a step macro. Changes here are lost. -->"


def _stub(name: str) -> Path:
    return places.plugin() / "skills" / name / "SKILL.md"


def _memory() -> Path:
    return places.state() / "project-stubs.json"


def _text_of(path: Path) -> str:
    try:
        return files.read_text(path)
    except (OSError, WaysError):
        return ""


def exists(name: str) -> bool:
    return _MARK in _text_of(_stub(name))


def is_users_own(name: str, project: Path | None) -> bool:
    """Whether a command or skill of the user's, or of the project's, has this name."""
    roots = [places.claude(), *(up / ".claude" for up in ((project, *project.parents) if project else ()))]
    return any(
        os.path.exists(root / "commands" / f"{name}.md")
        or os.path.exists(root / "skills" / name / "SKILL.md")
        for root in roots
    )


def _written(macro: Macro) -> str:
    def scalar(text: str) -> str:
        line = "".join(letter for letter in " ".join(text.split())[:200] if letter.isprintable())
        return json.dumps(line.replace("---", "-"), ensure_ascii=False)

    return (
        f"---\nname: {json.dumps(macro.name, ensure_ascii=False)}\n"
        f"description: {scalar(macro.description or f'Run the macro {macro.name}')}\n"
        f"argument-hint: {scalar(macro.hint)}\ndisable-model-invocation: true\n---\n{_MARK}\n"
        f"The `ways` hook runs the macro {macro.name} and adds its text to this turn. Act on that text.\n"
        "If there is none, tell the user that the macro did not run, and that `ways doctor` shows why.\n"
    )


def sync(project: Path) -> None:
    if not os.path.isdir(places.plugin() / ".claude-plugin"):
        return
    library = Library(project)
    # The person's own global list decides; one that is narrower or a project's would hide names elsewhere.
    everywhere = Library(places.personal(), workspace_macros=False)
    enabled = allowed.deciding(everywhere, allowed.Caller(scope=""))
    shared = _stubs(everywhere, enabled if enabled.origin != allowed.VARIABLE else allowed.Allowed(), "")
    own = _stubs(library, allowed.Allowed(), "project") if library.trusted else {}
    with files.locked(places.plugin() / "skills"):
        wanted = {name: text for stubs in _remember(project, own).values() for name, text in stubs.items()}
        wanted |= shared | own
        _make_current({name: text for name, text in wanted.items() if not is_users_own(name, None)})


def _stubs(library: Library, enabled: allowed.Allowed, source: str) -> dict[str, str]:
    """An invalid or held macro keeps its stub, since calling it is how the person learns what is wrong."""
    return {
        macro.name: _written(macro)
        for macro, layer in reversed(library.entries())
        if source in ("", layer) and enabled.allows(macro.name)
        if macro.name not in builtin.NAMES and re.fullmatch(NAME, macro.name)
    }


def _remember(project: Path, own: dict[str, str]) -> dict[str, dict[str, str]]:
    before: dict[str, dict[str, str]] = {}
    with suppress(OSError, ValueError, TypeError):
        before = {folder: dict(stubs) for folder, stubs in dict(json.loads(_memory().read_bytes())).items()}
    after = {
        folder: stubs
        for folder, stubs in (before | {os.path.realpath(project): own}).items()
        if stubs and os.path.isdir(places.project_macros(Path(folder))) and trust.is_listed(Path(folder))
    }
    if after != before:
        files.write(_memory(), json.dumps(after), 0o600)
    return after


def _make_current(wanted: dict[str, str]) -> None:
    folder = places.plugin() / "skills"
    for name in os.listdir(folder) if folder.is_dir() else ():
        if name not in wanted and exists(name):
            _stub(name).unlink()
            with suppress(OSError):
                _stub(name).parent.rmdir()
    for name, text in wanted.items():
        if _text_of(_stub(name)) != text and (exists(name) or not os.path.lexists(_stub(name))):
            files.write(_stub(name), text)


def remove() -> None:
    _make_current({})
    _memory().unlink(missing_ok=True)
    with suppress(OSError):
        (places.plugin() / "skills").rmdir()
